package licet.launcher;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import licet.launcher.embedded.EmbeddedElasticsearch;
import licet.launcher.embedded.EmbeddedKafka;
import org.apache.commons.io.FileUtils;

/** One real Kafka broker and one real Elasticsearch node, shared by all tests and stopped with them. */
final class Servers {
    private static Servers shared;

    final Path folder;
    final EmbeddedKafka kafka;
    final EmbeddedElasticsearch elasticsearch;

    private Servers() throws IOException {
        folder = Files.createTempDirectory("licet-test");
        elasticsearch = new EmbeddedElasticsearch(folder.resolve("elasticsearch"), "512m");
        kafka = new EmbeddedKafka(folder.resolve("kafka"), 0);
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        elasticsearch.awaitStart();
    }

    static synchronized Servers shared() throws IOException {
        if (shared == null) {
            shared = new Servers();
        }
        return shared;
    }

    private void stop() {
        try (elasticsearch) {
            kafka.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        FileUtils.deleteQuietly(folder.toFile());
    }
}
