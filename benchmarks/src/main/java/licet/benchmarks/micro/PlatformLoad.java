package licet.benchmarks.micro;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.harness.Pacing;
import licet.generator.MicroWorkload;

/** Sends events through a whole platform, as fast as it makes them searchable. */
final class PlatformLoad {
    /** The index of {@link MicroWorkload#START}'s month, which holds every event. */
    static final String INDEX = "/licet-results-v1-2024-03";

    private static final int BATCH = 4_000;

    /** So many events may be on their way, which keeps every stage busy. */
    private static final int AHEAD = 200_000;

    private final CheckoutNodes nodes;
    private final HttpEndpoint api;
    private final HttpEndpoint elasticsearch;
    private final MicroWorkload workload;
    private long sent;

    /** Stores the subjects' consents, and waits until repair has read them. Otherwise it could see them after their results, and start rechecks. */
    PlatformLoad(CheckoutNodes nodes, CheckoutNodes.ReadyNode server, MicroWorkload workload, int subjects)
            throws IOException {
        this.nodes = nodes;
        this.workload = workload;
        api = server.api();
        elasticsearch = server.jvm().elasticsearch();
        api.storeAll("/v1/consents", subjects, workload::consent, stored -> {});
        do {
            Pacing.sleep(500);
        } while (!api.json("/v1/stats").path("pendingRechecks").asText().equals("0"));
    }

    /** The value by which the product keeps a subject's documents on one shard. */
    static String routing(String subject) {
        return Integer.toHexString(subject.hashCode());
    }

    /** Sends events of the subjects from {@code first} up to {@code end}, in rotation, and returns the seconds until all are searchable. */
    double send(int first, int end, long count) throws IOException {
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
                nodes.await("results", sent - AHEAD, this::searchable);
            }
        }
        nodes.await("results", sent, this::searchable);
        return ConsoleFigures.secondsSince(start);
    }

    private long searchable() throws IOException {
        Pacing.sleep(100);
        try {
            return elasticsearch.json(INDEX + "*/_count").path("count").asLong();
        } catch (HttpEndpoint.ServerBusy e) {
            // The month's index is still being created.
            return 0;
        }
    }

    /** Waits until the index's merges have ended, and returns its statistics. */
    JsonNode settle() throws IOException {
        elasticsearch.post(INDEX + "/_flush", new byte[0]);
        JsonNode statistics;
        do {
            Pacing.sleep(2_000);
            statistics = elasticsearch.json(INDEX + "/_stats").at("/_all/primaries");
        } while (statistics.at("/merges/current").asInt() > 0);
        return statistics;
    }
}
