package licet.transparency.cases;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import licet.policy.json.Json;
import licet.runtime.consentlog.Notice;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Outbox;
import licet.runtime.registry.SharedFacts;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import licet.transparency.index.Documents;
import licet.transparency.index.Queries;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Counts the open cases for their metric, and announces those that have opened. Any number of instances may do so: two that
 * announce a case at once give their notices the same ID.
 */
public final class CaseWatch implements Worker.Job {
    private static final String ANNOUNCED = "case-announced/";
    private static final int AT_ONCE = 50;

    /** Every process holds these in memory, and each search names them all. */
    private static final int MAX_ANNOUNCED = 20_000;

    private static final Duration LEAST_PAUSE = Duration.ofSeconds(3);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    /** It pauses for so many times as long as its searches took. */
    private static final int REST = 100;

    private final Cluster cluster;
    private final SharedFacts facts;
    private final Cases cases;
    private final CaseFiles files;
    private volatile double open = Double.NaN;

    public CaseWatch(ServiceContext context, SharedFacts facts, Cases cases, CaseFiles files) {
        cluster = context.cluster();
        this.facts = facts;
        this.cases = cases;
        this.files = files;
        Gauge.builder("licet.cases.open", () -> open)
                .description("Cases that are open")
                .register(context.metrics());
    }

    void count() {
        open = cases.open();
    }

    @Override
    public void run(Worker worker) {
        Duration pause = LEAST_PAUSE;
        while (worker.pause(pause)) {
            long start = System.nanoTime();
            count();
            if (open > 0) {
                announce();
            }
            pause = ObjectUtils.median(
                    LEAST_PAUSE, Duration.ofNanos(REST * (System.nanoTime() - start)), LONGEST_PAUSE);
        }
    }

    /** A case is announced once, and once more after each time that it was marked fixed. */
    private void announce() {
        Map<String, CaseFiles.CaseFile> noted = files.all();
        ToLongFunction<String> fixedAt =
                id -> noted.getOrDefault(id, CaseFiles.CaseFile.EMPTY).fixedAt();
        List<String> known = facts.withPrefix(ANNOUNCED).entrySet().stream()
                .filter(fact -> fact.getValue().path("fixedAt").asLong()
                        >= fixedAt.applyAsLong(fact.getKey().substring(ANNOUNCED.length())))
                .map(fact -> fact.getKey().substring(ANNOUNCED.length()))
                .toList();
        if (known.size() >= MAX_ANNOUNCED) {
            return;
        }
        var fresh =
                new Cases.Selection(Queries.not(Queries.anyOf(Documents.CASE, known)), List.of(CaseFiles.OPEN), null);
        for (JsonNode found : cases.list(fresh, 0, AT_ONCE).path("items")) {
            String id = found.path("id").asText();
            long since = fixedAt.applyAsLong(id);
            Outbox outbox = cluster.outbox();
            outbox.add(new Notice(
                            Notice.CASE_OPENED,
                            id + "-" + since,
                            System.currentTimeMillis(),
                            ((ObjectNode) found).remove(List.of("notes", "assignee")))
                    .record(cluster));
            outbox.awaitStored();
            facts.put(ANNOUNCED + id, Json.object().put("fixedAt", since));
        }
    }
}
