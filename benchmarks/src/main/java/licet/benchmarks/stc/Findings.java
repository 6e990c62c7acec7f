package licet.benchmarks.stc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import licet.benchmarks.stc.Outcome.Check;
import licet.benchmarks.stc.Outcome.Figure;
import licet.benchmarks.stc.Outcome.Series;
import licet.benchmarks.stc.Outcome.Status;
import org.HdrHistogram.Histogram;

/** Collects a job's outcome. For one thread. */
final class Findings {
    private final Map<String, Figure> figures = new LinkedHashMap<>();
    private final Map<String, Series> series = new LinkedHashMap<>();
    private final List<Check> checks = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();
    private Status status = Status.VALID;

    void figure(String name, double value, String unit) {
        figures.put(name, new Figure(name, value, unit));
    }

    /** A figure that the measurement has to have found. */
    double get(String name) throws IOException {
        Figure figure = figures.get(name);
        if (figure == null) {
            throw new IOException("the run was too short to measure " + name);
        }
        return figure.value();
    }

    /** The mean and percentiles of times in microseconds, if there are any. */
    void times(String name, Histogram micros) {
        if (micros.getTotalCount() > 0) {
            figure(name + " mean", micros.getMean() / 1e3, "ms");
            for (int percent : List.of(50, 75, 95, 99)) {
                figure(name + " p" + percent, micros.getValueAtPercentile(percent) / 1e3, "ms");
            }
        }
    }

    void point(String name, String unit, double second, double value) {
        Series line = series.computeIfAbsent(name, any -> new Series(name, unit, new ArrayList<>(), new ArrayList<>()));
        line.seconds().add(Math.round(second * 10) / 10.0);
        line.values().add(Math.round(value * 1e3) / 1e3);
    }

    List<Double> values(String name) {
        Series line = series.get(name);
        return line == null ? List.of() : line.values();
    }

    void notSustained(String why) {
        problems.add(why);
        status = status == Status.VALID ? Status.NOT_SUSTAINED : status;
    }

    void invalid(String why) {
        problems.add(why);
        status = Status.INVALID;
    }

    boolean isSound() {
        return status == Status.VALID;
    }

    /** Takes in one of a job's several measurements. */
    void include(String side, Findings part) {
        part.figures.values().forEach(figure -> figure(side + ": " + figure.name(), figure.value(), figure.unit()));
        part.series.forEach((name, line) -> series.put(
                side + ": " + name, new Series(side + ": " + name, line.unit(), line.seconds(), line.values())));
        part.problems.forEach(problem -> problems.add(side + ": " + problem));
        status = Collections.max(List.of(status, part.status));
    }

    void atLeast(String measure, double value, String unit, String against, double baseline, double ratio) {
        checks.add(new Check(
                measure,
                value,
                unit,
                against,
                baseline,
                value / baseline,
                "at least " + Words.number(ratio),
                value >= baseline * ratio));
    }

    void atMost(String measure, double value, String unit, String against, double baseline, double ratio) {
        checks.add(new Check(
                measure,
                value,
                unit,
                against,
                baseline,
                value / baseline,
                "at most " + Words.number(ratio),
                value <= baseline * ratio));
    }

    /** A run that is invalid or not sustained meets no target. */
    Outcome of(Job job) {
        List<Check> judged = checks.stream()
                .map(check -> new Check(
                        check.measure(),
                        check.value(),
                        check.unit(),
                        check.against(),
                        check.baseline(),
                        check.ratio(),
                        check.target() + (isSound() ? "" : " in a valid run"),
                        check.met() && isSound()))
                .toList();
        return new Outcome(
                job.name(),
                job.task().name(),
                job.task().varies(),
                job.label(),
                job.describe(),
                job.shrunk(),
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
