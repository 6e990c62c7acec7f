package licet.formats.input;

import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Map;
import java.util.Set;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * How to read one input.
 *
 * @param format null to tell it from the content
 * @param parameters the user's further choices, under the names that they have in an HTTP query
 */
public record InputOptions(Content content, @Nullable Format format, Map<String, String> parameters) {
    /** The names that {@link #parameters} may have. */
    public static final Set<String> PARAMETERS = Set.of(
            "timeZone",
            "timeFormat",
            "charset",
            "subjectPrefix",
            "columns",
            "defaults",
            "values",
            "ignore",
            "purposes",
            "subject",
            "application",
            "timestamp",
            "consentID");

    /** Starts the name of a parameter that is an attribute of the CloudEvent whose data the input is. */
    public static final String CLOUD_EVENT = "ce-";

    public static final String DEFAULT_SUBJECT_PREFIX = "http://www.example.com/users/";

    /** What the records are. */
    public enum Content {
        EVENTS,
        CONSENTS,
        APPLICATIONS;

        /** The field that says whose a record is. */
        public String ownerKey() {
            return this == APPLICATIONS ? "process" : "userID";
        }
    }

    /**
     * The zone of times without an offset; null if the user named none.
     *
     * @throws Refusal if there is no such zone
     */
    public @Nullable ZoneId zone() {
        String zone = parameters.get("timeZone");
        try {
            return zone == null ? null : ZoneId.of(zone);
        } catch (DateTimeException e) {
            throw new Refusal(
                    "timeZone", Refusal.quote(zone) + " is not a time zone; write one such as Europe/Brussels or UTC");
        }
    }

    /** Null if the user named none. */
    public @Nullable Charset charset() {
        String name = parameters.get("charset");
        try {
            return name == null ? null : Charset.forName(name.replace("\"", "").strip());
        } catch (IllegalArgumentException e) {
            throw new Refusal(
                    "charset",
                    Refusal.quote(String.valueOf(name))
                            + " is not an encoding; write one such as UTF-8 or windows-1250");
        }
    }

    /** What is stripped from a subject's IRI in RDF. */
    public String subjectPrefix() {
        return parameters.getOrDefault("subjectPrefix", DEFAULT_SUBJECT_PREFIX);
    }

    /** Whether the input may be JSON, with no parameter that bears on how that is parsed. */
    public boolean isPlainJson() {
        return (format == null || format == Format.JSON)
                && Set.of("timeZone", "subjectPrefix").containsAll(parameters.keySet());
    }
}
