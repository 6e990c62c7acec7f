package licet.runtime.census;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import licet.policy.compiled.Finding;
import licet.policy.json.Times;
import licet.policy.model.Memo;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.policy.verdict.Sieve;
import org.jspecify.annotations.Nullable;

/**
 * Puts a question to every subject of a {@link Census}. Those with the same policies, as far as the question goes, are asked
 * once, through a stand-in: a history that grants those policies and has nothing else. For one thread.
 */
public final class Survey implements AutoCloseable {

    private static final int MAX_REMEMBERED = 50_000;

    /** A question about what a consent permits now, whose answers are of type {@code T}. */
    public interface Question<T> {

        /** Null if it is undecided, or slow to decide. */
        @Nullable
        T askStandIn(CompiledTimeline standIn);

        /** Whether an answer permits nothing. It then holds too for those who have objected, withdrawn or restricted. */
        boolean isRefusal(T answer);

        /** Is given each subject for whom a stand-in has answered. */
        void answered(String subject, T answer);

        /** Is given each of the others, with their own history. */
        void ask(String subject, CompiledTimeline consent);
    }

    private final List<Sheet> sheets;
    private final List<Terms> policies;
    private final Histories histories;
    private final Judge judge;

    Survey(List<Sheet> sheets, List<Terms> policies, Histories histories, Judge judge) {
        this.sheets = sheets;
        this.policies = policies;
        this.histories = histories;
        this.judge = judge;
    }

    /** {@code sieve} must be that of the question's uses. */
    public <T> void put(Question<T> question, Sieve sieve, LongSupplier clock) throws IOException {
        @Nullable Finding[] helps = new Finding[policies.size()];
        Memo<String, Optional<T>> answers = new Memo<>(MAX_REMEMBERED, (numbers, answer) -> 1 + numbers.length() / 8);
        Loader loader = new Loader(histories, question::ask);
        for (Sheet sheet : sheets) {
            sheet.forEach(row -> {
                T answer = !row.holdsAt(clock.getAsLong())
                        ? null
                        : answers.get(
                                        sift(row.policies(), sieve, helps),
                                        numbers -> Optional.ofNullable(question.askStandIn(standIn(numbers))))
                                .orElse(null);
                if (answer != null && (row.detail() == Row.Detail.WHOLE || question.isRefusal(answer))) {
                    question.answered(row.subject(), answer);
                } else {
                    loader.add(row.subject());
                }
            });
        }
        loader.finish();
    }

    private String sift(String numbers, Sieve sieve, @Nullable Finding[] helps) {
        StringBuilder kept = new StringBuilder();
        for (int i = 0; i < numbers.length(); i++) {
            char number = numbers.charAt(i);
            if (helps[number] == null) {
                helps[number] = sieve.helps(policies.get(number));
            }
            if (helps[number] == Finding.OPEN) {
                return numbers;
            } else if (helps[number] == Finding.YES) {
                kept.append(number);
            }
        }
        return kept.toString();
    }

    private CompiledTimeline standIn(String numbers) {
        return judge.compile(Timeline.of(List.of(Version.withdrawal(Version.Kind.CONSENT, "", null, Times.EARLIEST, "")
                .withPolicies(numbers.chars()
                        .mapToObj(number -> Policy.of(policies.get(number)))
                        .toList()))));
    }

    @Override
    public void close() {
        sheets.forEach(Sheet::close);
    }
}
