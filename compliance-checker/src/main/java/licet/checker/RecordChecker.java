package licet.checker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.Set;
import licet.checker.state.DeferredEvents;
import licet.checker.state.TimelineStore;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.json.ResultJson;
import licet.policy.model.Event;
import licet.policy.model.Refusal;
import licet.policy.reasoner.Patience;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.policy.verdict.Result;
import licet.runtime.consentlog.Erasures;
import licet.runtime.consentlog.RevisionStamp;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.ProvenanceHeader;
import licet.runtime.kafka.Rejection;
import licet.runtime.kafka.Topic;
import licet.runtime.kafka.TopicLayout;
import licet.runtime.ledger.Salts;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of one event or recheck: a result, a later verdict, another partition, the topic of refused records, or
 * nothing.
 */
@SuppressWarnings("JavaLangClash") // Record is the name that Kafka Streams gives it.
final class RecordChecker {
    /** Where a record goes. */
    enum Sink {
        RESULTS,
        REROUTED,
        REJECTED,
        /** Its key, time and value are the arguments of {@link DeferredEvents#add}. */
        DEFERRED
    }

    record Output(Record<byte[], byte[]> record, Sink sink) {}

    /**
     * An event that has been read.
     *
     * @param earlier the stored result, if this is a recheck
     */
    private record Read(
            ConsumerRecord<byte[], byte[]> source,
            long arrivedAt,
            Event event,
            @Nullable JsonNode earlier) {
        /** An erasure covers what was dated, or was here, by its time. */
        long earliest() {
            return Math.max(
                    0,
                    Math.min(
                            event.timestamp(),
                            earlier != null ? earlier.path("checkedAt").asLong() : arrivedAt));
        }
    }

    /** All that a verdict is reached from. */
    static final class Input {
        private final Read read;
        private final CompiledTimeline consent;
        private final CompiledTimeline application;

        private Input(Read read, TimelineStore timelines) {
            this.read = read;
            consent = timelines.consent(read.event.subject());
            application = timelines.application(read.event.application());
        }

        String subject() {
            return read.event.subject();
        }
    }

    private final TopicLayout topics;
    private final Erasures erasures;
    private final Judge judge;
    private final TimeAccounts accounts;
    private final CheckerMeters meters;
    private final String rechecks;

    RecordChecker(TopicLayout topics, Erasures erasures, Judge judge, TimeAccounts accounts, CheckerMeters meters) {
        this.topics = topics;
        this.erasures = erasures;
        this.judge = judge;
        this.accounts = accounts;
        this.meters = meters;
        rechecks = topics.name(Topic.RECHECKS);
    }

    /**
     * For any thread, while the partition's own waits for it.
     *
     * @param applied the offset of the consent log below which the timelines have every record
     * @param waiting the subjects whose timelines may lack an acknowledged version
     */
    Optional<Output> check(
            ConsumerRecord<byte[], byte[]> record, TimelineStore timelines, long applied, Set<String> waiting) {
        try {
            Read read = read(record);
            return isErased(read) ? Optional.empty() : judge(read, timelines, applied, waiting);
        } catch (Refusal e) {
            return Optional.of(reject(record, e));
        }
    }

    private Optional<Output> judge(Read read, TimelineStore timelines, long applied, Set<String> waiting) {
        byte[] key = read.event.subject().getBytes(UTF_8);
        if (topics.partitionOf(key) != read.source.partition()) {
            meters.rerouted.increment();
            Headers provenance = new RecordHeaders().add(ProvenanceHeader.of(ProvenanceHeader.read(read.source)));
            return Optional.of(new Output(
                    record(key, EventJson.write(read.event), read.arrivedAt).withHeaders(provenance), Sink.REROUTED));
        }
        Input input = new Input(read, timelines);
        Result result = waiting.contains(input.subject())
                ? null
                : accounts.judge(read.event.subject(), patience -> judge(input, patience));
        return result != null
                ? write(read, key, result, applied)
                : Optional.of(new Output(
                        record(key, DeferredEvents.write(read.source, read.arrivedAt), read.earliest()),
                        Sink.DEFERRED));
    }

    /** Reads a deferred record; empty if it has been erased. */
    Optional<Input> prepare(ConsumerRecord<byte[], byte[]> deferred, TimelineStore timelines) {
        Read read = read(deferred);
        return isErased(read) ? Optional.empty() : Optional.of(new Input(read, timelines));
    }

    /** For any thread, at any time. */
    Result judgePatiently(Input input) {
        return judge(input, Patience.endless());
    }

    /** Whether the consent log has brought nothing that bears on an input since it was prepared. */
    boolean isCurrent(Input input, TimelineStore timelines) {
        Input now = new Input(input.read, timelines);
        return !isErased(input.read)
                && now.consent.timeline().hasSameVersions(input.consent.timeline())
                && now.application.timeline().hasSameVersions(input.application.timeline());
    }

    /** The record for a deferred verdict; empty if a recheck has changed nothing. */
    Optional<Output> write(Input input, Result result, long applied) {
        try {
            return write(input.read, input.read.event.subject().getBytes(UTF_8), result, applied);
        } catch (Refusal e) {
            return Optional.of(reject(input.read.source, e));
        }
    }

    private Read read(ConsumerRecord<byte[], byte[]> record) {
        byte[] value = record.value();
        if (value == null) {
            throw new Refusal("the record is null");
        }
        long arrivedAt = arrivedAt(record);
        JsonNode earlier = record.topic().equals(rechecks) ? Json.parseOwn(value) : null;
        return new Read(
                record,
                arrivedAt,
                earlier != null ? EventJson.within(earlier) : EventJson.read(value, arrivedAt),
                earlier);
    }

    /** A record from an old producer may have no time. */
    private static long arrivedAt(ConsumerRecord<byte[], byte[]> record) {
        return record.timestamp() > 0 ? record.timestamp() : System.currentTimeMillis();
    }

    private boolean isErased(Read read) {
        return erasures.covers(read.event.subject(), read.earliest());
    }

    private Result judge(Input input, Patience patience) {
        return judge.judge(input.read.event, input.consent, input.application, System.currentTimeMillis(), patience);
    }

    private Optional<Output> write(Read read, byte[] key, Result result, long applied) {
        byte[] written = read.earlier != null
                ? ResultJson.revise(read.earlier, result)
                : ResultJson.write(result, ProvenanceHeader.read(read.source));
        if (written == null) {
            return Optional.empty();
        }
        Record<byte[], byte[]> output = record(key, written, read.arrivedAt);
        if (read.earlier != null) {
            output = output.withHeaders(RevisionStamp.of(applied));
            meters.revisions.increment();
        } else {
            meters.count(result, read.arrivedAt);
        }
        output.headers().add(Salts.header());
        return Optional.of(new Output(output, Sink.RESULTS));
    }

    private Output reject(ConsumerRecord<byte[], byte[]> record, Refusal refusal) {
        byte[] value = record.value();
        Rejection rejection = new Rejection(
                record.topic(),
                record.partition(),
                record.offset(),
                refusal.reason(),
                value == null ? 0 : value.length);
        meters.refused.increment();
        return new Output(
                new Record<>(
                        Rejection.key(record.key()), Rejection.value(value), arrivedAt(record), rejection.headers()),
                Sink.REJECTED);
    }

    private static Record<byte[], byte[]> record(byte[] key, byte[] value, long time) {
        // Kafka's refusal would come later, and fail this partition again at every restart.
        if (value.length > Cluster.MAX_MESSAGE_BYTES - (1 << 16)) {
            throw new Refusal("the event's result would be larger than " + Cluster.MAX_MESSAGE_BYTES + " bytes");
        }
        return new Record<>(key, value, time);
    }
}
