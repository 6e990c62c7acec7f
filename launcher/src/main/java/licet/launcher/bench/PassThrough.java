package licet.launcher.bench;

import java.io.IOException;
import java.util.Properties;
import licet.checker.BundlingInterceptor;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;

/** The ceiling of any checker: a Kafka Streams application that copies records unread. The benchmark runs it as a process of its own. */
public final class PassThrough {

    /** Takes records in bundles and by key, as the checker does. */
    @SuppressWarnings("JavaLangClash") // Record is the name that Kafka Streams gives it.
    private static final class Copying extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
        @Override
        public void process(Record<byte[], byte[]> bundle) {
            BundlingInterceptor.open(bundle.headers())
                    .forEachByKey(record ->
                            context().forward(new Record<>(record.key(), record.value(), record.timestamp())));
        }
    }

    private PassThrough() {}

    /** Takes the two topics as arguments, and its settings, which may hold passwords, from standard input. */
    public static void main(String[] args) throws IOException {
        Properties settings = new Properties();
        settings.load(System.in);
        settings.put("default.key.serde", Serdes.ByteArraySerde.class);
        settings.put("default.value.serde", Serdes.ByteArraySerde.class);
        KafkaStreams streams = new KafkaStreams(
                new Topology()
                        .addSource("events", args[0])
                        .addProcessor("copy", Copying::new, "events")
                        .addSink("results", args[1], "copy"),
                settings);
        streams.setStateListener((now, before) -> {
            if (now == KafkaStreams.State.RUNNING) {
                System.out.println("The pass-through is ready");
            }
        });
        Runtime.getRuntime().addShutdownHook(new Thread(streams::close));
        streams.start();
    }
}
