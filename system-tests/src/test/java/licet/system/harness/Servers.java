package licet.system.harness;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import licet.launcher.embedded.EmbeddedElasticsearch;
import licet.launcher.embedded.EmbeddedKafka;
import org.apache.commons.io.FileUtils;

/** One real Kafka broker and one real Elasticsearch node, shared by all tests and stopped with them. The properties {@code licet.test.kafka} and {@code licet.test.elasticsearch} name others. */
public final class Servers {
    private static Servers shared;

    final Path folder;
    public final String kafka;
    public final URI elasticsearch;

    private final Deque<AutoCloseable> embedded = new ArrayDeque<>();

    private Servers() throws IOException {
        folder = Files.createTempDirectory("licet-test");
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        if (System.getProperty("licet.test.kafka") != null) {
            kafka = System.getProperty("licet.test.kafka");
            elasticsearch = URI.create(System.getProperty("licet.test.elasticsearch"));
            return;
        }
        EmbeddedElasticsearch node = EmbeddedElasticsearch.open(folder.resolve("elasticsearch"), "512m", Map.of());
        embedded.push(node);
        EmbeddedKafka broker = EmbeddedKafka.open(folder.resolve("kafka"), 0);
        embedded.push(broker);
        node.awaitStart();
        kafka = broker.login().address();
        elasticsearch = node.url();
    }

    public static synchronized Servers shared() throws IOException {
        if (shared == null) {
            shared = new Servers();
        }
        return shared;
    }

    private void stop() {
        for (AutoCloseable server : embedded) {
            try {
                server.close();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
        FileUtils.deleteQuietly(folder.toFile());
    }
}
