package licet.checker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import licet.checker.state.TimelineStore;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.json.ResultJson;
import licet.policy.model.Event;
import licet.policy.model.Refusal;
import licet.policy.verdict.Judge;
import licet.policy.verdict.Result;
import licet.runtime.consentlog.Erasures;
import licet.runtime.consentlog.RevisionStamp;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.ProvenanceHeader;
import licet.runtime.kafka.Rejection;
import licet.runtime.kafka.Topic;
import licet.runtime.kafka.TopicLayout;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.Record;

/** Decides what becomes of one event or recheck: a result, another partition, the topic of refused records, or nothing. */
@SuppressWarnings("JavaLangClash") // Record is the name that Kafka Streams gives it.
final class RecordChecker {
    static final String RESULTS = "results";
    static final String REROUTED = "rerouted";
    static final String REJECTED = "rejected";

    /** A record for one of the three sinks above. */
    record Output(Record<byte[], byte[]> record, String sink) {}

    private final TopicLayout topics;
    private final Erasures erasures;
    private final Judge judge;
    private final CheckerMeters meters;
    private final String rechecks;

    RecordChecker(TopicLayout topics, Erasures erasures, Judge judge, CheckerMeters meters) {
        this.topics = topics;
        this.erasures = erasures;
        this.judge = judge;
        this.meters = meters;
        rechecks = topics.name(Topic.RECHECKS);
    }

    /**
     * For any thread, while the partition's own waits for it.
     *
     * @param applied the offset of the consent log below which the timelines have every record
     */
    Optional<Output> check(ConsumerRecord<byte[], byte[]> record, TimelineStore timelines, long applied) {
        byte[] value = record.value();
        // A record from an old producer may have no time.
        long arrivedAt = record.timestamp() > 0 ? record.timestamp() : System.currentTimeMillis();
        try {
            if (value == null) {
                throw new Refusal("the record is null");
            }
            return judge(record, value, arrivedAt, timelines, applied);
        } catch (Refusal e) {
            Rejection rejection = new Rejection(
                    record.topic(), record.partition(), record.offset(), e.reason(), value == null ? 0 : value.length);
            meters.refused.increment();
            return Optional.of(new Output(
                    new Record<>(Rejection.key(record.key()), Rejection.value(value), arrivedAt, rejection.headers()),
                    REJECTED));
        }
    }

    private Optional<Output> judge(
            ConsumerRecord<byte[], byte[]> source,
            byte[] value,
            long arrivedAt,
            TimelineStore timelines,
            long applied) {
        boolean again = source.topic().equals(rechecks);
        JsonNode earlier = again ? Json.parseOwn(value) : null;
        Event event = earlier != null ? EventJson.within(earlier) : EventJson.read(value, arrivedAt);
        long seen = earlier != null ? earlier.path("checkedAt").asLong() : arrivedAt;
        if (erasures.covers(event.subject(), Math.min(event.timestamp(), seen))) {
            return Optional.empty();
        }
        byte[] key = event.subject().getBytes(UTF_8);
        if (topics.partitionOf(key) != source.partition()) {
            meters.rerouted.increment();
            Headers provenance = new RecordHeaders().add(ProvenanceHeader.of(ProvenanceHeader.read(source)));
            return Optional.of(
                    new Output(record(key, EventJson.write(event), arrivedAt).withHeaders(provenance), REROUTED));
        }
        Result result = judge.judge(
                event,
                timelines.consent(event.subject()),
                timelines.application(event.application()),
                System.currentTimeMillis());
        byte[] written = earlier != null
                ? ResultJson.revise(earlier, result)
                : ResultJson.write(result, ProvenanceHeader.read(source));
        if (written == null) {
            return Optional.empty();
        }
        Record<byte[], byte[]> output = record(key, written, arrivedAt);
        if (again) {
            output = output.withHeaders(RevisionStamp.of(applied));
            meters.revisions.increment();
        } else {
            meters.count(result, arrivedAt);
        }
        return Optional.of(new Output(output, RESULTS));
    }

    private static Record<byte[], byte[]> record(byte[] key, byte[] value, long time) {
        // Kafka's refusal would come later, and fail this partition again at every restart.
        if (value.length > Cluster.MAX_MESSAGE_BYTES - (1 << 16)) {
            throw new Refusal("the event's result would be larger than " + Cluster.MAX_MESSAGE_BYTES + " bytes");
        }
        return new Record<>(key, value, time);
    }
}
