package licet.runtime.intake;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import licet.policy.json.Arrival;
import licet.policy.json.VersionJson;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.policy.notice.NoticeDecision;
import licet.policy.notice.Unfolding;
import licet.runtime.kafka.SubjectKey;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of {@code full-policies} into versions. A tombstone withdraws every grant of the subject that its key names, or
 * what the database's row with that key gave. Nobody can be told that a
 * consent was refused, so it becomes a version that permits nothing.
 */
public final class ConsentRelay {
    private final TopicIntake<VersionParser.Parsed> topic;

    private final BiFunction<NoticeDecision, Consumer<String>, Unfolding.Outcome> unfolding;

    /** One for a reader who only wants to know whom the records are about. A decision on a notice becomes a version that permits nothing. */
    public ConsentRelay(TopicIntake<VersionParser.Parsed> topic) {
        this(topic, (decision, warn) -> new Unfolding.Outcome(List.of(), List.of(""), null));
    }

    /** {@code unfolding} turns a decision on a notice into versions. */
    public ConsentRelay(
            TopicIntake<VersionParser.Parsed> topic,
            BiFunction<NoticeDecision, Consumer<String>, Unfolding.Outcome> unfolding) {
        this.topic = topic;
        this.unfolding = unfolding;
    }

    /** If anything in the record is refused, {@code reject} gets the record as it may be kept, and the reason. */
    public void relay(
            ConsumerRecord<byte[], byte[]> record,
            Consumer<Version> append,
            BiConsumer<ConsumerRecord<byte[], byte[]>, String> reject) {
        Arrival arrival = topic.arrival(record);
        Set<String> dates = new HashSet<>();
        if (record.value() != null || topic.isRowKey(record.key())) {
            Set<JsonNode> unfolded = Collections.newSetFromMap(new IdentityHashMap<>());
            topic.read(
                    record,
                    (parsed, at, warn) -> {
                        NoticeDecision decision = parsed.decision();
                        if (decision == null) {
                            append.accept(parsed.version());
                            return;
                        }
                        noteDate(decision.record(), dates);
                        Unfolding.Outcome outcome = unfolding.apply(decision, warn);
                        outcome.versions().forEach(append);
                        // A decision is about its own choices, so a fault in it reaches no other consent.
                        outcome.unclear().forEach(choice -> append.accept(decision.unreadable(choice)));
                        unfolded.add(decision.record());
                        outcome.requireSound();
                    },
                    refused -> {
                        if (!unfolded.contains(refused)) {
                            noteDate(refused, dates);
                            Optional.ofNullable(VersionJson.unreadable(refused, arrival))
                                    .ifPresent(append);
                        }
                    },
                    reason -> reject.accept(withoutBirthDates(record, dates), reason));
            return;
        }
        try {
            String subject = SubjectKey.read(record.key());
            append.accept(Version.withdrawal(Version.Kind.CONSENT, subject, null, arrival.at(), arrival.by()));
        } catch (Refusal e) {
            reject.accept(record, "the tombstone withdraws nothing: " + e.reason());
        }
    }

    private static void noteDate(@Nullable JsonNode record, Set<String> dates) {
        if (record != null && record.hasNonNull(BirthDates.KEY)) {
            dates.add(record.get(BirthDates.KEY).asText());
        }
    }

    private ConsumerRecord<byte[], byte[]> withoutBirthDates(ConsumerRecord<byte[], byte[]> record, Set<String> dates) {
        return record.value() == null
                ? record
                : new ConsumerRecord<>(
                        record.topic(),
                        record.partition(),
                        record.offset(),
                        record.key(),
                        BirthDates.removedFrom(record.value(), dates, topic.columns(record.headers())));
    }
}
