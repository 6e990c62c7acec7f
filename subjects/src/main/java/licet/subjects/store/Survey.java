package licet.subjects.store;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import licet.policy.json.Times;
import licet.policy.model.Attribute;
import licet.policy.model.Memo;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.timeline.Person;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.policy.verdict.PolicySieve;
import org.eclipse.collections.impl.map.mutable.primitive.LongObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Puts one question to every person who has a version, under one of their IDs. Those with the same policies, as far as the question goes, are asked
 * once, through a stand-in: a history that grants those policies and has nothing else. For one thread.
 *
 * <p>Policies may all differ, but the values of their attributes are few. So a {@link Row} names each value by its hash, and the
 * {@link PolicySieve} is asked once about each. The survey learns what a hash stands for from the history of the first subject who has
 * it, so no value is stored apart from the people who agreed to it, and an erasure leaves none behind.
 */
public final class Survey<T> {
    private static final int MAX_REMEMBERED = 50_000;
    private static final int MAX_VALUES = Character.MAX_VALUE;
    private static final long MAX_VALUE_BYTES = 32 << 20;

    /**
     * One of {@link Row#parts}, with what the sieve says of it.
     *
     * @param number its place in {@link #parts}
     */
    private record Value(char number, long allowed, boolean inDoubt) {}

    /** A question about what a consent permits now, whose answers are of type {@code T}. */
    public interface Question<T> {
        /** Null if it is undecided, or slow to decide. */
        @Nullable
        T askStandIn(CompiledTimeline standIn);

        /** Whether an answer permits nothing. It then holds too for those who have objected, withdrawn or restricted. */
        boolean isRefusal(T answer);

        /** Is given each person for whom a stand-in has answered. The first of the IDs stands for the others, which are judged alike. */
        void answered(List<String> ids, T answer);

        /** Is given each of the others, with their own history. */
        void ask(List<String> ids, CompiledTimeline consent);
    }

    private final SubjectStore store;
    private final Judge judge;
    private final Question<T> question;
    private final PolicySieve sieve;

    private final LongObjectHashMap<Value> byHash = new LongObjectHashMap<>();
    private final List<Terms> parts = new ArrayList<>();
    private long partBytes;

    /** A key has a character for each value of each policy, which is its number. */
    private final Memo<String, Optional<T>> answers = new Memo<>(MAX_REMEMBERED, (key, answer) -> 1 + key.length() / 8);

    /** {@code sieve} must be that of the question's uses. */
    public Survey(SubjectStore store, Judge judge, Question<T> question, PolicySieve sieve) {
        this.store = store;
        this.judge = judge;
        this.question = question;
        this.sieve = sieve;
    }

    /** Asks everybody, each as of the time that the clock then gives. */
    public void run(LongSupplier clock) {
        store.rows().forEach((subject, row) -> {
            if (row == null) {
                askIfStanding(subject);
            } else if (row.subject().equals(subject)) {
                ask(row.ids(), row, clock.getAsLong());
            }
        });
    }

    private void askIfStanding(String subject) {
        Person person = store.persons().person(subject);
        List<String> ids = Persons.judgedAlike(subject, person);
        if (store.persons().standingFor(subject, ids).equals(subject)) {
            question.ask(ids, judge.compile(person.timeline()));
        }
    }

    /** The same for some IDs, each by itself. They need not have a version. */
    public void run(Collection<String> subjects, LongSupplier clock) {
        store.rows().forEach(subjects, (subject, row) -> {
            if (row != null) {
                ask(List.of(subject), row, clock.getAsLong());
            } else {
                question.ask(List.of(subject), judge.compile(store.history(subject)));
            }
        });
    }

    private void ask(List<String> ids, Row row, long now) {
        String key = now < row.from() ? null : sift(row.values());
        T answer = key == null
                ? null
                : answers.get(key, kept -> Optional.ofNullable(question.askStandIn(standIn(kept))))
                        .orElse(null);
        if (answer != null && (now < row.exactUntil() || question.isRefusal(answer))) {
            question.answered(ids, answer);
            return;
        }
        Timeline timeline = store.history(ids.get(0));
        if (key == null) {
            learn(timeline);
        }
        question.ask(ids, judge.compile(timeline));
    }

    private void learn(Timeline timeline) {
        for (Timeline.Entry entry : timeline.entries()) {
            for (Policy policy : entry.version().policies()) {
                List<Terms> own = Row.parts(policy.terms());
                for (int i = 0; i < Row.WIDTH && parts.size() < MAX_VALUES && partBytes < MAX_VALUE_BYTES; i++) {
                    learn(own.get(i), Attribute.ALL.get(i));
                }
            }
        }
    }

    private void learn(Terms part, Attribute attribute) {
        byHash.getIfAbsentPut(Row.hash(part), () -> {
            OptionalLong allowed = sieve.allowed(part, attribute);
            parts.add(part);
            partBytes += part.weight();
            return new Value((char) (parts.size() - 1), allowed.orElse(0), allowed.isEmpty());
        });
    }

    /** The key of the policies that bear on the question; null if one of the values is not known yet. */
    private @Nullable String sift(long[] hashes) {
        char[] all = new char[hashes.length];
        StringBuilder kept = new StringBuilder();
        boolean doubt = false;
        for (int first = 0; first < hashes.length; first += Row.WIDTH) {
            long allowed = -1;
            for (int i = first; i < first + Row.WIDTH; i++) {
                Value value = byHash.get(hashes[i]);
                if (value == null) {
                    return null;
                }
                all[i] = value.number;
                allowed &= value.allowed;
                doubt |= value.inDoubt;
            }
            kept.append(all, first, allowed == 0 ? 0 : Row.WIDTH);
        }
        return doubt ? new String(all) : kept.toString();
    }

    private CompiledTimeline standIn(String key) {
        List<Policy> policies = Lists.partition(Lists.charactersOf(key), Row.WIDTH).stream()
                .map(numbers -> Policy.of(
                        numbers.stream().map(number -> parts.get(number)).reduce(Terms.NONE, Terms::filledFrom)))
                .toList();
        return judge.compile(Timeline.of(List.of(Version.withdrawal(Version.Kind.CONSENT, "", null, Times.EARLIEST, "")
                .withPolicies(policies))));
    }
}
