package licet.subjects.log;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.model.Links;
import licet.runtime.consentlog.AtomicWriter;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.consentlog.ConsentEnds;
import licet.runtime.consentlog.Erasures;
import licet.runtime.consentlog.WriteKey;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import licet.runtime.http.Routes;
import licet.runtime.intake.WaitingSubjects;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.registry.SharedFacts;
import licet.runtime.service.Service;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import licet.subjects.Subjects;
import licet.subjects.store.SubjectStore;
import licet.subjects.store.TimelineCache;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one reader of the consent log that feeds a process's {@link SubjectStore}. */
public final class LogFollower implements Subjects, Service {
    private static final Logger LOG = LoggerFactory.getLogger(LogFollower.class);
    private static final String NAME = "subjects";
    private static final Duration POLL = Duration.ofMillis(200);

    private final Cluster cluster;
    private final Erasures erasures;
    private final ChangeLog log;
    private final AtomicWriter transactions;
    private final SubjectStore store;
    private final RelayPosition relay;
    private final Freshness freshness;
    private final Counter applied;
    private final Worker follower = new Worker("licet-subjects", this::follow);
    private final Worker cleaner = new Worker("licet-subjects-clean-up", this::cleanUp);
    private volatile boolean caughtUp;

    /** Opens the store on disk. {@code cacheSize} is how many versions and policies to keep compiled. */
    public LogFollower(ServiceContext context, SharedFacts facts, int cacheSize) throws IOException {
        cluster = context.cluster();
        erasures = context.erasures();
        log = new ChangeLog(cluster, context.secret());
        transactions = new AtomicWriter(cluster);
        store = open(context, cacheSize);
        relay = new RelayPosition(cluster, facts, log, context.clock(), erasures.cleanUpInterval());
        freshness = new Freshness(new ConsentEnds(cluster, relay::read, new WaitingSubjects(context)), this);
        MeterRegistry metrics = context.metrics();
        applied = metrics.counter("licet.store.versions.applied");
        TimelineCache cache = store.cache();
        FunctionCounter.builder("licet.checker.cache.lookups", cache, own -> own.hits() + own.misses())
                .register(metrics);
        FunctionCounter.builder("licet.checker.cache.misses", cache, TimelineCache::misses)
                .register(metrics);
        FunctionCounter.builder("cache.gets", cache, TimelineCache::hits)
                .tags("cache", "timelines", "result", "hit")
                .register(metrics);
        FunctionCounter.builder("cache.gets", cache, TimelineCache::misses)
                .tags("cache", "timelines", "result", "miss")
                .register(metrics);
        Gauge.builder("licet.store.position", () -> Offsets.NONE.behind(position()))
                .description("The sum of the offsets of the consent log that the store of subjects has reached")
                .register(metrics);
        Gauge.builder(
                        "licet.consents.gap",
                        () -> Optional.ofNullable(store.gap())
                                .map(Change.Gap::records)
                                .orElse(0L))
                .description("Records of full-policies that expired unread, until an operator acknowledges that")
                .register(metrics);
    }

    /** A store that is ahead of its log would pass over new records. That happens if Kafka's files are put back from a copy. */
    private static SubjectStore open(ServiceContext context, int cacheSize) throws IOException {
        Cluster cluster = context.cluster();
        Path folder = context.data().resolve(NAME);
        Offsets ends = cluster.ends(Topic.CONSENTS);
        SubjectStore store = new SubjectStore(
                folder,
                cluster.id(Topic.CONSENTS),
                cluster.partitions(),
                context.secret(),
                context.erasures(),
                context.engine(),
                cacheSize);
        if (ends.reach(positionOf(store, cluster))) {
            return store;
        }
        LOG.warn("{} has fewer records than this process has read, so it is read again", cluster.name(Topic.CONSENTS));
        store.close();
        FileUtils.deleteDirectory(folder.toFile());
        return open(context, cacheSize);
    }

    private static Offsets positionOf(SubjectStore store, Cluster cluster) {
        return new Offsets(cluster.partitions(Topic.CONSENTS).stream()
                .collect(Collectors.toMap(partition -> partition, partition -> store.position(partition.partition()))));
    }

    /** The offsets below which the store has every record. */
    public Offsets position() {
        return positionOf(store, cluster);
    }

    /** What the consumer of {@code full-policies} must tell before each commit. */
    public RelayPosition relay() {
        return relay;
    }

    @Override
    public SubjectStore store() {
        return store;
    }

    @Override
    public Appender appender() {
        return new LogAppender(cluster, log, transactions, this, false);
    }

    @Override
    public Appender atomicAppender() {
        return new LogAppender(cluster, log, transactions, this, true);
    }

    @Override
    public void addRoutes(Routes routes) {
        routes.findIdsBy(this::idsOf);
    }

    @Override
    public void awaitLog() {
        require(cluster.ends(Topic.CONSENTS), Deadline.in(Freshness.PATIENCE));
    }

    @Override
    public Set<String> awaitFresh(Predicate<Set<String>> tolerable) {
        if (!caughtUp) {
            throw new Unavailable("this process is still reading the consent log");
        }
        return withKin(freshness.await(waiting -> tolerable.test(withKin(waiting))));
    }

    /** What waits under one ID may bind the others, in any spelling. */
    private Set<String> withKin(Set<String> waiting) {
        if (waiting.isEmpty()) {
            return waiting;
        }
        Set<String> all = new TreeSet<>(Comparator.comparing(Links::folded));
        waiting.forEach(subject -> all.addAll(store.persons().reachedBy(subject)));
        return all;
    }

    /**
     * Whether a record of the consent log counts, for a service that reads the log at a position of its own. One that repeats
     * an earlier write does not.
     *
     * @throws Unavailable if the store is far behind that record
     */
    public boolean counts(ConsumerRecord<byte[], byte[]> record) {
        WriteKey once = WriteKey.in(ChangeLog.keyOf(record));
        if (once == null || !(Change.read(record.value()) instanceof Change.NewVersion added)) {
            return true;
        }
        if (store.position(record.partition()) <= record.offset()) {
            require(Offsets.after(List.of(record)), Deadline.in(Freshness.PATIENCE));
        }
        return !store.isRepeat(added.version(), once);
    }

    void require(Offsets target, Deadline deadline) {
        if (!await(position -> position.reach(target), deadline)) {
            throw new Unavailable("this process is " + position().behind(target) + " records behind the consent log");
        }
    }

    /** Returns whether the condition came true in time. */
    public synchronized boolean await(Predicate<Offsets> condition, Deadline deadline) {
        try {
            while (!condition.test(position())) {
                long left = deadline.left().toMillis();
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

    private void follow(Worker running) {
        KafkaConsumer<byte[], byte[]> consumer = cluster.follower(Topic.CONSENTS);
        try {
            position().next().forEach(consumer::seek);
            Offsets ends = cluster.ends(Topic.CONSENTS);
            while (running.isRunning()) {
                caughtUp = caughtUp || position().reach(ends);
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                    store.apply(new SubjectStore.LogRecord(
                            record.partition(), record.offset(), ChangeLog.keyOf(record), record.value()));
                    applied.increment(record.value() == null ? 0 : 1);
                }
                Offsets.positions(consumer)
                        .next()
                        .forEach((partition, next) -> store.advance(partition.partition(), next));
                synchronized (this) {
                    notifyAll();
                }
            }
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** A process that was away during an erasure cleans up as soon as it has read that. */
    private void cleanUp(Worker running) {
        if (caughtUp) {
            store.cleanUp();
        }
        running.pause(caughtUp ? erasures.cleanUpInterval() : POLL);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> problems() {
        return Stream.ofNullable(store.gap()).map(Change.Gap::problem).toList();
    }

    @Override
    public void start() {
        follower.start();
        freshness.start();
        cleaner.start();
    }

    /** Whether it has all that the log held when it started. */
    @Override
    public boolean isReady() {
        return caughtUp;
    }

    @Override
    public boolean isAlive() {
        return follower.isAlive() && freshness.isAlive() && !store.isBroken();
    }

    @Override
    public void close() {
        cleaner.abandon();
        follower.abandon();
        freshness.close();
        follower.close();
        transactions.close();
        store.close();
        cleaner.close();
    }
}
