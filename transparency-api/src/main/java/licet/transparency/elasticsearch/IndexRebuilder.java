package licet.transparency.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import licet.runtime.worker.Worker;
import licet.transparency.store.Family;
import licet.transparency.store.Relocation;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Scan;

/**
 * Builds every index again while it is in use.
 *
 * <p>One index at a time is copied into a {@link ReindexTargets draft}, then what it has stored meanwhile. For the last of
 * that it is closed to writes, which wait on their topics. The draft takes its name in one step, so at every moment one
 * whole index answers.
 */
public final class IndexRebuilder {
    /** Catching up ends once a round has so little to copy, or after so many rounds. */
    private static final int FEW = 5_000;

    private static final int ROUNDS = 5;

    /** As long as Elasticsearch keeps an export's point in time while it is idle. */
    private static final Duration READERS_PATIENCE = Duration.ofMinutes(10);

    private final ElasticsearchStore store;
    private final ReindexTargets drafts;
    private final Relocation relocation;
    private final int shards;
    private final Consumer<String> report;

    /** {@code shards} is the number for each month's results, and {@code report} is given a line for each step. */
    public IndexRebuilder(ElasticsearchStore store, Relocation relocation, int shards, Consumer<String> report) {
        this.store = store;
        this.relocation = relocation;
        this.shards = shards;
        this.report = report;
        drafts = new ReindexTargets(store);
    }

    /** The number of shards that a new month's results get; empty if Licet has never served there. */
    public static Optional<Integer> usualShards(ElasticsearchSettings settings, String prefix) {
        try (ElasticsearchClient client = new ElasticsearchClient(settings)) {
            JsonNode shards = client.callIfFound(
                            "GET", "/_index_template/" + Indices.stem(prefix, Family.RESULTS) + "template", null)
                    .at("/index_templates/0/index_template/template/settings/index/number_of_shards");
            return shards.isMissingNode() ? Optional.empty() : Optional.of(shards.asInt());
        }
    }

    public void run() {
        awaitPredecessor();
        for (Family family : Family.ALL) {
            store.indices.members(family).forEach((name, index) -> rebuild(family, name, index));
        }
    }

    private void awaitPredecessor() {
        Map<String, Long> first = drafts.sweep();
        if (!first.isEmpty()) {
            report.accept("Waiting up to " + ReindexTargets.LEASE.toSeconds()
                    + " s to learn whether an earlier reindex still runs");
        }
        for (Map<String, Long> held = first; !held.isEmpty(); held = drafts.sweep()) {
            if (!held.equals(first)) {
                throw new Refusal("another 'licet reindex' is running");
            }
            pause();
        }
    }

    private void rebuild(Family family, String name, String index) {
        String draft = drafts.create(family, name, shards);
        try (Worker lease = new Worker("licet-lease", worker -> {
            while (worker.pause(ReindexTargets.RENEWAL)) {
                drafts.renew(draft);
            }
        })) {
            lease.start();
            Map<Integer, Long> copied = new HashMap<>();
            copy(family, index, draft, copied);
            awaitReaders(index);
            int round = 1;
            while (copy(family, index, draft, copied) > FEW && round < ROUNDS) {
                round++;
            }
            drafts.freeze(draft);
            copy(family, index, draft, copied);
            // An erasure is in the registry before it deletes anything, and the index now refuses deletions. So this
            // applies every deletion that the copy may have missed.
            relocation.settle(List.of(family), new ElasticsearchStore(store, draft));
            drafts.replace(index, draft);
        } catch (RuntimeException e) {
            try {
                drafts.abandon(draft);
                if (!store.indices.members(family).containsKey(name)) {
                    report.accept(name + " was deleted meanwhile");
                    return;
                }
            } catch (Unavailable also) {
                e.addSuppressed(also);
            }
            throw e;
        }
        report.accept("Rebuilt " + name);
    }

    /** Copies what each shard has stored past the sequence number given for it, advances those, and returns how many they advanced. */
    private long copy(Family family, String index, String draft, Map<Integer, Long> copied) {
        JsonNode stats = store.client
                .call("GET", "/" + index + "/_stats/docs?level=shards", null)
                .path("indices")
                .path(index)
                .path("shards");
        int count = store.client
                .call("GET", "/" + index + "/_settings", null)
                .path(index)
                .at("/settings/index/number_of_shards")
                .asInt();
        store.indices.refresh(index);
        ResultStore target = new ElasticsearchStore(store, draft);
        long advance = 0;
        for (int shard = 0; shard < count; shard++) {
            long from = copied.getOrDefault(shard, -1L);
            ObjectNode later = Json.object();
            later.withObject("/range/_seq_no").put("gt", from);
            try (Scan scan = new PointInTimeScan(
                    store, family, index, "&preference=_shards:" + shard, later, ResultStore.SHORT_IDLE)) {
                scan.batches().forEach(batch -> relocation.copy(batch, target));
            }
            // Every copy of the shard had all up to its global checkpoint before the refresh.
            long to = stats.path(Integer.toString(shard))
                    .valueStream()
                    .mapToLong(copy -> copy.at("/seq_no/global_checkpoint").asLong(from))
                    .max()
                    .orElse(from);
            copied.put(shard, to);
            advance += to - from;
        }

        return advance;
    }

    /** An export or a backup that is under way would fail if its index went. */
    private void awaitReaders(String index) {
        Deadline deadline = Deadline.in(READERS_PATIENCE);
        for (int asked = 1;
                store.client
                                        .call("GET", "/" + index + "/_stats/search", null)
                                        .at("/_all/total/search/open_contexts")
                                        .asLong()
                                > 0
                        && !deadline.hasPassed();
                asked++) {
            if (asked == 10) {
                report.accept("Waiting for the exports and backups that read " + index);
            }
            pause();
        }
    }

    private static void pause() {
        LockSupport.parkNanos(200_000_000);
    }
}
