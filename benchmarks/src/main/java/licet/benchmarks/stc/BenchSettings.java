package licet.benchmarks.stc;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import licet.benchmarks.harness.NumberText;
import licet.generator.Recipe;
import org.jspecify.annotations.Nullable;

/**
 * What the user chose for a run.
 *
 * @param scale multiplies the events that are loaded beforehand, and numbers of users above 1,000
 * @param duration of each stream; null for the task's own
 * @param paper whether to use the set-up of the runs that SPECIAL published
 * @param jvmOptions for the measured processes, Licet's and the baseline's alike
 * @param baseline the other build, with which the {@code versus} tasks compare this one
 * @param serveOptions for each {@code licet serve} that is measured
 */
public record BenchSettings(
        double scale,
        @Nullable Duration duration,
        Duration warmUp,
        boolean quick,
        boolean paper,
        long seed,
        Recipe.Drawing drawing,
        Recipe.Spread spread,
        List<String> jvmOptions,
        List<String> serveOptions,
        @Nullable Build baseline) {

    /** All of a quick run's tasks share one whole platform, so there is time to warm that up for longer. */
    Duration warmUp(ProcessLayout layout) {
        return warmUp.multipliedBy(quick && layout.indexes() ? 5 : 1);
    }

    /** The settings in words, as the report lists them. */
    Map<String, String> describe() {
        Map<String, String> lines = new LinkedHashMap<>();
        lines.put("sizes", quick ? "quick" : scale == 1 ? "STC-bench's" : "STC-bench's times " + scale);
        lines.put("duration", duration == null ? "each task's own" : NumberText.time(duration));
        lines.put(
                "warm-up",
                NumberText.time(warmUp)
                        + (quick
                                ? ", and " + NumberText.time(warmUp(ProcessLayout.PLATFORM)) + " for the whole platform"
                                : ", and twice that at first, for the servers"));
        lines.put("preset", paper ? "paper" : "none");
        lines.put("seed", Long.toString(seed));
        lines.put("policies", drawing.name().toLowerCase(Locale.ROOT));
        lines.put("distribution", spread.name().toLowerCase(Locale.ROOT));
        lines.put("JVM options", jvmOptions.isEmpty() ? "none" : String.join(" ", jvmOptions));
        lines.put("serve options", serveOptions.isEmpty() ? "none" : String.join(" ", serveOptions));
        lines.put("baseline", baseline == null ? "none" : baseline.jar().toString());
        return lines;
    }
}
