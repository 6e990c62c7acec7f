package licet.benchmarks.report;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.benchmarks.report.SubtaskOutcome.Figure;
import org.jspecify.annotations.Nullable;

/** The plots of one task. A plot for which the task has no figures is left out, and so are invalid subtasks. */
final class TaskPlots {
    private final List<SubtaskOutcome> outcomes;
    private final @Nullable RunResults other;
    private final String task;
    private final Map<String, String> drawn = new LinkedHashMap<>();

    TaskPlots(String task, List<SubtaskOutcome> outcomes, @Nullable RunResults other) {
        this.task = task;
        this.outcomes = outcomes.stream()
                .filter(outcome -> outcome.status() != SubtaskOutcome.Validity.INVALID)
                .toList();
        this.other = other;
    }

    /** Returns the SVG of each plot, by the name of its file. */
    Map<String, String> draw() {
        if (outcomes.isEmpty()) {
            return drawn;
        }
        if (outcomes.get(0).checks().isEmpty()) {
            boolean streams = outcomes.get(0).figure("latency p50").isPresent();
            bySubtask(
                    "latency",
                    "latency (ms)",
                    streams,
                    "latency p50",
                    "latency p95",
                    "latency p99",
                    "from receipt p50");
            if (!streams) {
                bySubtask(
                        "throughput",
                        "throughput (events/s)",
                        true,
                        FigureNames.THROUGHPUT,
                        "throughput into the index");
            }
            bySubtask("searchable", "time until searchable (ms)", false, "searchable p50", "searchable p95");
            bySubtask(
                    "concurrent",
                    "concurrent queries (ms)",
                    false,
                    "concurrent p50",
                    "concurrent p95",
                    "concurrent p99");
            bySubtask("checks", "checks before use (ms)", false, "check p50", "check p95", "check p99");
            bySubtask("mixed", "p95 of each kind of request (ms)", false, "lookup p95", "analysis p95", "update p95");
            queries();
        }
        outcomes.forEach(this::baselines);
        overTime("median-over-time", "median latency over time (ms)", outcomes, "(.*: )?latency p50");
        overTime("p95-over-time", "p95 latency over time (ms)", outcomes, "(.*: )?latency p95");
        return drawn;
    }

    /** The plots of one subtask's processes. */
    static Collection<String> resources(SubtaskOutcome outcome) {
        TaskPlots plots = new TaskPlots(outcome.name(), List.of(outcome), null);
        plots.overTime("cpu", "CPU (% of a core)", List.of(outcome), "(.*: )?CPU of .*");
        plots.overTime("memory", "memory (MB)", List.of(outcome), "(.*: )?memory of .*");
        plots.overTime("backlog", "backlog (s)", List.of(outcome), "(.*: )?backlog.*");
        plots.overTime("verdicts", "verdicts so far", List.of(outcome), "(.*: )?verdicts");
        return plots.drawn.values();
    }

    private void bySubtask(String file, String title, boolean published, String... figures) {
        if (outcomes.get(0).figure(figures[0]).isEmpty()) {
            return;
        }
        if (outcomes.size() == 1) {
            alone(file, title, published, figures);
            return;
        }
        SvgPlot plot = new SvgPlot(
                task + ": " + title + (outcomes.stream().anyMatch(SubtaskOutcome::shrunk) ? ", shrunk" : ""),
                outcomes.get(0).varies(),
                outcomes.stream().map(SubtaskOutcome::label).toList());
        for (String figure : figures) {
            plot.line(figure, i -> value(outcomes.get(i), figure), false);
        }
        if (published) {
            plot.line(
                    PublishedResults.NAME,
                    i -> PublishedResults.of(outcomes.get(i).name()).map(PublishedResults.PublishedFigure::value),
                    true);
        }
        RunResults compared = other;
        if (compared != null) {
            plot.line(
                    figures[0] + ", other run",
                    i -> compared.outcome(outcomes.get(i).name()).flatMap(outcome -> value(outcome, figures[0])),
                    true);
        }
        keep(file, plot);
    }

    /** Draws bars, because a single subtask gives a line no points to join. */
    private void alone(String file, String title, boolean published, String... figures) {
        SubtaskOutcome outcome = outcomes.get(0);
        Map<String, Double> bars = new LinkedHashMap<>();
        Arrays.stream(figures).forEach(figure -> value(outcome, figure).ifPresent(value -> bars.put(figure, value)));
        int own = bars.size();
        Optional.ofNullable(other)
                .flatMap(run -> run.outcome(outcome.name()))
                .flatMap(before -> value(before, figures[0]))
                .ifPresent(value -> bars.put(figures[0] + ", other run", value));
        PublishedResults.of(outcome.name())
                .filter(any -> published)
                .map(PublishedResults.PublishedFigure::value)
                .ifPresent(value -> bars.put(PublishedResults.NAME, value));
        List<Double> values = List.copyOf(bars.values());
        SvgPlot plot = new SvgPlot(
                outcome.name() + ": " + title + (outcome.shrunk() ? ", shrunk" : ""), "", List.copyOf(bars.keySet()));
        plot.line("", i -> Optional.of(values.get(i)), false);
        drawn.put(task + "-" + file, plot.bars(own));
    }

    private void queries() {
        List<String> names = IntStream.rangeClosed(1, FigureNames.QUERIES)
                .mapToObj(number -> "Q" + number)
                .toList();
        SvgPlot plot = new SvgPlot(
                task + ": mean query time (ms), by " + outcomes.get(0).varies(),
                "Q1 to Q7 for one subject, Q8 to Q14 for the controller",
                names);
        outcomes.forEach(outcome -> plot.line(outcome.label(), i -> value(outcome, names.get(i) + " mean"), false));
        keep("queries", plot);
    }

    private void baselines(SubtaskOutcome outcome) {
        Map<String, List<SubtaskOutcome.TargetCheck>> byMeasure = outcome.checks().stream()
                .collect(Collectors.groupingBy(
                        SubtaskOutcome.TargetCheck::measure, LinkedHashMap::new, Collectors.toList()));
        byMeasure.forEach((measure, checks) -> {
            SvgPlot plot = new SvgPlot(
                    "%s: %s (%s)%s"
                            .formatted(
                                    outcome.label(), measure, checks.get(0).unit(), outcome.shrunk() ? ", shrunk" : ""),
                    "",
                    Stream.concat(Stream.of("Licet"), checks.stream().map(SubtaskOutcome.TargetCheck::against))
                            .toList());
            plot.line(
                    "",
                    i -> Optional.of(
                            i == 0 ? checks.get(0).value() : checks.get(i - 1).baseline()),
                    false);
            drawn.put(outcome.name() + "-" + measure, plot.bars(1));
        });
    }

    private void overTime(String file, String title, List<SubtaskOutcome> shown, String names) {
        SvgPlot plot = new SvgPlot(task + ": " + title, "seconds", List.of());
        for (SubtaskOutcome outcome : shown) {
            outcome.series().stream()
                    .filter(series -> series.name().matches(names))
                    .forEach(series -> {
                        String own = series.name().replaceFirst("(: )?latency p\\d+|(CPU|memory) of ", "");
                        plot.line(
                                shown.size() > 1 || own.isEmpty() ? (outcome.label() + " " + own).strip() : own,
                                series.seconds(),
                                series.values(),
                                false);
                    });
        }
        keep(file, plot);
    }

    private void keep(String file, SvgPlot plot) {
        if (!plot.isEmpty()) {
            drawn.put(task + "-" + file, plot.lines());
        }
    }

    private static Optional<Double> value(SubtaskOutcome outcome, String figure) {
        return outcome.status() == SubtaskOutcome.Validity.INVALID
                ? Optional.empty()
                : outcome.figure(figure).map(Figure::value);
    }
}
