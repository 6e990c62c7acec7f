package licet.benchmarks.stc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import licet.benchmarks.harness.NumberText;
import licet.benchmarks.report.SubtaskOutcome;
import licet.benchmarks.report.SubtaskOutcome.Figure;
import licet.benchmarks.report.SubtaskOutcome.TargetCheck;
import licet.benchmarks.report.SubtaskOutcome.TimeSeries;
import licet.benchmarks.report.SubtaskOutcome.Validity;
import org.HdrHistogram.Histogram;

/** Collects the figures, problems and target checks of a subtask. It is not thread-safe. */
final class OutcomeBuilder {
    private final Map<String, Figure> figures = new LinkedHashMap<>();
    private final Map<String, TimeSeries> series = new LinkedHashMap<>();
    private final List<TargetCheck> checks = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();
    private Validity status = Validity.VALID;

    void figure(String name, double value, String unit) {
        figures.put(name, new Figure(name, value, unit));
    }

    /** Returns a figure, and fails if the measurement did not record it. */
    double get(String name) throws IOException {
        Figure figure = figures.get(name);
        if (figure == null) {
            throw new IOException("the run was too short to measure " + name);
        }
        return figure.value();
    }

    /**
     * Records the mean and percentiles, in milliseconds, of a histogram in microseconds. An empty one records nothing.
     */
    void times(String name, Histogram micros) {
        if (micros.getTotalCount() > 0) {
            figure(name + " mean", micros.getMean() / 1e3, "ms");
            for (int percent : List.of(50, 75, 95, 99)) {
                figure(name + " p" + percent, micros.getValueAtPercentile(percent) / 1e3, "ms");
            }
        }
    }

    void point(String name, String unit, double second, double value) {
        TimeSeries line =
                series.computeIfAbsent(name, any -> new TimeSeries(name, unit, new ArrayList<>(), new ArrayList<>()));
        line.seconds().add(Math.round(second * 10) / 10.0);
        line.values().add(Math.round(value * 1e3) / 1e3);
    }

    List<Double> values(String name) {
        TimeSeries line = series.get(name);
        return line == null ? List.of() : line.values();
    }

    void notSustained(String why) {
        problems.add(why);
        status = status == Validity.VALID ? Validity.NOT_SUSTAINED : status;
    }

    void invalid(String why) {
        problems.add(why);
        status = Validity.INVALID;
    }

    boolean isValid() {
        return status == Validity.VALID;
    }

    /** Adds the figures of one side of a comparison, with the side's name before theirs. */
    void include(String side, OutcomeBuilder part) {
        part.figures.values().forEach(figure -> figure(side + ": " + figure.name(), figure.value(), figure.unit()));
        part.series.forEach((name, line) -> series.put(
                side + ": " + name, new TimeSeries(side + ": " + name, line.unit(), line.seconds(), line.values())));
        part.problems.forEach(problem -> problems.add(side + ": " + problem));
        status = Collections.max(List.of(status, part.status));
    }

    void atLeast(String measure, double value, String unit, String against, double baseline, double ratio) {
        checks.add(new TargetCheck(
                measure,
                value,
                unit,
                against,
                baseline,
                value / baseline,
                "at least " + NumberText.number(ratio),
                value >= baseline * ratio));
    }

    void atMost(String measure, double value, String unit, String against, double baseline, double ratio) {
        checks.add(new TargetCheck(
                measure,
                value,
                unit,
                against,
                baseline,
                value / baseline,
                "at most " + NumberText.number(ratio),
                value <= baseline * ratio));
    }

    /** Builds the outcome. A run that is invalid or not sustained meets no target. */
    SubtaskOutcome of(Subtask subtask) {
        List<TargetCheck> judged = checks.stream()
                .map(check -> new TargetCheck(
                        check.measure(),
                        check.value(),
                        check.unit(),
                        check.against(),
                        check.baseline(),
                        check.ratio(),
                        check.target() + (isValid() ? "" : " in a valid run"),
                        check.met() && isValid()))
                .toList();
        return new SubtaskOutcome(
                subtask.name(),
                subtask.task().name(),
                subtask.task().varies(),
                subtask.label(),
                subtask.describe(),
                subtask.shrunk(),
                status,
                List.copyOf(problems),
                List.copyOf(figures.values()),
                List.copyOf(series.values()),
                judged);
    }

    /** The median of one of the four quarters of some values, counted from 0. */
    static double quarter(List<Double> values, int which) {
        int from = Math.min(values.size() - 1, values.size() * which / 4);
        return median(values.subList(from, Math.max(from + 1, values.size() * (which + 1) / 4)));
    }

    static double median(List<Double> values) {
        return values.stream()
                .sorted()
                .skip((values.size() - 1) / 2)
                .findFirst()
                .orElseThrow();
    }
}
