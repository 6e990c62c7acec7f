package licet.checker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.json.ResultJson;
import licet.policy.model.Event;
import licet.policy.model.Refusal;
import licet.policy.verdict.Judge;
import licet.policy.verdict.Result;
import licet.runtime.Node;
import licet.runtime.kafka.Change;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Rejection;
import licet.runtime.kafka.Topic;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** Handles one partition's changes, events and rechecks. */
@SuppressWarnings("JavaLangClash") // Record is the name that Kafka Streams gives it.
final class Checking implements Processor<byte[], byte[], byte[], byte[]> {
    static final String RESULTS = "results";
    static final String REROUTED = "rerouted";
    static final String REJECTED = "rejected";

    private final Node node;
    private final Cluster cluster;
    private final Judge judge;
    private final int cacheSize;
    private final CheckerMeters meters;
    private final String changes;
    private final String rechecks;

    @SuppressWarnings("NullAway.Init") // Streams calls init first.
    private ProcessorContext<byte[], byte[]> context;

    @SuppressWarnings("NullAway.Init") // Likewise.
    private Timelines timelines;

    Checking(Node node, Judge judge, int cacheSize, CheckerMeters meters) {
        this.node = node;
        cluster = node.cluster();
        this.judge = judge;
        this.cacheSize = cacheSize;
        this.meters = meters;
        changes = cluster.name(Topic.CONSENTS);
        rechecks = cluster.name(Topic.RECHECKS);
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        this.context = context;
        timelines = new Timelines(context.getStateStore(Timelines.STORE), node, judge, cacheSize, meters);
        context.schedule(
                Collections.min(List.of(node.erasures().cleanUpInterval(), Duration.ofMinutes(1))),
                PunctuationType.WALL_CLOCK_TIME,
                timelines::cleanUp);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        var source = context.recordMetadata().orElseThrow();
        byte[] value = record.value();
        if (source.topic().equals(changes)) {
            Change change = Change.read(value);
            if (change instanceof Change.NewVersion added) {
                timelines.add(added.version(), value);
            } else if (change instanceof Change.Erasure erasure) {
                timelines.erase(erasure);
            }
            return;
        }
        try {
            if (value == null) {
                throw new Refusal("the record is null");
            }
            judge(record, source.topic().equals(rechecks), source.partition());
        } catch (Refusal e) {
            Rejection rejection = new Rejection(
                    source.topic(), source.partition(), source.offset(), e.reason(), value == null ? 0 : value.length);
            meters.refused.increment();
            context.forward(
                    new Record<>(
                            Rejection.key(record.key()),
                            Rejection.value(value),
                            record.timestamp(),
                            rejection.headers()),
                    REJECTED);
        }
    }

    private void judge(Record<byte[], byte[]> record, boolean again, int partition) {
        JsonNode earlier = again ? Json.parseOwn(record.value()) : null;
        Event event = earlier != null ? EventJson.within(earlier) : EventJson.read(record.value(), record.timestamp());
        long seen = earlier != null ? earlier.path("checkedAt").asLong() : record.timestamp();
        if (node.erasures().covers(event.subject(), Math.min(event.timestamp(), seen))) {
            return;
        }
        byte[] key = event.subject().getBytes(UTF_8);
        if (cluster.partitionOf(key) != partition) {
            meters.rerouted.increment();
            send(REROUTED, key, EventJson.write(event), record);
            return;
        }
        Result result = judge.judge(
                event,
                timelines.consent(event.subject()),
                timelines.application(event.application()),
                System.currentTimeMillis());
        byte[] written = earlier != null ? ResultJson.revise(earlier, result) : ResultJson.write(result);
        if (written == null) {
            return;
        }
        send(RESULTS, key, written, record);
        if (again) {
            meters.revisions.increment();
        } else {
            meters.count(result, record.timestamp());
        }
    }

    private void send(String sink, byte[] key, byte[] value, Record<byte[], byte[]> cause) {
        // Kafka's refusal would come later, and fail this partition again at every restart.
        if (value.length > Cluster.MAX_MESSAGE_BYTES - (1 << 16)) {
            throw new Refusal("the event's result would be larger than " + Cluster.MAX_MESSAGE_BYTES + " bytes");
        }
        context.forward(new Record<>(key, value, cause.timestamp()), sink);
    }
}
