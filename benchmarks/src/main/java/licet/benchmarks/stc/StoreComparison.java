package licet.benchmarks.stc;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import licet.benchmarks.harness.BackgroundWork;
import licet.benchmarks.harness.Pacing;
import licet.generator.MicroWorkload;
import licet.policy.json.Json;

/** Compares two builds' consent stores with many subjects: an audience, and the first check after a stop and after a crash. */
final class StoreComparison {

    private static final ProcessLayout STORE = ProcessLayout.of(ProcessLayout.STORE);

    /** So many consents arrive just before the crash. */
    private static final int LATE = 2_500;

    private final Rivals rivals;
    private final Subtask subtask;
    private final MicroWorkload workload;
    private final int early;
    private final int all;
    private final JsonNode policy;
    private final Set<Long> audiences = new HashSet<>();
    private final Set<String> verdicts = new HashSet<>();

    StoreComparison(Rivals rivals, Subtask subtask) {
        this.rivals = rivals;
        this.subtask = subtask;
        workload = rivals.own().workload();
        all = subtask.load().users();

        early = all - Math.min(LATE, all / 10);
        policy = Json.parse(workload.consent(0)).at("/simplePolicies/0");
    }

    void run() throws IOException {
        rivals.figures("import", rivals.inTurns("import", 1, side -> load(side.licet)), "s");

        rivals.figures("audience", rivals.inTurns("audience", 1, side -> audience(side.licet)), "s");
        rivals.findings().figure("second audience", audience(rivals.own().licet), "s");
        rivals.inTurns("stop", 1, side -> time(side.licet.installation::stopAll));
        Map<TaskMeasurements, Double> clean = new HashMap<>();
        Rivals.Medians crash = rivals.inTurns("first check after kill -9", 1, side -> {
            clean.put(side, firstCheck(side.licet));
            store(side.licet, early, all);

            side.licet.installation.killAll();
            double seconds = firstCheck(side.licet);
            if (side.equals(rivals.own())) {
                rivals.findings().figure("first audience after a start", time(() -> members(side.licet)), "s");
            }
            side.licet.installation.stopAll();
            return seconds;
        });
        double ownClean = requireNonNull(clean.get(rivals.own()));
        rivals.figures(
                "first check after a clean stop",
                new Rivals.Medians(ownClean, requireNonNull(clean.get(rivals.baseline()))),
                "s");
        rivals.figures("first check after kill -9", crash, "s");
        if (audiences.size() != 1 || verdicts.size() != 1) {
            throw new IOException("the answers differ: audiences of " + audiences + ", and the verdicts " + verdicts);
        }
        preview(rivals.own().licet);
    }

    private double load(MeasuredPlatform licet) throws IOException {
        licet.run(STORE);
        return time(() -> store(licet, 0, early));
    }

    private void store(MeasuredPlatform licet, int first, int end) throws IOException {
        long applied = licet.versionsApplied();
        licet.api()
                .storeAll(
                        "/v1/consents",
                        end - first,
                        number -> workload.consent(first + number),
                        sent -> licet.progress.tick("consents sent", sent, end - first));
        licet.awaitConsents(applied + end - first);
    }

    private double audience(MeasuredPlatform licet) throws IOException {
        return time(() -> audiences.add(members(licet)));
    }

    private long members(MeasuredPlatform licet) throws IOException {
        return licet.api().countLines("POST", "/v1/audience", Json.bytes(policy), line -> true);
    }

    private double firstCheck(MeasuredPlatform licet) throws IOException {
        return time(() -> {
            licet.run(STORE);
            verdicts.add(Json.parseOwn(licet.api().post("/v1/check", workload.event(early - 1, 0)))
                    .path("reason")
                    .asText());
        });
    }

    /** The baseline may have no preview, so only this build's is timed. No events are stored. */
    private void preview(MeasuredPlatform licet) throws IOException {
        licet.run(subtask.layout());
        licet.awaitConsents(0);
        ObjectNode proposal = Json.object();
        proposal.putArray("simplePolicies").add(policy);
        long members = members(licet);
        BackgroundWork.IoAction preview = () -> {
            JsonNode subjects = Json.parseOwn(
                            licet.api().post("/v1/applications/new/policy/preview", Json.bytes(proposal)))
                    .path("subjects");
            if (subjects.path("total").asInt() != all
                    || subjects.path("covered").asLong() != members) {
                throw new IOException("the preview has " + subjects + ", and the audience " + members);
            }
        };
        rivals.findings().figure("first preview after a start", time(preview), "s");
        rivals.findings().figure("preview", time(preview), "s");
    }

    private static double time(BackgroundWork.IoAction work) throws IOException {
        long start = System.nanoTime();
        work.run();
        return Pacing.secondsSince(start);
    }
}
