package licet.checker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import licet.checker.RecordChecker.Output;
import licet.checker.RecordChecker.Sink;
import licet.checker.state.DeferredEvents;
import licet.checker.state.TimelineStore;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import licet.runtime.service.ServiceContext;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Handles one partition's changes, events and rechecks. */
@SuppressWarnings("JavaLangClash") // Record is the name that Kafka Streams gives it.
final class VerdictProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    /** A bundle's results are sent in bursts. One by one, they would leave in many small requests. */
    private static final int BURST_BYTES = 2 << 20;

    private static final Duration SLOW_STEP = Duration.ofMillis(50);

    /**
     * What the processors of all partitions share.
     *
     * @param slowThreads reach the deferred verdicts
     * @param onRecheck runs when {@code licet recheck} has been asked for
     */
    record Shared(
            ServiceContext service,
            RecordChecker checker,
            CheckerMeters meters,
            Function<KeyValueStore<String, byte[]>, TimelineStore> stores,
            ParallelMapper mapper,
            Executor slowThreads,
            ConsentBarrier barrier,
            Runnable onRecheck) {}

    private final Shared shared;
    private final Cluster cluster;
    private final String changes;
    private final List<Output> deferrals = new ArrayList<>();
    private final List<Output> burst = new ArrayList<>();
    private long burstBytes;

    @SuppressWarnings("NullAway.Init") // Streams calls init first.
    private ProcessorContext<byte[], byte[]> context;

    @SuppressWarnings("NullAway.Init") // Likewise.
    private TimelineStore timelines;

    @SuppressWarnings("NullAway.Init") // Likewise.
    private ConsentLogFollower follower;

    @SuppressWarnings("NullAway.Init") // Likewise.
    private DeferredEvents deferred;

    @SuppressWarnings("NullAway.Init") // Likewise.
    private SlowLane slowLane;

    /** Runs only while events wait, since Streams commits after every punctuation. */
    private @Nullable Cancellable slowSteps;

    private long counted;

    VerdictProcessor(Shared shared) {
        this.shared = shared;
        cluster = shared.service.cluster();
        changes = cluster.name(Topic.CONSENTS);
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        this.context = context;
        // A task that failed amid a bundle reads it again.
        burst.clear();
        burstBytes = 0;
        deferrals.clear();
        KeyValueStore<String, byte[]> store = context.getStateStore(TimelineStore.STORE);
        timelines = shared.stores.apply(store);
        follower = new ConsentLogFollower(
                store,
                timelines,
                shared.barrier,
                cluster.id(Topic.CONSENTS),
                context.taskId().partition(),
                shared.onRecheck);
        context.schedule(
                Collections.min(List.of(shared.service.erasures().cleanUpInterval(), Duration.ofMinutes(1))),
                PunctuationType.WALL_CLOCK_TIME,
                timelines::cleanUp);
        deferred = new DeferredEvents(store, shared.service.secret());
        slowLane = new SlowLane(deferred, shared.checker, timelines, shared.slowThreads, this::publish);
        watchDeferred();
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        BundlingInterceptor.Bundle bundle = BundlingInterceptor.open(record.headers());
        if (bundle.topic().equals(changes)) {
            follower.take(bundle);
            return;
        }
        Set<String> waiting = follower.precede(bundle);
        bundle.mapByKey(
                shared.mapper,
                event -> shared.checker.check(event, timelines, follower.applied(), waiting),
                output -> output.map(VerdictProcessor::bytes).orElse(0),
                output -> output.ifPresent(this::gather));
        sendBurst();
        if (!deferrals.isEmpty()) {
            defer();
        }
    }

    private void defer() {

        for (Output output : deferrals) {
            Record<byte[], byte[]> event = output.record();
            deferred.add(new String(event.key(), UTF_8), event.timestamp(), event.value());
        }
        deferrals.clear();
        watchDeferred();
    }

    private void watchDeferred() {
        count(deferred.size());
        if (deferred.isEmpty()) {
            stopSlowSteps();
        } else if (slowSteps == null) {
            slowSteps = context.schedule(SLOW_STEP, PunctuationType.WALL_CLOCK_TIME, now -> stepSlowLane());
        }
    }

    private void stepSlowLane() {
        try {
            Set<String> waiting = follower.precedeDeferred();
            slowLane.step(follower.applied(), waiting);
        } catch (Unavailable e) {
            LoggerFactory.getLogger(VerdictProcessor.class)
                    .warn("Deferred verdicts will be reached again: {}", e.getMessage());
        }
        watchDeferred();
    }

    private void publish(List<Output> outputs) {
        Outbox outbox = cluster.outbox();
        for (Output output : outputs) {
            Record<byte[], byte[]> record = output.record();
            boolean result = output.sink() == Sink.RESULTS;
            outbox.add(new ProducerRecord<>(
                    cluster.name(result ? Topic.RESULTS : Topic.REJECTED),
                    null,
                    record.timestamp(),
                    record.key(),
                    record.value(),
                    record.headers()));
        }
        outbox.awaitStored();
    }

    private void stopSlowSteps() {
        if (slowSteps != null) {
            slowSteps.cancel();
            slowSteps = null;
        }
    }

    private void count(long waiting) {
        shared.meters.deferred.addAndGet(waiting - counted);
        counted = waiting;
    }

    @Override
    public void close() {
        stopSlowSteps();
        count(0);
    }

    private static int bytes(Output output) {
        byte[] value = output.record().value();
        return value == null ? 0 : value.length;
    }

    private void gather(Output output) {
        if (output.sink() == Sink.DEFERRED) {
            deferrals.add(output);
            return;
        }
        burst.add(output);
        burstBytes += bytes(output);
        if (burstBytes > BURST_BYTES) {
            sendBurst();
        }
    }

    private void sendBurst() {
        burst.forEach(output -> context.forward(output.record(), output.sink().name()));
        burst.clear();
        burstBytes = 0;
    }
}
