package licet.benchmarks.stc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import licet.policy.json.Json;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Indexes the same results again and again, each time into an empty index. The first pass warms Licet and Elasticsearch
 * up, and yields the documents. In the others they are sent as ready-made bulk requests, or Licet finds them on its topic.
 */
final class Indexing {
    /** As in Licet's indexer. */
    private static final int IN_FLIGHT = 2;

    /** Likewise. */
    private static final int BULK = 1_000;

    private final Installation licet;
    private final ResultIndex index;
    private final Http elasticsearch;
    private final int count;
    private final List<ProducerRecord<byte[], byte[]>> results = new ArrayList<>();
    private final List<byte[]> requests = new ArrayList<>();

    Indexing(Installation licet, Traffic traffic, int count) throws IOException {
        this.licet = licet;
        this.count = count;
        index = new ResultIndex(licet);
        elasticsearch = licet.site.elasticsearch();
        index.drop();
        licet.progress.say("indexing once to warm up");
        try (KafkaConsumer<byte[], byte[]> consumer = licet.followResults()) {
            new Batch(licet, traffic, event -> {}).run(count, new Findings());
            while (results.size() < count) {
                consumer.poll(Duration.ofSeconds(1))
                        .forEach(result ->
                                results.add(new ProducerRecord<>(result.topic(), result.key(), result.value())));
            }
        }
        index.await(count);
        copyDocuments();
    }

    private void copyDocuments() throws IOException {
        JsonNode page = elasticsearch.json(
                "POST",
                "/" + licet.resultsStem() + "*/_search?scroll=5m",
                "{\"sort\":[\"_doc\"],\"version\":true,\"size\":" + BULK + "}");
        String scroll =
                Json.object().put("scroll_id", page.path("_scroll_id").asText()).toString();
        for (;
                !page.at("/hits/hits").isEmpty();
                page = elasticsearch.json("POST", "/_search/scroll?scroll=5m", scroll)) {
            StringBuilder request = new StringBuilder();
            for (JsonNode hit : page.at("/hits/hits")) {
                ObjectNode action = Json.object();
                action.putObject("index")
                        .put("_index", hit.path("_index").asText())
                        .put("_id", hit.path("_id").asText())
                        .put("routing", hit.path("_routing").asText())
                        .put("version_type", "external")
                        .put("version", hit.path("_version").asLong());
                request.append(action).append('\n').append(hit.path("_source")).append('\n');
            }
            requests.add(request.toString().getBytes(UTF_8));
        }
        elasticsearch.json("DELETE", "/_search/scroll", scroll);
    }

    Findings plain() throws IOException {
        licet.progress.say("indexing by plain bulk requests");
        Queue<byte[]> left = new ConcurrentLinkedQueue<>(requests);
        return measure(() -> Background.several(IN_FLIGHT, () -> {
            for (byte[] request = left.poll(); request != null; request = left.poll()) {
                JsonNode reply = Json.parseOwn(
                        elasticsearch.send("POST", "/_bulk?filter_path=errors,items.*.error", Http.LINES, request));
                if (reply.path("errors").asBoolean()) {
                    throw new IOException("Elasticsearch refused a document: " + reply.at("/items/0"));
                }
            }
        }));
    }

    Findings byLicet() throws IOException {
        licet.progress.say("indexing by Licet");
        try (Producer<byte[], byte[]> producer = Batch.transaction(licet)) {
            for (ProducerRecord<byte[], byte[]> result : results) {
                var unused = producer.send(result);
            }
            producer.flush();
            return measure(producer::commitTransaction);
        }
    }

    private Findings measure(Background.Work work) throws IOException {
        index.drop();
        Findings findings = new Findings();
        Usage usage = new Usage(licet, findings, Duration.ofSeconds(1));
        // Both sides bear the same polling.
        Future<Boolean> working = Background.run(work);
        licet.await("documents", count, () -> {
            if (working.isDone()) {
                Background.await(working);
            }
            return index.written();
        });
        findings.figure(Streaming.THROUGHPUT, count / usage.seconds(), "events/s");
        usage.finish(count);
        licet.progress.say(Words.number(findings.get(Streaming.THROUGHPUT)) + " documents/s");
        Background.await(working);
        index.await(count);
        return findings;
    }
}
