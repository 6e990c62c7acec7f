package licet.benchmarks.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import licet.generator.MicroWorkload;

/** Sends events through a whole platform, as fast as it makes them searchable. */
public final class PlatformLoad {

    /** After any prefix, the index of {@link MicroWorkload#START}'s month, which holds every event. */
    public static final String INDEX = "licet-results-v1-2024-03";

    private static final int BATCH = 4_000;

    /** So many events may be on their way, which keeps every stage busy. */
    private static final int AHEAD = 200_000;

    private static final Duration STALL_TIMEOUT = Duration.ofMinutes(2);

    private final BenchInstallation installation;
    private final HttpEndpoint api;
    private final HttpEndpoint elasticsearch;
    private final String index;
    private final MicroWorkload workload;
    private long sent;

    /** {@code prefix} is that of the installation's indices. */
    public PlatformLoad(
            BenchInstallation installation,
            HttpEndpoint api,
            HttpEndpoint elasticsearch,
            String prefix,
            MicroWorkload workload) {
        this.installation = installation;
        this.api = api;
        this.elasticsearch = elasticsearch;
        this.workload = workload;
        index = "/" + prefix + INDEX;
    }

    /** Stores the subjects' consents, and waits until repair has read them. Otherwise it could see them after their results, and start rechecks. */
    public void storeConsents(int subjects) throws IOException {
        api.storeAll("/v1/consents", subjects, workload::consent, stored -> {});
        do {
            Pacing.sleep(500);
        } while (!api.json("/v1/stats").path("pendingRechecks").asText().equals("0"));
    }

    /** The value by which the product keeps a subject's documents on one shard. */
    public static String routing(String subject) {
        return Integer.toHexString(subject.hashCode());
    }

    /** Sends events of the subjects from {@code first} up to {@code end}, in rotation, and returns the seconds until all are searchable. */
    public double send(int first, int end, long count) throws IOException {
        long start = System.nanoTime();
        for (long done = 0; done < count; done += BATCH) {
            ByteArrayOutputStream lines = new ByteArrayOutputStream(BATCH * 600);
            int size = (int) Math.min(BATCH, count - done);
            for (int i = 0; i < size; i++) {
                lines.writeBytes(workload.event(first + (int) ((done + i) % (end - first)), sent++));
                lines.write('\n');
            }
            api.store("/v1/events", lines.toByteArray(), size);
            if (done > 0 && done % (AHEAD / 2) == 0) {
                installation.await("results", sent - AHEAD, STALL_TIMEOUT, this::searchable);
            }
        }
        installation.await("results", sent, STALL_TIMEOUT, this::searchable);
        return Pacing.secondsSince(start);
    }

    private long searchable() throws IOException {
        Pacing.sleep(100);
        try {
            return elasticsearch.json(index + "*/_count").path("count").asLong();
        } catch (HttpEndpoint.ServerBusy e) {
            // The month's index is still being created.
            return 0;
        }
    }

    /** Waits until the index's merges have ended, and returns its statistics. */
    public JsonNode settle() throws IOException {
        elasticsearch.post(index + "/_flush", new byte[0]);
        JsonNode statistics;
        do {
            Pacing.sleep(2_000);
            statistics = elasticsearch.json(index + "/_stats").at("/_all/primaries");
        } while (statistics.at("/merges/current").asInt() > 0);
        return statistics;
    }
}
