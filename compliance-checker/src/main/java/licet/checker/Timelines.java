package licet.checker;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.ArrayList;
import java.util.List;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.runtime.kafka.Change;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * One partition's copy of the consent store: every version in RocksDB, and the busiest timelines compiled in memory.
 * Judging an event writes nothing. For the partition's thread only.
 */
final class Timelines {
    /** The name carries the store's format. */
    static final String STORE = "versions-v1";

    private final KeyValueStore<String, byte[]> store;
    private final Judge judge;
    private final CheckerMeters meters;
    private final CompiledTimeline nothing;
    private final LoadingCache<String, CompiledTimeline> consents;
    private final LoadingCache<String, CompiledTimeline> applications;

    Timelines(KeyValueStore<String, byte[]> store, Judge judge, int cacheSize, CheckerMeters meters) {
        this.store = store;
        this.judge = judge;
        this.meters = meters;
        nothing = judge.compile(Timeline.EMPTY);
        consents = cache(Version.Kind.CONSENT, cacheSize);
        applications = cache(Version.Kind.APPLICATION, cacheSize);
    }

    /** Keeps a record of the consent log. Of two with one identity the first counts, as in the consent store. */
    void add(Version version, byte[] record) {
        store.putIfAbsent(prefix(version.kind(), version.owner()) + version.identity(), record);
        (version.kind() == Version.Kind.CONSENT ? consents : applications).invalidate(version.owner());
    }

    CompiledTimeline consent(String subject) {
        return consents.get(subject);
    }

    CompiledTimeline application(@Nullable String application) {
        return application == null ? nothing : applications.get(application);
    }

    private LoadingCache<String, CompiledTimeline> cache(Version.Kind kind, int size) {
        return Caffeine.newBuilder()
                .maximumWeight(size)
                .<String, CompiledTimeline>weigher((owner, timeline) -> timeline.size())
                .executor(Runnable::run)
                .build(owner -> load(prefix(kind, owner)));
    }

    private CompiledTimeline load(String prefix) {
        meters.cacheMisses.increment();
        List<Version> versions = new ArrayList<>();
        try (StringSerializer keys = new StringSerializer();
                KeyValueIterator<String, byte[]> records = store.prefixScan(prefix, keys)) {
            records.forEachRemaining(record -> versions.add(((Change.NewVersion) Change.read(record.value)).version()));
        }
        return versions.isEmpty() ? nothing : judge.compile(Timeline.of(versions));
    }

    /** No ID has a control character, so no owner's prefix starts another's. */
    private static String prefix(Version.Kind kind, String owner) {
        return kind.key() + '\n' + owner + '\n';
    }
}
