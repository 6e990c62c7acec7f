package licet.benchmarks.report;

import static org.apache.commons.text.StringEscapeUtils.escapeXml10;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import licet.benchmarks.harness.NumberText;
import licet.benchmarks.report.SubtaskOutcome.Figure;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Writes a run's report: one self-contained HTML page, and a copy of each plot as an SVG file. */
public final class HtmlReport {
    public static final String FILE = "report.html";

    /** The main figures. A task's table and a subtask's line of output show those of them that were measured. */
    public static final List<String> HEADLINE = List.of(
            FigureNames.THROUGHPUT,
            "throughput into the index",
            "latency p50",
            "latency p95",
            "latency p99",
            "from receipt p50",
            "searchable p95",
            "query mean",
            "check p50",
            "check p99",
            "share of the pass-through",
            "concurrent p95",
            "update p95",
            "lookup p95",
            "analysis p95",
            FigureNames.DISK);

    private static final String HEAD = """
        <!doctype html>
        <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
        <title>STC-bench on Licet</title><style>
        body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 1180px; margin: 2rem auto; padding: 0 1rem }
        h2 { margin-top: 2.2rem; border-bottom: 1px solid #ccc }
        .scroll { overflow-x: auto }
        table { border-collapse: collapse; margin: .6rem 0; font-variant-numeric: tabular-nums }
        th, td { padding: .25rem .55rem; text-align: left; border-bottom: 1px solid #e4e4e4; vertical-align: bottom }
        td:first-child, td.number, td.bad { white-space: nowrap }
        .number { text-align: right }
        .bad { color: #b3261e; font-weight: 600 }
        .good { color: #146c2e; font-weight: 600 }
        .note { background: #fff6dd; padding: .5rem .8rem; border-left: 4px solid #e69f00 }
        svg { max-width: 100%; height: auto; vertical-align: top; margin: .4rem .8rem .4rem 0 }
        summary { cursor: pointer }
        nav a { margin-right: .8rem; white-space: nowrap }
        </style></head><body><h1>STC-bench on Licet</h1>
        """;

    private final RunResults run;
    private final @Nullable RunResults other;
    private final StringBuilder page = new StringBuilder(HEAD);
    private final Map<String, String> plots = new LinkedHashMap<>();

    /** {@code other} is a run to compare with. */
    public HtmlReport(RunResults run, @Nullable RunResults other) {
        this.run = run;
        this.other = other;
        Map<String, List<SubtaskOutcome>> tasks = run.outcomes().stream()
                .collect(Collectors.groupingBy(SubtaskOutcome::task, LinkedHashMap::new, Collectors.toList()));
        page.append("<p>")
                .append(escapeXml10("Started " + run.started() + " on "
                        + run.machine().get("processor") + ", " + run.machine().get("cores") + " cores."))
                .append("</p><nav>");
        tasks.keySet().forEach(task -> page.append("<a href=\"#%1$s\">%1$s</a> ".formatted(escapeXml10(task))));
        page.append("</nav>");
        run.notes().forEach(note -> paragraph("note", note));
        targets();
        comparison();
        tasks.forEach(this::task);
        setUp();
        page.append("</body></html>\n");
    }

    public void write(Path folder) throws IOException {
        Files.writeString(folder.resolve(FILE), page);
        Path files = Files.createDirectories(folder.resolve("plots"));
        for (Map.Entry<String, String> plot : plots.entrySet()) {
            Files.writeString(
                    files.resolve(plot.getKey().replaceAll("[^\\w-]+", "-") + ".svg"), plot.getValue() + "\n");
        }
    }

    private void targets() {
        List<List<String>> rows = new ArrayList<>();
        run.outcomes()
                .forEach(outcome -> outcome.checks()
                        .forEach(check -> rows.add(List.of(
                                outcome.name(),
                                outcome.label() + (outcome.shrunk() ? ", shrunk" : ""),
                                check.measure() + " (" + check.unit() + ")",
                                NumberText.number(check.value()),
                                check.against(),
                                NumberText.number(check.baseline()),
                                NumberText.number(check.ratio()),
                                check.target(),
                                check.met() ? "met" : "missed"))));
        if (!rows.isEmpty()) {
            page.append("<h2>Baselines and targets</h2>");
            table(
                    List.of("Name", "Load", "Measure", "Licet", "Baseline", "Its figure", "Ratio", "Target", "Result"),
                    rows);
        }
    }

    private void comparison() {
        if (other == null) {
            return;
        }
        page.append("<h2>Comparison</h2>");
        paragraph("", "The other run was started " + other.started() + ".");
        List<List<String>> rows = new ArrayList<>();
        for (SubtaskOutcome outcome : run.outcomes()) {
            SubtaskOutcome before = other.outcome(outcome.name()).orElse(null);
            if (before == null) {
                continue;
            }
            if (!before.load().equals(outcome.load())) {
                paragraph("note", "The other run's " + outcome.name() + " had another load: " + before.load());
            }
            rows.add(List.of(
                    outcome.name(),
                    "status",
                    outcome.status().words(),
                    before.status().words(),
                    ""));
            outcome.figures().stream()
                    .filter(figure -> HEADLINE.contains(figure.name().replaceFirst(".*: ", "")))
                    .forEach(figure -> before.figure(figure.name())
                            .ifPresent(old -> rows.add(List.of(
                                    outcome.name(),
                                    heading(figure),
                                    NumberText.number(figure.value()),
                                    NumberText.number(old.value()),
                                    old.value() == 0 ? "" : NumberText.number(figure.value() / old.value())))));
        }
        if (rows.isEmpty()) {
            paragraph("note", "The two runs have no subtask in common.");
        } else {
            table(List.of("Subtask", "Measure", "This run", "Other run", "Ratio"), rows);
        }
    }

    private void task(String name, List<SubtaskOutcome> outcomes) {
        page.append("<h2 id=\"%1$s\">%1$s</h2>".formatted(escapeXml10(name)));
        List<Figure> columns = HEADLINE.stream()
                .flatMap(figure -> outcomes.stream()
                        .flatMap(outcome -> outcome.figure(figure).stream())
                        .limit(1))
                .toList();
        boolean published = outcomes.stream()
                .anyMatch(outcome -> PublishedResults.of(outcome.name()).isPresent());
        List<String> head = new ArrayList<>(List.of("Subtask", outcomes.get(0).varies(), "Status"));
        columns.forEach(figure -> head.add(heading(figure)));
        head.addAll(published ? List.of(PublishedResults.NAME) : List.of());
        table(
                head,
                outcomes.stream()
                        .map(outcome -> {
                            List<String> row = new ArrayList<>(List.of(
                                    outcome.name(),
                                    outcome.label(),
                                    outcome.status().words()));
                            columns.forEach(column -> row.add(outcome.figure(column.name())
                                    .map(figure -> NumberText.number(figure.value()))
                                    .orElse("")));
                            row.addAll(
                                    published
                                            ? List.of(PublishedResults.of(outcome.name())
                                                    .map(PublishedResults.PublishedFigure::words)
                                                    .orElse(""))
                                            : List.of());
                            return row;
                        })
                        .toList());
        outcomes.forEach(outcome -> outcome.problems()
                .forEach(problem -> paragraph(
                        "bad", outcome.name() + " is " + outcome.status().words() + ": " + problem)));
        Map<String, String> drawn = new TaskPlots(name, outcomes, other).draw();
        plots.putAll(drawn);
        drawn.values().forEach(page::append);
        for (SubtaskOutcome outcome : outcomes) {
            page.append("<details><summary>")
                    .append(escapeXml10(outcome.name() + ": " + outcome.load()))
                    .append("</summary>");
            TaskPlots.resources(outcome).forEach(page::append);
            table(
                    List.of("Measure", "Figure"),
                    outcome.figures().stream()
                            .map(figure -> List.of(heading(figure), NumberText.number(figure.value())))
                            .toList());
            page.append("</details>");
        }
    }

    private void setUp() {
        page.append("<h2>Machine and settings</h2>");
        List<List<String>> rows = new ArrayList<>();
        for (Function<RunResults, Map<String, String>> part :
                List.<Function<RunResults, Map<String, String>>>of(RunResults::machine, RunResults::settings)) {
            part.apply(run)
                    .forEach((key, value) -> rows.add(
                            other == null
                                    ? List.of(key, value)
                                    : List.of(key, value, part.apply(other).getOrDefault(key, ""))));
        }
        table(other == null ? List.of("Item", "This run") : List.of("Item", "This run", "Other run"), rows);
        paragraph(
                "",
                "Latency runs from the time at which an event was to be sent until its result has been read from the compliance topic. "
                        + "From receipt, it runs between the broker's stamps on the two, in whole milliseconds. Warm-up is in no figure. Every verdict was checked.");
        paragraph("", PublishedResults.SOURCE);
    }

    private static String heading(Figure figure) {
        return figure.name() + (figure.unit().isEmpty() ? "" : " (" + figure.unit() + ")");
    }

    private void paragraph(String style, String text) {
        page.append("<p class=\"")
                .append(style)
                .append("\">")
                .append(escapeXml10(text))
                .append("</p>");
    }

    private void table(List<String> head, List<? extends List<String>> rows) {
        List<String> alignments = IntStream.range(0, head.size())
                .mapToObj(
                        column -> rows.stream().allMatch(row -> row.get(column).matches("[\\d,.]*")) ? "number" : "")
                .toList();
        page.append("<div class=\"scroll\"><table><tr>");
        for (int column = 0; column < head.size(); column++) {
            page.append("<th scope=\"col\" class=\"%s\">%s</th>"
                    .formatted(alignments.get(column), escapeXml10(StringUtils.capitalize(head.get(column)))));
        }
        for (List<String> row : rows) {
            page.append("</tr>\n<tr>");
            for (int column = 0; column < head.size(); column++) {
                String cell = row.get(column);
                String style = cell.matches("met|valid")
                        ? "good"
                        : cell.matches("missed|invalid|not sustained") ? "bad" : alignments.get(column);
                page.append("<td class=\"%s\">%s</td>".formatted(style, escapeXml10(cell)));
            }
        }
        page.append("</tr></table></div>\n");
    }
}
