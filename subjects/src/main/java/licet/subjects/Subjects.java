package licet.subjects;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import licet.policy.model.Links;
import licet.policy.model.Version;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.WriteKey;
import licet.runtime.failure.Unavailable;
import licet.subjects.store.ErasureRules;
import licet.subjects.store.SubjectStore;
import org.jspecify.annotations.Nullable;

/** A process's store of subjects, together with the consent log that feeds it. Safe to share between threads. */
public interface Subjects {
    /** Some writes to the consent log. For one thread. */
    interface Appender {
        /** {@code once} is null for a version that needs no write key. */
        void add(Version version, @Nullable WriteKey once);

        void add(Change.ErasureRequest request, @Nullable WriteKey once);

        void add(ErasureRules.Unpublished mark);

        /**
         * Returns once all of them are stored durably.
         *
         * @throws Unavailable if that did not succeed
         */
        void awaitStored();
    }

    SubjectStore store();

    Appender appender();

    /** One whose writes are all stored, or none is. */
    default Appender atomicAppender() {
        return appender();
    }

    /**
     * The IDs of a subject's person, by all links that were on the consent log before this call. A link opens records to a token, so if
     * that cannot be made sure, it is only the ID itself.
     */
    default List<String> idsOf(String subject) {
        try {
            awaitLog();
            return store().persons().idsOf(subject);
        } catch (Unavailable e) {
            return Stream.of(subject, Links.folded(subject)).distinct().toList();
        }
    }

    /**
     * Returns once the store has all that was on the consent log before this call. It waits for no other service.
     *
     * @throws Unavailable if that cannot be made sure within seconds
     */
    void awaitLog();

    /**
     * Returns once the store has every write that was acknowledged before this call, whether by a route or by Kafka on
     * {@code full-policies}. The exception are subjects who are waiting behind a producer's open transaction on that topic.
     *
     * @param tolerable tells whether the caller can do without those subjects
     * @return those subjects
     * @throws Unavailable if that cannot be made sure within seconds
     */
    Set<String> awaitFresh(Predicate<Set<String>> tolerable);

    /** A subject's consent, with all that was on the consent log before this call. */
    default CompiledTimeline latest(String subject) {
        awaitLog();
        return store().consent(subject);
    }

    /** As {@link #awaitFresh}, for some subjects, and for all applications. */
    default void awaitFreshFor(Collection<String> subjects) {
        awaitFresh(waiting -> waiting.isEmpty() || subjects.stream().noneMatch(waiting::contains));
    }

    /**
     * For a caller who is about to permit something, once the store is fresh. A record that expired unread may have been anybody's
     * withdrawal or objection, so nothing is permitted until an operator has dealt with that.
     *
     * @throws Unavailable if there is such a gap
     */
    default void requireNoGap() {
        Change.Gap gap = store().gap();
        if (gap != null) {
            throw new Unavailable(gap.problem());
        }
    }
}
