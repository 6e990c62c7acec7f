package licet.transparency.applications;

import java.util.List;
import licet.policy.PolicyPreview;
import licet.policy.PolicyPreview.Coverage;
import licet.policy.verdict.CompiledTimeline;
import licet.subjects.store.Survey;
import org.jspecify.annotations.Nullable;

/** Shows a preview every subject of a survey. */
record CoverageQuestion(PolicyPreview preview) implements Survey.Question<Coverage> {

    @Override
    public @Nullable Coverage askStandIn(CompiledTimeline standIn) {
        return preview.coverage(standIn);
    }

    @Override
    public boolean isRefusal(Coverage coverage) {
        return !coverage.before() && !coverage.after();
    }

    @Override
    public void answered(List<String> ids, Coverage coverage) {
        preview.addSubject(ids.get(0), coverage);
    }

    @Override
    public void ask(List<String> ids, CompiledTimeline consent) {
        preview.addSubject(ids.get(0), consent);
    }
}
