package licet.transparency.cases;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import licet.policy.json.Json;
import licet.runtime.consentlog.Announcement;
import licet.runtime.registry.Fact;
import licet.runtime.registry.SharedFacts;
import licet.runtime.worker.Worker;
import licet.transparency.cases.CaseFiles.CaseFile;
import licet.transparency.pipeline.Pipeline;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Counts the open cases for their metric, and announces those that have opened. Any number of instances may do so: two that
 * announce a case at once give their notices the same ID.
 */
public final class CaseWatch implements Worker.Job {

    private static final int AT_ONCE = 500;

    /** Any more are left to the next sweep. */
    private static final int MAX_DUE = 100_000;

    private static final Duration LEAST_PAUSE = Duration.ofSeconds(3);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    /** It pauses for so many times as long as its searches took. */
    private static final int REST = 100;

    /** The same between batches of announcements, so that a flood of new cases leaves Elasticsearch to the indexer. */
    private static final int REST_AMID_MANY = 4;

    private final Pipeline pipeline;
    private final Clock clock;
    private final SharedFacts facts;
    private final Cases cases;
    private final CaseFiles files;
    private volatile double open = Double.NaN;

    public CaseWatch(
            Pipeline pipeline, SharedFacts facts, Cases cases, CaseFiles files, Clock clock, MeterRegistry metrics) {
        this.pipeline = pipeline;
        this.clock = clock;
        this.facts = facts;
        this.cases = cases;
        this.files = files;
        Gauge.builder("licet.cases.open", () -> open)
                .description("Cases that are open")
                .register(metrics);
    }

    void count() {
        open = cases.open();
    }

    @Override
    public void run(Worker worker) {
        Duration pause = LEAST_PAUSE;
        while (worker.pause(pause)) {
            pause = ObjectUtils.median(LEAST_PAUSE, sweep(worker).multipliedBy(REST), LONGEST_PAUSE);
        }
    }

    /** Announces the cases that are due, and returns how long it took to find them. */
    Duration sweep(Worker worker) {
        long start = System.nanoTime();
        count();
        List<String> due = due();
        Duration searching = Duration.ofNanos(System.nanoTime() - start);
        Duration rest = Duration.ZERO;
        for (List<String> some : Lists.partition(due, AT_ONCE)) {
            if (!(rest.isZero() ? worker.isRunning() : worker.pause(rest))) {
                break;
            }
            long begun = System.nanoTime();
            announce(some);
            rest = Duration.ofNanos(REST_AMID_MANY * (System.nanoTime() - begun));
        }
        return searching;
    }

    /** A case is announced once, and once more after each time that it was marked fixed. */
    private List<String> due() {
        Map<String, CaseFile> noted = files.all();
        List<String> due = new ArrayList<>();
        cases.forEachOpen(id -> {
            if (due.size() < MAX_DUE && !isAnnounced(id, noted.getOrDefault(id, CaseFile.EMPTY))) {
                due.add(id);
            }
        });
        return due;
    }

    private boolean isAnnounced(String id, CaseFile file) {
        Fact.Key key = Fact.CASE_ANNOUNCED.of(id);
        // Only the announcements that follow a fix are held in memory.
        return file.fixedAt() == 0
                ? facts.has(key)
                : Objects.requireNonNullElse(facts.get(key), MissingNode.getInstance())
                                .path("fixedAt")
                                .asLong()
                        >= file.fixedAt();
    }

    /** The notices are stored before the facts that say so, so a crash can only repeat one. */
    private void announce(List<String> ids) {
        Map<String, CaseFile> noted = files.all();
        Map<Fact.Key, ObjectNode> announced = new HashMap<>();
        List<ProducerRecord<byte[], byte[]>> notices = new ArrayList<>();
        List<Case> described = cases.describe(ids, noted);
        files.remember(described);
        for (Case found : described) {
            long fixedAt = noted.getOrDefault(found.id(), CaseFile.EMPTY).fixedAt();
            if (found.state().equals(CaseFiles.OPEN)) {
                ObjectNode data =
                        Json.MAPPER.<ObjectNode>valueToTree(found).remove(List.of("notes", "assignee", "history"));
                notices.add(new Announcement(Announcement.CASE_OPENED, found.id() + "-" + fixedAt, clock.millis(), data)
                        .record(pipeline));
                announced.put(Fact.CASE_ANNOUNCED.of(found.id()), Json.object().put("fixedAt", fixedAt));
            }
        }
        pipeline.send(notices);
        facts.putAll(announced);
    }
}
