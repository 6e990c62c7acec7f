package licet.policy.model;

import static java.util.Objects.requireNonNull;

/** Input that Licet does not accept. The message names the field and the cause, for the writer to read. */
public final class Refusal extends RuntimeException {
    private static final int MAX_QUOTED = 80;

    public Refusal(String message) {
        super(message, null, false, false);
    }

    public Refusal(String field, String cause) {
        this(field.isEmpty() ? cause : field + ": " + cause);
    }

    public String reason() {
        return requireNonNull(getMessage());
    }

    /** A user's text, fit to stand in a one-line message. */
    public static String quote(String text) {
        boolean cut = text.codePointCount(0, text.length()) > MAX_QUOTED;
        String shown = cut ? text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED)) + "..." : text;
        return '"' + shown.replaceAll("[\\p{Cc}\\p{Cs}]", " ") + '"';
    }
}
