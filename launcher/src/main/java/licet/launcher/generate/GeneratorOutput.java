package licet.launcher.generate;

import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import licet.launcher.options.OutputFile;
import licet.policy.model.Refusal;
import licet.runtime.kafka.ClientTuning;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where generated records go. */
final class GeneratorOutput {
    /** Takes records. Closing it fails if any was not stored. */
    interface Sink extends AutoCloseable {
        void write(String subject, String record) throws IOException;

        void flush() throws IOException;

        /** False once nobody reads any more. */
        boolean isOpen();

        @Override
        void close() throws IOException;
    }

    @Option(
            names = {"--output", "-o"},
            paramLabel = "FILE",
            description = "A file, or kafka (default: standard output).")
    @Nullable
    String output;

    @Option(
            names = "--kafka-broker-list",
            paramLabel = "HOSTS",
            split = ",",
            description = "Kafka's bootstrap servers.")
    List<String> brokers = List.of();

    @Option(
            names = "--kafka-topic",
            paramLabel = "NAME",
            defaultValue = "application-logs",
            description = "Default: ${DEFAULT-VALUE}. Licet reads consents from full-policies.")
    String topic;

    @Option(names = "--kafka-cert-file", paramLabel = "PEM", description = "The client's certificate, for mutual TLS.")
    @Nullable
    Path certificate;

    @Option(names = "--kafka-key-file", paramLabel = "PEM", description = "That certificate's private key.")
    @Nullable
    Path key;

    @Option(
            names = "--kafka-ca-file",
            paramLabel = "PEM",
            description = "The authority that signed the brokers' certificates.")
    @Nullable
    Path authority;

    @Option(
            names = "--kafka-verify-ssl",
            arity = "0..1",
            paramLabel = "BOOLEAN",
            defaultValue = "true",
            fallbackValue = "true",
            description = "false accepts a broker's certificate for any host name, if the authority signed it.")
    String verify;

    Sink open(PrintWriter standardOutput) throws IOException {
        if ("kafka".equals(output)) {
            if (brokers.isEmpty()) {
                throw new Refusal("--output kafka needs --kafka-broker-list");
            }
            return new KafkaSink(kafkaSettings(), topic);
        }
        if (output == null || output.equals("-")) {
            return new Lines(standardOutput, standardOutput::checkError, () -> {});
        }
        Writer file = Files.newBufferedWriter(new OutputFile(Path.of(output)).path());
        return new Lines(file, () -> false, file);
    }

    private Map<String, Object> kafkaSettings() throws IOException {
        Map<String, Object> settings = new HashMap<>(ClientTuning.producer());
        settings.put("bootstrap.servers", String.join(",", brokers));
        settings.put("max.block.ms", 20_000);
        if ((certificate == null) != (key == null)) {
            throw new Refusal("--kafka-cert-file and --kafka-key-file go together");
        }
        if (certificate != null && key != null) {
            settings.put("security.protocol", "SSL");
            settings.put("ssl.keystore.type", "PEM");
            settings.put("ssl.keystore.certificate.chain", Files.readString(certificate));
            settings.put("ssl.keystore.key", privateKey(key));
        }
        if (authority != null) {
            settings.put("security.protocol", "SSL");
            settings.put("ssl.truststore.type", "PEM");
            settings.put("ssl.truststore.certificates", Files.readString(authority));
        }
        // These are the words that Go reads as a boolean.
        if (verify.matches("(?i)0|f|false")) {
            settings.put("ssl.endpoint.identification.algorithm", "");
        } else if (!verify.matches("(?i)1|t|true")) {
            throw new Refusal("--kafka-verify-ssl", Refusal.quote(verify) + " is neither true nor false");
        }
        return settings;
    }

    private static String privateKey(Path file) throws IOException {
        String pem = Files.readString(file);
        if (!pem.contains("BEGIN PRIVATE KEY")) {
            throw new Refusal(
                    "--kafka-key-file",
                    file + " holds no unencrypted PKCS #8 key; 'openssl pkcs8 -topk8 -nocrypt' converts one");
        }
        return pem;
    }

    /** Whole lines only, so that a reader never sees half a record. */
    private static final class Lines implements Sink {
        private final StringBuilder pending = new StringBuilder();
        private final Writer out;
        private final BooleanSupplier broken;
        private final Closeable owned;
        private boolean open = true;

        Lines(Writer out, BooleanSupplier broken, Closeable owned) {
            this.out = out;
            this.broken = broken;
            this.owned = owned;
        }

        @Override
        public void write(String subject, String record) throws IOException {
            if (pending.append(record).append('\n').length() > 1 << 16) {
                flush();
            }
        }

        @Override
        public void flush() throws IOException {
            out.append(pending).flush();
            pending.setLength(0);
            open = !broken.getAsBoolean();
        }

        @Override
        public boolean isOpen() {
            return open;
        }

        @Override
        public void close() throws IOException {
            try (owned) {
                flush();
            }
        }
    }
}
