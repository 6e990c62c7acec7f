package licet.generator;

import org.jspecify.annotations.Nullable;

/**
 * The parameters that determine a {@link Scenario}.
 *
 * @param fewestPolicies the least number of policies in a consent, as {@code mostPolicies} is the greatest
 * @param passRatio the exact share of events that is permitted; null to toss a coin for each
 * @param changeMillis the time between two changes of consent, which users make in turn; 0 for none
 */
public record Recipe(
        long seed,
        int users,
        Spread spread,
        Drawing drawing,
        int fewestPolicies,
        int mostPolicies,
        @Nullable Double passRatio,
        long changeMillis,
        ValueLists lists) {
    public static final int MAX_POLICIES = 500;

    /** STC-bench's three ways to draw policies. */
    public enum Drawing {
        /** Policies of the PL fragment, with unions, intersections, durations and intervals of days. */
        PL,
        /** One term for each of the five attributes. */
        RANDOM,
        /** A subset of a fitness tracker's business policies. */
        BUSINESS
    }

    /** How events are spread over users. */
    public enum Spread {
        /** Everyone has one event in each round. */
        UNIFORM,
        /** The user of rank k has 1/k of the first one's events. */
        ZIPF
    }
}
