package licet.checker.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * One partition's copy of the consent store: every version in RocksDB, and the busiest timelines compiled in memory.
 * Judging an event writes nothing. Only the partition's thread changes it; between changes, several threads may read it.
 */
public final class TimelineStore {
    /** The name carries the store's format. */
    public static final String STORE = "versions-v1";

    /** The key of the time of the partition's latest erasure. */
    private static final String LAST_ERASURE = "last-erasure";

    private final KeyValueStore<String, byte[]> store;
    private final Secret secret;
    private final Erasures erasures;
    private final Judge judge;
    private final Counter lookups;
    private final Counter misses;
    private final CompiledTimeline nothing;
    private final LoadingCache<String, CompiledTimeline> consents;
    private final LoadingCache<String, CompiledTimeline> applications;

    /** The pseudonyms of erased subjects whose ID is not known, but who may have a timeline in the cache. */
    private final Set<String> outdated = new HashSet<>();

    private long nextCleanUp;

    public TimelineStore(
            KeyValueStore<String, byte[]> store,
            Secret secret,
            Erasures erasures,
            Judge judge,
            int cacheSize,
            MeterRegistry metrics) {
        this.secret = secret;
        this.erasures = erasures;
        this.store = store;
        this.judge = judge;
        lookups = metrics.counter("licet.checker.cache.lookups");
        misses = metrics.counter("licet.checker.cache.misses");
        nothing = judge.compile(Timeline.EMPTY);
        consents = cache(Version.Kind.CONSENT, cacheSize);
        applications = cache(Version.Kind.APPLICATION, cacheSize);
    }

    /** Keeps a record of the consent log. Of two with one identity the first counts, as in the consent store. */
    public void add(Version version, byte[] record) {
        if (erasures.covers(version)) {
            return;
        }
        String prefix = prefix(version.kind(), version.owner());
        String key = prefix + version.identity();
        // Written even if it is there: after a crash the disk may have a version that never reached the changelog.
        store.put(key, Objects.requireNonNullElse(store.get(key), record));
        LoadingCache<String, CompiledTimeline> cache = version.kind() == Version.Kind.CONSENT ? consents : applications;
        CompiledTimeline cached = cache.getIfPresent(version.owner());
        var room = cache.policy().eviction().orElseThrow();
        if (cached != null) {
            cache.put(version.owner(), cached.with(version));
        } else if (room.weightedSize().orElseThrow() < room.getMaximum() / 2) {
            // Consent is given in order to be used. A start with many subjects would otherwise fall behind on their
            // first events.
            cache.put(version.owner(), read(version.kind(), version.owner()));
        }
    }

    /** Applies a mark. No event may be judged until {@link #settle} has been called. */
    public void erase(Change.Erasure erasure) {
        erasures.add(erasure);
        String prefix = prefixOfName(Version.Kind.CONSENT, erasure.pseudonym());
        List<Version> versions = versions(prefix);
        if (versions.isEmpty()) {
            // The sweeper may have been here first, or the mark was known so early that they were never stored.
            outdated.add(erasure.pseudonym());
        }
        for (Version version : versions) {
            consents.invalidate(version.owner());
            if (erasures.covers(version)) {
                Deletions.delete(store, prefix + version.identity());
            }
        }
        store.put(LAST_ERASURE, Long.toString(erasure.at()).getBytes(UTF_8));
    }

    /** Ends a run of changes. It may have to search the whole cache, which is why it does so once for many marks. */
    public void settle() {
        if (!outdated.isEmpty()) {
            consents.asMap().keySet().removeIf(subject -> outdated.contains(secret.pseudonym(subject)));
            outdated.clear();
        }
    }

    /** Sees to it that the changelog loses what was deleted. {@link StoreSweeper} does the same for the local files. */
    public void cleanUp(long now) {
        if (now >= nextCleanUp) {
            byte[] last = store.get(LAST_ERASURE);
            Deletions.repeat(store);
            if (last != null) {
                nextCleanUp = now + erasures.cleanUpInterval().toMillis();
                // Kafka compacts closed segments only, and closes the changelog's when a record arrives.
                store.put(LAST_ERASURE, last);
            }
        }
    }

    public CompiledTimeline consent(String subject) {
        lookups.increment();
        return consents.get(subject);
    }

    public CompiledTimeline application(@Nullable String application) {
        return application == null ? nothing : applications.get(application);
    }

    private LoadingCache<String, CompiledTimeline> cache(Version.Kind kind, int size) {
        return Caffeine.newBuilder()
                .maximumWeight(size)
                .<String, CompiledTimeline>weigher((owner, timeline) -> timeline.weightIn(size))
                .executor(Runnable::run)
                .build(owner -> {
                    if (kind == Version.Kind.CONSENT) {
                        misses.increment();
                    }
                    return read(kind, owner);
                });
    }

    private CompiledTimeline read(Version.Kind kind, String owner) {
        List<Version> stored = versions(prefix(kind, owner));
        // A store that was away, or was restored from its changelog, may still have erased versions.
        List<Version> versions = kind == Version.Kind.CONSENT ? erasures.surviving(owner, stored) : stored;
        return versions.isEmpty() ? nothing : judge.compile(Timeline.of(versions));
    }

    private List<Version> versions(String prefix) {
        List<Version> versions = new ArrayList<>();
        try (StringSerializer keys = new StringSerializer();
                KeyValueIterator<String, byte[]> records = store.prefixScan(prefix, keys)) {
            records.forEachRemaining(record -> versions.add(((Change.NewVersion) Change.read(record.value)).version()));
        }
        return versions;
    }

    /** A key outlives its record, as a tombstone and in RocksDB's logs, so it has no subject's ID. */
    private String prefix(Version.Kind kind, String owner) {
        return prefixOfName(kind, kind == Version.Kind.CONSENT ? secret.pseudonym(owner) : owner);
    }

    /** The subject's pseudonym in the key of a consent's version; null for any other key. */
    static @Nullable String pseudonymIn(String key) {
        String kind = Version.Kind.CONSENT.key() + '\n';
        return key.startsWith(kind) ? key.substring(kind.length(), key.lastIndexOf('\n')) : null;
    }

    /** No name has a control character, so no owner's prefix starts another's. */
    private static String prefixOfName(Version.Kind kind, String owner) {
        return kind.key() + '\n' + owner + '\n';
    }
}
