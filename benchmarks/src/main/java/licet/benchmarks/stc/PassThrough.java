package licet.benchmarks.stc;

import java.io.IOException;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;

/** The ceiling of any checker: a Kafka Streams application that copies records unread. It runs as a process of its own. */
public final class PassThrough {
    static final String READY = "The pass-through is (ready)";

    private PassThrough() {}

    /** Takes the two topics as arguments, and its settings, which may hold passwords, from standard input. */
    public static void main(String[] args) throws IOException {
        Properties settings = new Properties();
        settings.load(System.in);
        settings.put("default.key.serde", Serdes.ByteArraySerde.class);
        settings.put("default.value.serde", Serdes.ByteArraySerde.class);
        KafkaStreams streams = new KafkaStreams(
                new Topology().addSource("events", args[0]).addSink("results", args[1], "events"), settings);
        streams.setStateListener((now, before) -> {
            if (now == KafkaStreams.State.RUNNING) {
                System.out.println("The pass-through is ready");
            }
        });
        Runtime.getRuntime().addShutdownHook(new Thread(streams::close));
        streams.start();
    }
}
