package licet.benchmarks.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import licet.benchmarks.harness.BackgroundWork;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.harness.Pacing;
import licet.generator.MicroWorkload;
import licet.policy.Engine;
import licet.policy.OfflineJudge;
import licet.policy.json.Arrival;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.json.ResultJson;
import licet.policy.json.Violation;
import licet.policy.model.Attribute;
import licet.policy.model.Event;
import licet.policy.model.Version;
import licet.policy.verdict.Result;
import licet.policy.vocabulary.Spelling;

/**
 * Fills the index faster than the platform would: events are judged in this process, and their results go straight to
 * Elasticsearch by bulk, under IDs that it picks, with no refresh. The index has the product's own template.
 */
final class ResultLoader {
    /** The index of {@link MicroWorkload#START}'s month, which holds every event. */
    static final String INDEX = "/licet-results-v1-2024-03";

    private static final int THREADS = 2;
    private static final int BULK = 4_000;

    private final HttpEndpoint elasticsearch;
    private final Engine engine;
    private final MicroWorkload workload;

    ResultLoader(HttpEndpoint elasticsearch, Engine engine, MicroWorkload workload) throws IOException {
        this.elasticsearch = elasticsearch;
        this.engine = engine;
        this.workload = workload;
        // Repeated statistics would otherwise be answered from a cache, at any size.
        elasticsearch.json(
                "PUT", INDEX, "{\"settings\": {\"requests.cache.enable\": false, \"translog.durability\": \"async\"}}");
    }

    /** The value by which the product keeps a subject's documents on one shard. */
    static String routing(String subject) {
        return Integer.toHexString(subject.hashCode());
    }

    /**
     * Adds events for the subjects from {@code first} up to but not including {@code end}, in rotation, and waits until
     * the index's merges have ended.
     */
    void add(int first, int end, int eventsPerSubject) throws IOException {
        elasticsearch.json("PUT", INDEX + "/_settings", "{\"refresh_interval\": -1}");
        long start = (long) first * eventsPerSubject;
        long count = (long) (end - first) * eventsPerSubject;
        AtomicLong next = new AtomicLong();
        BackgroundWork.IoAction load = () -> {
            OfflineJudge ledger = ledger(first, end);
            for (long from = next.getAndAdd(BULK); from < count; from = next.getAndAdd(BULK)) {
                ByteArrayOutputStream bulk = new ByteArrayOutputStream(BULK * 2_000);
                for (long number = from; number < Math.min(from + BULK, count); number++) {
                    append(workload.event(first + (int) (number % (end - first)), start + number), ledger, bulk);
                }
                store(bulk.toByteArray());
            }
        };
        BackgroundWork.several(THREADS, load);
        elasticsearch.json("PUT", INDEX + "/_settings", "{\"refresh_interval\": \"1s\"}");
        elasticsearch.post(INDEX + "/_refresh", new byte[0]);
        elasticsearch.post(INDEX + "/_flush", new byte[0]);
        do {
            Pacing.sleep(2_000);
        } while (statistics().at("/merges/current").asInt() > 0);
    }

    JsonNode statistics() throws IOException {
        return elasticsearch.json(INDEX + "/_stats").at("/_all/primaries");
    }

    private OfflineJudge ledger(int first, int end) {
        OfflineJudge ledger = new OfflineJudge(engine);
        for (int subject = first; subject < end; subject++) {
            ledger.add(engine.version(
                    Version.Kind.CONSENT,
                    Json.parse(workload.consent(subject)),
                    Arrival.of(MicroWorkload.START, "benchmark"),
                    warning -> {}));
        }
        return ledger;
    }

    private void append(byte[] record, OfflineJudge ledger, ByteArrayOutputStream bulk) {
        Event event = EventJson.within(Json.parseOwn(record));
        // No query reads the subject's pseudonym or the partition, or needs the exact size, so look-alikes stand in for
        // them.
        ObjectNode search = Json.object()
                .put("time", event.timestamp())
                .put("earliest", event.timestamp())
                .put("bytes", 2 * record.length)
                .put("subject", event.subject().replace("-", ""))
                .put("partition", Math.floorMod(event.subject().hashCode(), 10));
        for (Attribute attribute : Attribute.ALL) {
            ArrayNode terms = search.putArray(attribute.key());
            event.terms()
                    .getOrAny(attribute)
                    .forEachTerm(attribute.property(), (property, term) -> terms.add(Spelling.shorten(term.name())));
        }
        Result judged = ledger.judge(event, event.timestamp());
        byte[] result = ResultJson.write(judged);
        search.put("use", event.terms().groupKey(event.application(), null));
        if (!judged.reason().compliant()) {
            search.put(
                    "case",
                    Violation.of(Json.parseOwn(result), engine.vocabulary()).id());
        }
        bulk.writeBytes(("{\"index\":{\"routing\":\"" + routing(event.subject()) + "\"}}\n").getBytes(UTF_8));
        bulk.write(result, 0, result.length - 1);
        bulk.writeBytes(",\"search\":".getBytes(UTF_8));
        bulk.writeBytes(Json.bytes(search));
        bulk.writeBytes("}\n".getBytes(UTF_8));
    }

    private void store(byte[] bulk) throws IOException {
        JsonNode reply = Json.parseOwn(elasticsearch.post(INDEX + "/_bulk?filter_path=errors,items.*.error", bulk));
        if (reply.path("errors").asBoolean()) {
            throw new IOException("Elasticsearch refused a result: " + reply.at("/items/0"));
        }
    }
}
