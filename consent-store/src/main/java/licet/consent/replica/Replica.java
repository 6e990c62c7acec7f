package licet.consent.replica;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.cache.CaffeineCacheMetrics;
import java.io.BufferedReader;
import java.io.IOError;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import licet.policy.json.Times;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.runtime.census.Histories;
import licet.runtime.consentlog.ConsentEnds;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.scratch.ScratchFile;
import licet.runtime.worker.Worker;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This instance's copy of the consents: follows the whole log into the RDF store, and keeps busy timelines compiled. */
public final class Replica implements ConsentView, Histories, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Replica.class);

    private record Owner(Version.Kind kind, String name) {}

    private final StoreSource source;
    private final Freshness freshness;
    private final Judge judge;
    private final Path folder;
    private final Seal seal;
    private final RdfStore store;
    private final LoadingCache<Owner, CompiledTimeline> timelines;
    private final CompiledTimeline nothing;
    private final Worker worker = new Worker("licet-replica", this::follow);
    private final Lock following = new ReentrantLock(true);
    private final StoreRebuilder rebuild;
    private final Counter versions;
    private volatile Offsets applied;
    private volatile boolean caughtUp;

    /** Opens the store in its folder. {@code cacheSize} is how many versions and policies to keep compiled. */
    public Replica(StoreSource source, ConsentEnds ends, Path home, Judge judge, int cacheSize, MeterRegistry metrics)
            throws IOException {
        this.source = source;
        this.judge = judge;
        Cluster cluster = source.cluster();
        nothing = judge.compile(Timeline.EMPTY);
        folder = Files.createDirectories(home);
        Path files = folder.resolve("rdf");
        Function<Path, Seal> seals = place ->
                new Seal(place, cluster.name(Topic.CONSENTS), cluster.id(Topic.CONSENTS) + source.subjectPrefix());
        seal = seals.apply(files);
        StoreSnapshot snapshot = new StoreSnapshot(folder, seals);
        Seal.State sealed = seal.open();
        if (sealed == null && Files.exists(files)) {
            FileUtils.forceDelete(files.toFile());
            sealed = snapshot.restore(files);
            LOG.warn(
                    "The RDF store in {} was not closed cleanly, or has changed since; building it again from {}",
                    files,
                    sealed == null ? "the log" : "its snapshot and the rest of the log");
        } else if (sealed == null) {
            snapshot.delete();
        } else {
            snapshot.adopt();
        }
        applied = sealed == null ? Offsets.NONE : sealed.applied();
        store = source.open(files, sealed == null ? RdfStore.NO_RESIDUE : sealed.residueSince());
        rebuild = new StoreRebuilder(source, store, snapshot, folder.resolve("rdf-next"), this::position, following);
        Gauge.builder("licet.store.snapshot.lag", () -> Offsets.NONE.behind(applied) - snapshot.records())
                .description("Records of the consent log that a start after a crash would have to read")
                .register(metrics);
        freshness = new Freshness(ends, this);
        timelines = Caffeine.newBuilder()
                .maximumWeight(cacheSize)
                .<Owner, CompiledTimeline>weigher((owner, timeline) -> timeline.weightIn(cacheSize))
                .executor(Runnable::run)
                .recordStats()
                .build(this::read);
        CaffeineCacheMetrics.monitor(metrics, timelines, "timelines");
        versions = metrics.counter("licet.store.versions.applied");
    }

    public void start() {
        worker.start();
        rebuild.start();
        freshness.start();
    }

    public boolean isAlive() {
        return worker.isAlive() && freshness.isAlive();
    }

    /** Whether it has all that the log held when it started. */
    public boolean isCaughtUp() {
        return caughtUp;
    }

    public LmdbFiles files() {
        return store.files();
    }

    @Override
    public Offsets position() {
        return applied;
    }

    /** It does not disturb the cache. */
    @Override
    public void load(List<String> subjects, BiConsumer<String, CompiledTimeline> visitor) {
        subjects.forEach(subject -> visitor.accept(subject, read(new Owner(Version.Kind.CONSENT, subject))));
    }

    /** Returns whether the condition came true in time. */
    public synchronized boolean awaitApplied(Predicate<Offsets> condition, Instant deadline) {
        try {
            while (!condition.test(applied)) {
                long left = Duration.between(Instant.now(), deadline).toMillis();
                if (left <= 0) {
                    return false;
                }
                wait(left);
            }
            return true;
        } catch (InterruptedException e) {
            throw Unavailable.interrupted(e);
        }
    }

    @Override
    public Set<String> awaitFresh(Predicate<Set<String>> tolerable) {
        return freshness.await(tolerable);
    }

    @Override
    public CompiledTimeline timeline(Version.Kind kind, @Nullable String owner) {
        return owner == null ? nothing : timelines.get(new Owner(kind, owner));
    }

    /** It does not disturb the cache. */
    @Override
    public void forEach(Version.Kind kind, Visitor visitor) throws IOException {
        // The list of owners waits in a file, so a slow client holds no reader.
        try (FileChannel channel = ScratchFile.open()) {
            PrintWriter out = new PrintWriter(Channels.newWriter(channel, UTF_8));
            store.owners(kind, out::println);
            if (out.checkError()) {
                throw new IOException("cannot write a temporary file");
            }
            BufferedReader in = new BufferedReader(Channels.newReader(channel.position(0), UTF_8));
            for (String name = in.readLine(); name != null; name = in.readLine()) {
                visitor.visit(name, read(new Owner(kind, name)));
            }
        }
    }

    private CompiledTimeline read(Owner owner) {
        Timeline timeline = store.timeline(owner.kind, owner.name);
        if (owner.kind == Version.Kind.CONSENT && source.erasures().covers(owner.name, Times.EARLIEST)) {
            timeline = Timeline.of(source.erasures()
                    .surviving(
                            owner.name,
                            timeline.entries().stream()
                                    .map(Timeline.Entry::version)
                                    .toList()));
        }
        return timeline.entries().isEmpty() ? nothing : judge.compile(timeline);
    }

    private void follow(Worker running) {
        try (LogReader reader = source.reader(store, applied, new Invalidation())) {
            Offsets ends = source.cluster().ends(Topic.CONSENTS);
            while (running.isRunning()) {
                caughtUp = caughtUp || applied.reach(ends);
                store.files().makeRoom();
                following.lock();
                try {
                    publish(reader.advance());
                } catch (RuntimeException e) {
                    if (String.valueOf(e.getMessage()).contains("No space left on device")) {
                        // To try again would crash the JVM: the store goes on with a transaction that LMDB has freed.
                        throw new IOError(new IOException("the disk of " + folder + " is full", e));
                    }
                    throw e;
                } finally {
                    following.unlock();
                }
            }
        }
    }

    /** Keeps the compiled timelines up to date with the log. */
    private final class Invalidation implements LogReader.Listener {
        @Override
        public void added(Version version) {
            // To read a long history again for each of its versions would take time by the square of its length.
            timelines
                    .asMap()
                    .computeIfPresent(
                            new Owner(version.kind(), version.owner()), (owner, cached) -> cached.with(version));
            versions.increment();
        }

        @Override
        public void changed(Version.Kind kind, String owner) {
            timelines.invalidate(new Owner(kind, owner));
            versions.increment();
        }

        @Override
        public void objected(Set<String> pseudonyms) {
            timelines
                    .asMap()
                    .keySet()
                    .removeIf(owner -> pseudonyms.contains(source.secret().pseudonym(owner.name)));
        }
    }

    private synchronized void publish(Offsets positions) {
        applied = positions;
        notifyAll();
    }

    @Override
    public void close() {
        freshness.close();
        rebuild.close();
        worker.close();
        store.close();
        try {
            if (store.files().isSound()) {
                seal.close(applied, store.residueSince());
            }
        } catch (IOException e) {
            LOG.warn("The RDF store could not be sealed, so the next start builds it again: {}", e.getMessage());
        }
    }
}
