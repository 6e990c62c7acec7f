package licet.transparency.applications;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import licet.policy.PolicyPreview;
import licet.policy.PolicyPreview.Coverage;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.census.Survey;
import org.jspecify.annotations.Nullable;

/** Shows a preview every subject of a survey, and remembers who they were. */
final class CoverageQuestion implements Survey.Question<Coverage> {

    private final PolicyPreview preview;
    private final LongStream.Builder shown = LongStream.builder();

    private CoverageQuestion(PolicyPreview preview) {
        this.preview = preview;
    }

    /** Returns a test of whether a subject was among them. It holds a hash of 64 bits for each. */
    static Predicate<String> put(Survey survey, PolicyPreview preview) throws IOException {
        CoverageQuestion question = new CoverageQuestion(preview);
        survey.put(question, preview.sieve(), preview::time);
        Supplier<long[]> hashes =
                Suppliers.memoize(() -> question.shown.build().sorted().toArray());
        return subject -> Arrays.binarySearch(hashes.get(), hash(subject)) >= 0;
    }

    private static long hash(String subject) {
        return Hashing.farmHashFingerprint64().hashString(subject, UTF_8).asLong();
    }

    @Override
    public @Nullable Coverage askStandIn(CompiledTimeline standIn) {
        return preview.coverage(standIn);
    }

    @Override
    public boolean isRefusal(Coverage coverage) {
        return !coverage.before() && !coverage.after();
    }

    @Override
    public void answered(String subject, Coverage coverage) {
        shown.add(hash(subject));
        preview.addSubject(subject, coverage);
    }

    @Override
    public void ask(String subject, CompiledTimeline consent) {
        shown.add(hash(subject));
        preview.addSubject(subject, consent);
    }
}
