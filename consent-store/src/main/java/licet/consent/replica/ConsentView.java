package licet.consent.replica;

import java.io.IOException;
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
     * Returns once the view has every write that was acknowledged before this call.
     *
     * @throws Unavailable if that cannot be made sure within seconds
     */
    void awaitFresh();

    /** An owner that is null, or has no version, has an empty timeline. */
    CompiledTimeline timeline(Version.Kind kind, @Nullable String owner);

    /** Visits every owner, at the visitor's pace. */
    void forEach(Version.Kind kind, Visitor visitor) throws IOException;
}
