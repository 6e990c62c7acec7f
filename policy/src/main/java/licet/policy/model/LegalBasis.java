package licet.policy.model;

import java.util.Locale;

/** A ground for processing other than consent: GDPR Art. 6(1)(b) to (f). */
public enum LegalBasis {
    CONTRACT,
    LEGAL_OBLIGATION,
    VITAL_INTEREST,
    PUBLIC_TASK,
    LEGITIMATE_INTEREST;

    /** Its name in JSON. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether processing on this ground goes on while it is restricted under Art. 18. */
    public boolean overridesRestrictions() {
        return this == LEGAL_OBLIGATION || this == VITAL_INTEREST;
    }

    /** Art. 21 gives a right to object to the last two only. */
    public boolean overridesObjections() {
        return this != PUBLIC_TASK && this != LEGITIMATE_INTEREST;
    }
}
