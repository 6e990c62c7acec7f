package licet.benchmarks.stc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import licet.benchmarks.harness.NumberText;

/** This build and the baseline, on the same servers. The same code varies by a quarter between runs, so the two take turns. */
record Rivals(TaskMeasurements own, TaskMeasurements baseline, OutcomeBuilder findings) {

    static final String BASELINE = "baseline";

    /** Takes one measurement of a side. */
    interface Turn {
        double take(TaskMeasurements side) throws IOException;
    }

    /** The median of each side's turns. */
    record Medians(double own, double baseline) {}

    List<TaskMeasurements> both() {
        return List.of(own, baseline);
    }

    /** The sides go first in alternation. A quick run has one turn. */
    Medians inTurns(String what, int turns, Turn turn) throws IOException {
        List<Double> ours = new ArrayList<>();
        List<Double> theirs = new ArrayList<>();
        for (int round = 0; round < (own.settings.quick() ? 1 : turns); round++) {
            for (TaskMeasurements side : round % 2 == 0 ? both() : List.of(baseline, own)) {
                double value = turn.take(side);
                (side.equals(own) ? ours : theirs).add(value);
                own.licet.progress.say(
                        what + (side.equals(own) ? ", this build: " : ", the baseline: ") + NumberText.number(value));
            }
        }
        return new Medians(OutcomeBuilder.median(ours), OutcomeBuilder.median(theirs));
    }

    /** Records both sides' figures, and their ratio. */
    void figures(String measure, Medians medians, String unit) {
        findings.figure(measure, medians.own, unit);
        findings.figure(BASELINE + ": " + measure, medians.baseline, unit);
        findings.figure(measure + " to the " + BASELINE + "'s", medians.own / medians.baseline, "ratio");
        own.licet.progress.say(measure + ": " + NumberText.number(medians.own) + " " + unit + "; " + BASELINE + " "
                + NumberText.number(medians.baseline));
    }
}
