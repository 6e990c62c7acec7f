package licet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import licet.launcher.embedded.MutualTlsKafka;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GenerateIT {
    @TempDir
    Path folder;

    @Test
    void kafka_withMutualTls_takesOnlyWhatIsSigned() throws IOException {
        Path authority = Authority.TRUSTED.saveIn(folder);
        Authority.Identity server = Authority.TRUSTED.issue(Authority.inDays(1));
        Authority.Identity client = Authority.TRUSTED.issue(Authority.inDays(1));
        try (MutualTlsKafka kafka = new MutualTlsKafka(folder, server.key() + server.certificate(), authority);
                Topics topics = new Topics(kafka.plainServer(), "")) {
            Map<String, String> variables = new HashMap<>(Map.of(
                    "OUTPUT",
                    "kafka",
                    "KAFKA_BROKER_LIST",
                    "127.0.0.1:" + kafka.securedPort,
                    "KAFKA_CA_FILE",
                    authority.toString()));
            Run anonymous = Run.with(variables, "generate");
            variables.put(
                    "KAFKA_CERT_FILE",
                    Files.writeString(folder.resolve("client.crt"), client.certificate())
                            .toString());
            variables.put(
                    "KAFKA_KEY_FILE",
                    Files.writeString(folder.resolve("client.key"), client.key())
                            .toString());
            Run signed = Run.with(variables, "generate", "--seed", 1);
            String otherName = "--kafka-broker-list=localhost:" + kafka.securedPort;
            Run misnamed = Run.with(variables, "generate", otherName);
            Run unverified = Run.with(variables, "generate", otherName, "--kafka-verify-ssl=false", "--seed", 2);

            assertThat(anonymous.err()).contains("cannot write to the topic application-logs");
            assertThat(misnamed.err()).contains("cannot write to the topic application-logs");
            assertThat(signed.err() + unverified.err()).isEmpty();
            assertThat(topics.values("application-logs"))
                    .hasSize(20)
                    .containsAll(Run.licet("generate", "--seed", 1).results());
        }
    }
}
