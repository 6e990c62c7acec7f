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
import licet.benchmarks.harness.BackgroundWork;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.harness.NumberText;
import licet.benchmarks.report.FigureNames;
import licet.policy.json.Json;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Compares Licet's indexing with plain bulk requests, by indexing the same results repeatedly into an empty index. The
 * first pass warms up Licet and Elasticsearch, and provides the documents for the bulk requests. In each later pass,
 * either those requests are sent, or the results are put on the topic from which Licet indexes them.
 */
final class IndexingMeasurement {
    /** Licet's indexer has this many bulk requests in flight. */
    private static final int IN_FLIGHT = 2;

    /** Licet's indexer puts this many documents in a bulk request. */
    private static final int BULK = 1_000;

    private final MeasuredPlatform licet;
    private final MeasuredIndex index;
    private final HttpEndpoint elasticsearch;
    private final int count;
    private final List<ProducerRecord<byte[], byte[]>> results = new ArrayList<>();
    private final List<byte[]> requests = new ArrayList<>();

    IndexingMeasurement(MeasuredPlatform licet, SubtaskTraffic traffic, int count) throws IOException {
        this.licet = licet;
        this.count = count;
        index = new MeasuredIndex(licet);
        elasticsearch = licet.servers.elasticsearch();
        index.drop();
        licet.progress.say("indexing once to warm up");
        try (KafkaConsumer<byte[], byte[]> consumer = licet.followResults()) {
            new BacklogMeasurement(licet, traffic, event -> {}).run(count, new OutcomeBuilder());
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

    OutcomeBuilder plain() throws IOException {
        licet.progress.say("indexing by plain bulk requests");
        Queue<byte[]> left = new ConcurrentLinkedQueue<>(requests);
        return measure(() -> BackgroundWork.several(IN_FLIGHT, () -> {
            for (byte[] request = left.poll(); request != null; request = left.poll()) {
                JsonNode reply = Json.parseOwn(elasticsearch.send(
                        "POST", "/_bulk?filter_path=errors,items.*.error", HttpEndpoint.JSON_LINES, request));
                if (reply.path("errors").asBoolean()) {
                    throw new IOException("Elasticsearch refused a document: " + reply.at("/items/0"));
                }
            }
        }));
    }

    OutcomeBuilder byLicet() throws IOException {
        licet.progress.say("indexing by Licet");
        try (Producer<byte[], byte[]> producer = BacklogMeasurement.transaction(licet)) {
            for (ProducerRecord<byte[], byte[]> result : results) {
                var unused = producer.send(result);
            }
            producer.flush();
            return measure(producer::commitTransaction);
        }
    }

    private OutcomeBuilder measure(BackgroundWork.IoAction work) throws IOException {
        index.drop();
        OutcomeBuilder findings = new OutcomeBuilder();
        ResourceSampler usage = new ResourceSampler(licet, findings, Duration.ofSeconds(1));
        // The work runs in the background, so that the polling below slows Licet and the baseline equally.
        Future<Boolean> working = BackgroundWork.run(work);
        licet.await("documents", count, () -> {
            if (working.isDone()) {
                BackgroundWork.await(working);
            }
            return index.written();
        });
        findings.figure(FigureNames.THROUGHPUT, count / usage.seconds(), "events/s");
        usage.finish(count);
        licet.progress.say(NumberText.number(findings.get(FigureNames.THROUGHPUT)) + " documents/s");
        BackgroundWork.await(working);
        index.await(count);
        return findings;
    }
}
