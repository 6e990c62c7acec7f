package licet.consent.replica;

import java.io.IOException;
import java.util.Collection;
import java.util.Set;
import java.util.function.Predicate;
import licet.policy.model.Version;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.failure.Unavailable;
import org.jspecify.annotations.Nullable;

/** The versions of every subject and application, as one replica has them. */
public interface ConsentView {
    /** Is given each owner's timeline in turn. */
    interface Visitor {
        void visit(String owner, CompiledTimeline timeline) throws IOException;
    }

    /**
     * Returns once the view has every write that was acknowledged before this call, except for some subjects who are
     * {@linkplain licet.runtime.consentlog.ConsentEnds.Ends waiting}.
     *
     * @param tolerable tells whether the caller can do without those subjects
     * @return those subjects
     * @throws Unavailable if that cannot be made sure within seconds
     */
    Set<String> awaitFresh(Predicate<Set<String>> tolerable);

    /** The same for every subject. */
    default void awaitFresh() {
        awaitFresh(Set::isEmpty);
    }

    /** The same for some subjects, and for all applications. */
    default void awaitFreshFor(Collection<String> subjects) {
        awaitFresh(waiting -> waiting.isEmpty() || subjects.stream().noneMatch(waiting::contains));
    }

    /** An owner that is null, or has no version, has an empty timeline. */
    CompiledTimeline timeline(Version.Kind kind, @Nullable String owner);

    /** Visits every owner, at the visitor's pace. */
    void forEach(Version.Kind kind, Visitor visitor) throws IOException;
}
