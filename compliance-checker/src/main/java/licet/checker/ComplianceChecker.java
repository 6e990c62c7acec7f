package licet.checker;

import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import licet.checker.state.BoundedMemory;
import licet.checker.state.StoreSweeper;
import licet.checker.state.TimelineStore;
import licet.policy.Engine;
import licet.policy.reasoner.Reasoner;
import licet.policy.verdict.Judge;
import licet.runtime.consentlog.Erasures;
import licet.runtime.failure.NewerFormat;
import licet.runtime.intake.WaitingSubjects;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Topic;
import licet.runtime.service.Service;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.state.Stores;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Judges the events of the partitions that this instance is given. */
public final class ComplianceChecker implements Service {
    public static final String NAME = "compliance-checker";

    private static final Logger LOG = LoggerFactory.getLogger(ComplianceChecker.class);

    private final KafkaStreams streams;
    private final AuditedReasoner reasoner;
    private final ConsentBarrier barrier;
    private final Worker sweeping;
    private final ParallelMapper mapper =
            new ParallelMapper("licet-judge", Runtime.getRuntime().availableProcessors());

    private final ExecutorService slowThreads = Executors.newFixedThreadPool(
            2,
            BasicThreadFactory.builder()
                    .namingPattern("licet-slow-judge-%d")
                    .daemon(true)
                    .build());

    /**
     * Wires the application.
     *
     * @param cacheSize how many versions and policies to keep compiled
     * @param auditInterval the least time between two verdicts that HermiT checks again; zero for none
     */
    public ComplianceChecker(ServiceContext context, int threads, int cacheSize, Duration auditInterval) {
        Engine engine = context.engine();
        reasoner = new AuditedReasoner(
                engine.reasoner(),
                Reasoner.hermit(engine.vocabulary(), Engine.DEFAULT_TIME_LIMIT),
                auditInterval,
                context.metrics());
        Judge judge = new Judge(engine.compiler(), reasoner);
        barrier = new ConsentBarrier(context.cluster(), new WaitingSubjects(context));
        StoreSweeper sweeper = new StoreSweeper(context.erasures());
        sweeping = new Worker("licet-sweeper", sweeper);
        streams = new KafkaStreams(
                topology(shared(context, judge, cacheSize), sweeper), settings(context, threads), new BoundedClients());
        streams.setUncaughtExceptionHandler(e -> {
            if (barrier.isStopping()) {
                LOG.info("The checker leaves unjudged events to its next start");
                return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
            }
            boolean hopeless = e instanceof Error || e.getCause() instanceof NewerFormat;
            LOG.error(hopeless ? "The checker has stopped" : "A checker thread failed, and is replaced", e);
            return hopeless
                    ? StreamThreadExceptionResponse.SHUTDOWN_CLIENT
                    : StreamThreadExceptionResponse.REPLACE_THREAD;
        });
        Gauge.builder("licet.checker.partitions", this::partitions)
                .description("Partitions that this instance judges")
                .register(context.metrics());
    }

    private VerdictProcessor.Shared shared(ServiceContext context, Judge judge, int cacheSize) {
        Cluster cluster = context.cluster();
        Erasures erasures = context.erasures();
        CheckerMeters meters = new CheckerMeters(context.metrics());
        return new VerdictProcessor.Shared(
                context,
                new RecordChecker(cluster, erasures, judge, new TimeAccounts(reasoner.name()), meters),
                meters,
                store -> new TimelineStore(
                        store, context.secret(), erasures, judge, cacheSize / cluster.partitions(), context.metrics()),
                mapper,
                slowThreads,
                barrier,
                reasoner::forgetUndecided);
    }

    private static Topology topology(VerdictProcessor.Shared shared, StoreSweeper sweeper) {
        Cluster cluster = shared.service().cluster();
        Map<String, String> changelog = new HashMap<>(cluster.settings().expiry());
        changelog.put("max.message.bytes", Integer.toString(Cluster.MAX_MESSAGE_BYTES));
        changelog.put("min.insync.replicas", Cluster.inSyncCopies(cluster.replication()));
        // Streams takes next from the input whose head is oldest. With these times it mostly delivers consents first,
        // which spares ConsentBarrier the reading of them. No verdict depends on that.
        TimestampExtractor first = (record, previous) -> 0;
        TimestampExtractor arrival = (record, previous) -> Math.max(1, record.timestamp());
        return new Topology()
                .addSource(first, "changes", cluster.name(Topic.CONSENTS))
                .addSource(arrival, "events", cluster.name(Topic.POLICY_LOG), cluster.name(Topic.RECHECKS))
                .addProcessor("judge", () -> new VerdictProcessor(shared), "changes", "events")
                .addStateStore(
                        Stores.keyValueStoreBuilder(sweeper, Serdes.String(), Serdes.ByteArray())
                                .withLoggingEnabled(changelog),
                        "judge")
                .addSink(RecordChecker.Sink.RESULTS.name(), cluster.name(Topic.RESULTS), "judge")
                .addSink(RecordChecker.Sink.REROUTED.name(), cluster.name(Topic.POLICY_LOG), "judge")
                .addSink(RecordChecker.Sink.REJECTED.name(), cluster.name(Topic.REJECTED), "judge");
    }

    private static Properties settings(ServiceContext context, int threads) {
        Cluster cluster = context.cluster();
        Properties settings = new Properties();
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, cluster.settings().name(Group.COMPLIANCE_CHECKER));

        // A cache of another topic's consents must not be taken for this one's.
        settings.put(
                StreamsConfig.STATE_DIR_CONFIG,
                context.data().resolve(NAME).resolve(cluster.id(Topic.CONSENTS)).toString());
        settings.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, threads);
        settings.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, cluster.replication());
        settings.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class);
        settings.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class);
        settings.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, cluster.replication() > 1 ? 1 : 0);
        settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, BoundedMemory.class);
        settings.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
        settings.putAll(StreamsSettings.of(cluster.settings()));
        return settings;
    }

    private int partitions() {
        return streams.state().isRunningOrRebalancing()
                ? streams.metadataForLocalThreads().stream()
                        .mapToInt(thread -> thread.activeTasks().size())
                        .sum()
                : 0;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void start() {
        reasoner.start();
        streams.start();
        sweeping.start();
    }

    @Override
    public boolean isReady() {
        return streams.state() == KafkaStreams.State.RUNNING;
    }

    @Override
    public boolean isAlive() {
        return !streams.state().hasStartedOrFinishedShuttingDown();
    }

    @Override
    public void close() {
        barrier.stop();
        sweeping.close();
        streams.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                .withTimeout(Duration.ofSeconds(15)));
        barrier.close();
        mapper.close();
        slowThreads.shutdownNow();
        reasoner.close();
    }
}
