package licet.checker;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import licet.checker.RecordChecker.Output;
import licet.checker.state.TimelineStore;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Topic;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;

/** Handles one partition's changes, events and rechecks. */
@SuppressWarnings("JavaLangClash") // Record is the name that Kafka Streams gives it.
final class VerdictProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    /** A bundle's results are sent in bursts. One by one, they would leave in many small requests. */
    private static final int BURST_BYTES = 2 << 20;

    private final RecordChecker checker;
    private final Function<KeyValueStore<String, byte[]>, TimelineStore> stores;
    private final ParallelMapper mapper;
    private final ConsentBarrier barrier;
    private final Duration cleanUpInterval;
    private final String changes;
    private final String changesId;
    private final List<Output> burst = new ArrayList<>();
    private long burstBytes;

    @SuppressWarnings("NullAway.Init") // Streams calls init first.
    private ProcessorContext<byte[], byte[]> context;

    @SuppressWarnings("NullAway.Init") // Likewise.
    private TimelineStore timelines;

    @SuppressWarnings("NullAway.Init") // Likewise.
    private ConsentLogFollower follower;

    VerdictProcessor(
            Cluster cluster,
            RecordChecker checker,
            Function<KeyValueStore<String, byte[]>, TimelineStore> stores,
            ParallelMapper mapper,
            ConsentBarrier barrier,
            Duration cleanUpInterval) {
        this.checker = checker;
        this.stores = stores;
        this.mapper = mapper;
        this.barrier = barrier;
        this.cleanUpInterval = cleanUpInterval;
        changes = cluster.name(Topic.CONSENTS);
        changesId = cluster.id(Topic.CONSENTS);
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        this.context = context;
        // A task that failed amid a bundle reads it again.
        burst.clear();
        burstBytes = 0;
        KeyValueStore<String, byte[]> store = context.getStateStore(TimelineStore.STORE);
        timelines = stores.apply(store);
        follower = new ConsentLogFollower(
                store, timelines, barrier, changesId, context.taskId().partition());
        context.schedule(
                Collections.min(List.of(cleanUpInterval, Duration.ofMinutes(1))),
                PunctuationType.WALL_CLOCK_TIME,
                timelines::cleanUp);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        BundlingInterceptor.Bundle bundle = BundlingInterceptor.open(record.headers());
        if (bundle.topic().equals(changes)) {
            follower.take(bundle);
        } else {
            follower.precede(bundle);
            bundle.mapByKey(
                    mapper,
                    event -> checker.check(event, timelines, follower.applied()),
                    output -> output.ifPresent(this::gather));
            sendBurst();
        }
    }

    private void gather(Output output) {
        burst.add(output);
        byte[] value = output.record().value();
        burstBytes += value == null ? 0 : value.length;
        if (burstBytes > BURST_BYTES) {
            sendBurst();
        }
    }

    private void sendBurst() {
        burst.forEach(output -> context.forward(output.record(), output.sink()));
        burst.clear();
        burstBytes = 0;
    }
}
