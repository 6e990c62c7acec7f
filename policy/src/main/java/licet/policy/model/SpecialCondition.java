package licet.policy.model;

import java.util.Locale;

/** A condition of GDPR Art. 9(2) or Art. 10, without which a legal basis does not cover special data. */
public enum SpecialCondition {
    EMPLOYMENT,
    VITAL_INTEREST,
    NON_PROFIT,
    MADE_PUBLIC,
    LEGAL_CLAIMS,
    PUBLIC_INTEREST,
    HEALTH_CARE,
    PUBLIC_HEALTH,
    RESEARCH,
    AUTHORISED_BY_LAW;

    /** Its name in JSON. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
