package licet.policy.model;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What an application did with one subject's data.
 *
 * @param timestamp epoch milliseconds
 * @param type null if the event does not say
 * @param grouped it is one subject's part of an event about many. No part of its identity.
 * @param traceId that of its log record. No part of its identity.
 */
public record Event(
        long timestamp,
        @Nullable String eventId,
        String subject,
        @Nullable String application,
        @Nullable Type type,
        Terms terms,
        boolean grouped,
        @Nullable String traceId) {

    public Event(
            long timestamp,
            @Nullable String eventId,
            String subject,
            @Nullable String application,
            @Nullable Type type,
            Terms terms) {
        this(timestamp, eventId, subject, application, type, terms, false, null);
    }

    /** Whether the data stayed with the controller. */
    public enum Type {
        PROCESSING,
        SHARING;

        private final String key = name().toLowerCase(Locale.ROOT);

        /** Its name in JSON. */
        public String key() {
            return key;
        }
    }

    /** The same event at another time. */
    public Event at(long time) {
        return new Event(time, eventId, subject, application, type, terms, grouped, traceId);
    }

    /** The same event with other attributes. */
    public Event with(Terms others) {
        return new Event(timestamp, eventId, subject, application, type, others, grouped, traceId);
    }

    /** A hash of the content: the same however, and however often, the event is sent. */
    public String identity() {
        return new ContentHash("event")
                .add(timestamp)
                .add(eventId)
                .add(subject)
                .add(application)
                .add(type == null ? null : type.key())
                .add(terms)
                .finish();
    }
}
