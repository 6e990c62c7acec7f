package licet.policy.verdict;

import java.util.List;
import licet.policy.model.Terms;
import licet.policy.timeline.Standing;

/** The facts behind a verdict. */
public sealed interface Explanation {
    /** The reason says it all. */
    record None() implements Explanation {}

    /** The policies that together cover the event. */
    record Covered(List<Standing.Grant> by) implements Explanation {}

    /** The objection that the event touches. */
    record Objected(Standing.Objection objection) implements Explanation {}

    /**
     * A part of the event that nothing covers.
     *
     * @param failing the keys of the attributes, or the IRIs of other properties, on which the nearest policy fails
     */
    record Uncovered(Terms part, Standing.Grant nearest, List<String> failing) implements Explanation {}
}
