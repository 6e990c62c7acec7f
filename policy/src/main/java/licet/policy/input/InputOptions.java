package licet.policy.input;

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
    public static final Set<String> PARAMETERS = Set.of("timeZone", "subjectPrefix");

    /** What the records are. */
    public enum Content {
        EVENTS,
        CONSENTS,
        APPLICATIONS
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

    /** What is stripped from a subject's IRI in RDF. */
    public String subjectPrefix() {
        return parameters.getOrDefault("subjectPrefix", "http://www.example.com/users/");
    }
}
