package licet.policy.verdict;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Why an event passed or failed. */
public enum Reason {
    UNKNOWN_APPLICATION,
    UNDECIDED,
    CONTRADICTORY,
    RESTRICTED,
    OBJECTED,
    PERMITTED,
    OTHER_BASIS,
    NO_CONSENT,
    WITHDRAWN,
    EXPIRED,
    UNREADABLE_CONSENT,
    NOT_COVERED;

    private final String key = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** Its name in JSON. */
    public String key() {
        return key;
    }

    public static Optional<Reason> ofKey(String key) {
        return Arrays.stream(values()).filter(reason -> reason.key.equals(key)).findFirst();
    }

    public boolean hasConsent() {
        return this == PERMITTED;
    }

    public boolean compliant() {
        return this == PERMITTED || this == OTHER_BASIS;
    }
}
