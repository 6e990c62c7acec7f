package licet.checker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import licet.checker.state.TimelineStore;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ConsentEnds;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * Applies one partition of the consent log to its {@link TimelineStore}, without a gap. Records come from Streams, or ahead of it
 * when an event needs them. For the partition's thread.
 */
final class ConsentLogFollower {
    /** Starts the key of an offset below which the store, and its changelog, have every record. */
    private static final String APPLIED = "applied\n";

    private final KeyValueStore<String, byte[]> store;
    private final TimelineStore timelines;
    private final ConsentBarrier barrier;
    private final int partition;
    private final String key;
    private final long startedAt = System.nanoTime();
    private final Runnable onRecheck;

    /** What the store had at the start. */
    private final long start;

    private long applied;
    private boolean joined;

    /** The offset is kept under the log's ID, since it says nothing of another topic with the same name. */
    ConsentLogFollower(
            KeyValueStore<String, byte[]> store,
            TimelineStore timelines,
            ConsentBarrier barrier,
            String logId,
            int partition,
            Runnable onRecheck) {
        this.onRecheck = onRecheck;

        this.store = store;
        this.timelines = timelines;
        this.barrier = barrier;
        this.partition = partition;
        key = APPLIED + logId;
        start = offsetUnder(key);
        applied = start;
    }

    /** The offset below which every record has been applied. */
    long applied() {
        return applied;
    }

    /** Takes the records that Streams delivers next. */
    void take(BundlingInterceptor.Bundle changes) {
        if (!joined) {
            // Streams starts at the group's commit, which another checker may have moved since this store was restored.
            catchUp(changes.start());
            joined = true;
        }
        changes.forEach(record -> {
            // What was there at the start is written again, since a crash may have kept it from the changelog.
            if (record.offset() < start || record.offset() >= applied) {
                apply(record);
            }
        });
        timelines.settle();
        applied = Math.max(applied, changes.end());
        note(changes.end());
    }

    /**
     * Returns once every version that was acknowledged before one of these events was sent has been applied.
     *
     * @return the subjects for whom that does not hold yet, and whose events must be deferred
     */
    Set<String> precede(BundlingInterceptor.Bundle events) {
        return reach(barrier.required(events));
    }

    /** The same for the deferred events. */
    Set<String> precedeDeferred() {
        return reach(barrier.requiredForDeferred(startedAt));
    }

    private Set<String> reach(ConsentEnds.Ends ends) {
        catchUp(ends.offsets().of(barrier.consents(partition)));
        return ends.waiting();
    }

    private long offsetUnder(String name) {
        byte[] stored = store.get(name);
        return stored == null ? 0 : Long.parseLong(new String(stored, UTF_8));
    }

    private void catchUp(long target) {
        if (applied < target) {
            applied = barrier.read(partition, applied, target, this::apply);
            timelines.settle();
            // From any other start, the changelog may lack earlier records until Streams has delivered them again.
            if (start == 0) {
                note(applied);
            }
        }
    }

    private void apply(ConsumerRecord<byte[], byte[]> record) {
        Change change = Change.read(record.value());
        if (change instanceof Change.NewVersion added) {
            timelines.add(added.version(), record.value());
        } else if (change instanceof Change.Erasure erasure) {
            timelines.erase(erasure);
        } else if (change instanceof Change.Recheck) {
            onRecheck.run();
        }
    }

    private void note(long offset) {
        store.put(key, Long.toString(offset).getBytes(UTF_8));
    }
}
