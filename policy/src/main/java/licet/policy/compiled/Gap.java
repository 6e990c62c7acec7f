package licet.policy.compiled;

import java.util.List;
import licet.policy.model.Terms;
import org.jspecify.annotations.Nullable;

/**
 * A part of a usage that no policy covers.
 *
 * @param nearest null if there is no policy
 */
public record Gap(Terms part, @Nullable Nearest nearest) {
    /**
     * The first policy that fails on the fewest properties.
     *
     * @param failing an attribute by its key, another property by its IRI, a class as "also"
     */
    public record Nearest(int policy, List<String> failing) {}
}
