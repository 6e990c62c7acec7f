package licet.runtime.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import licet.formats.database.RowDecisions;
import licet.formats.database.RowHistory;
import licet.formats.database.RowKey;
import licet.formats.input.InputOptions;
import licet.policy.json.Arrival;
import licet.policy.json.VersionJson;
import licet.policy.model.Refusal;
import licet.policy.model.RowLookup;
import licet.runtime.kafka.SubjectKey;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the records of a public topic, where no writer can be told: what is refused goes to {@code rejected}. */
public final class TopicIntake<T> {
    private static final Logger LOG = LoggerFactory.getLogger(TopicIntake.class);
    private static final String MAPPING = "licet." + SavedMappings.NAME;
    private static final int MAX_REASONS = 20;
    private static final int MAX_LOGGED_WARNINGS = 100;

    private final Intake<T> intake;
    private final RecordParser<T> parser;
    private final InputOptions options;
    private final RecordCounters counters;
    private final RowLookup rows;
    private final boolean keyedBySubject;
    private final Set<String> logged = new HashSet<>();

    TopicIntake(Intake<T> intake, RowLookup rows) {
        this.rows = rows;
        this.intake = intake;
        parser = intake.parser();
        InputOptions.Content content = parser.content();
        options = new InputOptions(content, null, intake.reading());
        keyedBySubject = content == InputOptions.Content.CONSENTS;
        counters = RecordCounters.of(intake.metrics(), content, "topic");
    }

    /** The record's time, and its key as the subject of a consent that names none. */
    public Arrival arrival(ConsumerRecord<byte[], byte[]> record) {
        // On a topic that keeps producers' own times, one far ahead must not put off a withdrawal.
        long now = intake.clock().millis();
        long at =
                record.timestamp() > 0 && record.timestamp() <= now + VersionJson.MAX_AHEAD ? record.timestamp() : now;
        return new Arrival(at, "topic:" + record.topic(), options.zone(), subject(record.key()));
    }

    /** Whether a key is that of a database's row, so that its tombstone ends only what that row gave. */
    boolean isRowKey(byte @Nullable [] key) {
        RowKey row = RowKey.ofKafka(key);
        return row != null
                && (row.ofDatabase()
                        || row.namesColumnsBeside("userid")
                        || !rows.versionsOf(row.text()).isEmpty());
    }

    /**
     * Handles all that one Kafka record holds.
     *
     * @param onRefusal gets each refused record, or null for what could not be read at all
     * @param reject gets the reasons, once, if anything was refused
     */
    public void read(
            ConsumerRecord<byte[], byte[]> record,
            RecordHandler<T> handler,
            Consumer<@Nullable JsonNode> onRefusal,
            Consumer<String> reject) {
        Tally<T> tally = new Tally<>(parser, handler, arrival(record), onRefusal);
        tally.lookUpIn(rows);
        tally.keyedBy(record.key());
        parse(record, tally);
        if (tally.accepted + tally.dropped + tally.refused + tally.skipped == 0) {
            tally.refused(
                    1,
                    record.value() == null
                            ? "the record is null"
                            : "the record is blank, or holds nothing that Licet reads");
        }
        if (tally.refused > 0) {
            String reason = tally.refusals.stream()
                    .limit(MAX_REASONS)
                    .map(refusal ->
                            (tally.accepted + tally.dropped + tally.refused > 1 ? "line " + refusal.line() + ": " : "")
                                    + refusal.text())
                    .collect(Collectors.joining("; "));
            reject.accept(reason + faultOf(record.key()));
        }
        tally.count(counters);
        for (String warning : tally.warnings.keySet()) {
            if (logged.size() < MAX_LOGGED_WARNINGS && logged.add(warning)) {
                // What a warning quotes may be about a person, and no erasure reaches a log.
                String bare = warning.replaceFirst("(?s)\".*\"", "\"...\"");
                LOG.warn("{}-{}, offset {}: {}", record.topic(), record.partition(), record.offset(), bare);
            }
        }
    }

    private void parse(ConsumerRecord<byte[], byte[]> record, Tally<T> tally) {
        if (record.value() == null) {
            RowKey row = keyedBySubject ? RowKey.ofKafka(record.key()) : null;
            if (row != null) {
                RowHistory.resolve(1, RowDecisions.deletion(row), options, tally);
            }
            return;
        }
        try {
            InputOptions own = record.headers().iterator().hasNext() ? options(record.headers()) : options;
            tally.inZone(own.zone());
            tally.read(record.value(), own);
        } catch (Refusal e) {
            tally.refused(1, e.reason());
        } catch (IOException e) {
            tally.refused(1, String.valueOf(e.getMessage()));
        }
    }

    /** Headers may name a saved mapping, or be those of a CloudEvent. */
    private InputOptions options(Headers headers) {
        Map<String, String> parameters = intake.parameters(text(headers, MAPPING), true);
        Intake.addCloudEvent(parameters, name -> text(headers, "ce_" + name));
        return new InputOptions(options.content(), null, parameters);
    }

    /** The columns by which a record with these headers is read; empty if none are mapped. */
    String columns(Headers headers) {
        return intake.parameters(text(headers, MAPPING), false).getOrDefault("columns", "");
    }

    private static @Nullable String text(Headers headers, String name) {
        Header header = headers.lastHeader(name);
        return header == null || header.value() == null ? null : new String(header.value(), UTF_8);
    }

    /** Null unless the key names a subject beyond doubt. An event's key never stands for one. */
    private @Nullable String subject(byte @Nullable [] key) {
        try {
            return keyedBySubject ? SubjectKey.read(key) : null;
        } catch (Refusal e) {
            return null;
        }
    }

    /** What to add to a refusal, where a key was there but could not stand for the subject. */
    private String faultOf(byte @Nullable [] key) {
        try {
            if (keyedBySubject && key != null) {
                SubjectKey.read(key);
            }
            return "";
        } catch (Refusal e) {
            return "; " + e.reason();
        }
    }
}
