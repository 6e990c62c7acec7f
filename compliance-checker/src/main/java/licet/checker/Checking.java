package licet.checker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.json.ResultJson;
import licet.policy.model.Event;
import licet.policy.model.Refusal;
import licet.policy.verdict.Judge;
import licet.policy.verdict.Result;
import licet.runtime.Crew;
import licet.runtime.Node;
import licet.runtime.kafka.Bundling;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Rejection;
import licet.runtime.kafka.RevisionStamp;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;

/** Handles one partition's changes, events and rechecks. */
@SuppressWarnings("JavaLangClash") // Record is the name that Kafka Streams gives it.
final class Checking implements Processor<byte[], byte[], byte[], byte[]> {
    static final String RESULTS = "results";
    static final String REROUTED = "rerouted";
    static final String REJECTED = "rejected";

    /** A bundle's results are sent in bursts. One by one, they would leave in many small requests. */
    private static final int BURST_BYTES = 2 << 20;

    private record Output(Record<byte[], byte[]> record, String sink) {}

    private final Node node;
    private final Cluster cluster;
    private final Judge judge;
    private final Crew crew;
    private final Precedence precedence;
    private final int cacheSize;
    private final CheckerMeters meters;
    private final String changes;
    private final String rechecks;
    private final List<Output> burst = new ArrayList<>();
    private long burstBytes;

    @SuppressWarnings("NullAway.Init") // Streams calls init first.
    private ProcessorContext<byte[], byte[]> context;

    @SuppressWarnings("NullAway.Init") // Likewise.
    private Timelines timelines;

    @SuppressWarnings("NullAway.Init") // Likewise.
    private Following following;

    Checking(Node node, Judge judge, Crew crew, Precedence precedence, int cacheSize, CheckerMeters meters) {
        this.node = node;
        cluster = node.cluster();
        this.judge = judge;
        this.crew = crew;
        this.precedence = precedence;
        this.cacheSize = cacheSize;
        this.meters = meters;
        changes = cluster.name(Topic.CONSENTS);
        rechecks = cluster.name(Topic.RECHECKS);
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        this.context = context;
        // A task that failed amid a bundle reads it again.
        burst.clear();
        burstBytes = 0;
        KeyValueStore<String, byte[]> store = context.getStateStore(Timelines.STORE);
        timelines = new Timelines(store, node, judge, cacheSize, meters);
        following = new Following(
                store,
                timelines,
                precedence,
                cluster.id(Topic.CONSENTS),
                context.taskId().partition());
        context.schedule(
                Collections.min(List.of(node.erasures().cleanUpInterval(), Duration.ofMinutes(1))),
                PunctuationType.WALL_CLOCK_TIME,
                timelines::cleanUp);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        Bundling.Bundle bundle = Bundling.open(record.headers());
        if (bundle.topic().equals(changes)) {
            following.take(bundle);
        } else {
            following.precede(bundle);
            bundle.mapByKey(crew, this::check, output -> output.ifPresent(this::gather));
            sendBurst();
        }
    }

    /** For any thread, while the partition's own waits for it. */
    private Optional<Output> check(ConsumerRecord<byte[], byte[]> record) {
        byte[] value = record.value();
        // A record from an old producer may have no time.
        long arrivedAt = Math.max(1, record.timestamp());
        try {
            if (value == null) {
                throw new Refusal("the record is null");
            }
            return judge(value, arrivedAt, record.topic().equals(rechecks), record.partition());
        } catch (Refusal e) {
            Rejection rejection = new Rejection(
                    record.topic(), record.partition(), record.offset(), e.reason(), value == null ? 0 : value.length);
            meters.refused.increment();
            return Optional.of(new Output(
                    new Record<>(Rejection.key(record.key()), Rejection.value(value), arrivedAt, rejection.headers()),
                    REJECTED));
        }
    }

    private Optional<Output> judge(byte[] value, long arrivedAt, boolean again, int partition) {
        JsonNode earlier = again ? Json.parseOwn(value) : null;
        Event event = earlier != null ? EventJson.within(earlier) : EventJson.read(value, arrivedAt);
        long seen = earlier != null ? earlier.path("checkedAt").asLong() : arrivedAt;
        if (node.erasures().covers(event.subject(), Math.min(event.timestamp(), seen))) {
            return Optional.empty();
        }
        byte[] key = event.subject().getBytes(UTF_8);
        if (cluster.partitionOf(key) != partition) {
            meters.rerouted.increment();
            return Optional.of(new Output(record(key, EventJson.write(event), arrivedAt), REROUTED));
        }
        Result result = judge.judge(
                event,
                timelines.consent(event.subject()),
                timelines.application(event.application()),
                System.currentTimeMillis());
        byte[] written = earlier != null ? ResultJson.revise(earlier, result) : ResultJson.write(result);
        if (written == null) {
            return Optional.empty();
        }
        Record<byte[], byte[]> output = record(key, written, arrivedAt);
        if (again) {
            output = output.withHeaders(RevisionStamp.of(following.applied()));
            meters.revisions.increment();
        } else {
            meters.count(result, arrivedAt);
        }
        return Optional.of(new Output(output, RESULTS));
    }

    private void gather(Output output) {
        burst.add(output);
        byte[] value = output.record.value();
        burstBytes += value == null ? 0 : value.length;
        if (burstBytes > BURST_BYTES) {
            sendBurst();
        }
    }

    private void sendBurst() {
        burst.forEach(output -> context.forward(output.record, output.sink));
        burst.clear();
        burstBytes = 0;
    }

    private static Record<byte[], byte[]> record(byte[] key, byte[] value, long time) {
        // Kafka's refusal would come later, and fail this partition again at every restart.
        if (value.length > Cluster.MAX_MESSAGE_BYTES - (1 << 16)) {
            throw new Refusal("the event's result would be larger than " + Cluster.MAX_MESSAGE_BYTES + " bytes");
        }
        return new Record<>(key, value, time);
    }
}
