package licet.policy.verdict;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import licet.policy.compiled.Permission;
import licet.policy.compiled.PolicyCompiler;
import licet.policy.model.Policy;
import licet.policy.model.Version;
import licet.policy.timeline.Standing;
import licet.policy.timeline.Timeline;
import org.jspecify.annotations.Nullable;

/** A timeline whose periods are compiled when first needed. This is what caches hold. Safe to share between threads. */
public final class CompiledTimeline {
    private final Timeline timeline;
    private final PolicyCompiler compiler;
    private final @Nullable Period[] periods;

    /**
     * One period. It is immutable, so a race only compiles it twice.
     *
     * @param granted the policies that cover events: all of a consent's, and those of an application that have a basis
     * @param overriding the policies whose basis overrides an objection
     */
    record Period(Standing standing, Grants granted, Grants overriding) {}

    /** Policies, with their compiled union. */
    record Grants(List<Standing.Grant> list, Permission permission) {
        Grants plus(Grants other) {
            return new Grants(
                    Stream.concat(list.stream(), other.list.stream()).toList(), permission.plus(other.permission));
        }
    }

    CompiledTimeline(Timeline timeline, PolicyCompiler compiler) {
        this.timeline = timeline;
        this.compiler = compiler;
        periods = new Period[timeline.periods()];
    }

    public Timeline timeline() {
        return timeline;
    }

    /** The number of versions and policies, as a measure of its memory. */
    public int size() {
        return 1
                + timeline.entries().stream()
                        .mapToInt(entry -> 1 + entry.version().policies().size())
                        .sum();
    }

    Period at(long time) {
        int index = timeline.period(time);
        Period period = periods[index];
        if (period == null) {
            Standing standing = timeline.at(time);
            boolean application = !timeline.entries().isEmpty()
                    && timeline.entries().get(0).version().kind() == Version.Kind.APPLICATION;
            period = new Period(
                    standing,
                    grants(standing, policy -> !application || policy.legalBasis() != null),
                    grants(
                            standing,
                            policy -> policy.legalBasis() != null
                                    && policy.legalBasis().overridesObjections()));
            periods[index] = period;
        }
        return period;
    }

    private Grants grants(Standing standing, Predicate<Policy> wanted) {
        List<Standing.Grant> list = standing.grants().stream()
                .filter(grant -> wanted.test(grant.policy()))
                .toList();
        return new Grants(
                list,
                compiler.permission(
                        list.stream().map(grant -> grant.policy().terms()).toList()));
    }
}
