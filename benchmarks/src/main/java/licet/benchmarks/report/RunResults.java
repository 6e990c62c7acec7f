package licet.benchmarks.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import org.apache.commons.text.StringEscapeUtils;

/**
 * The results of a whole run, in the form in which {@code results.json} holds them.
 *
 * @param notes what a reader must know before comparing it with another
 */
public record RunResults(
        int format,
        String started,
        Map<String, String> machine,
        Map<String, String> settings,
        List<String> notes,
        List<SubtaskOutcome> outcomes) {
    public static final int FORMAT = 1;
    public static final String FILE = "results.json";

    /**
     * Reads a report's folder, or the file in it.
     *
     * @throws Refusal if that holds no results in this format
     */
    public static RunResults read(Path place) throws IOException {
        Path file = Files.isDirectory(place) ? place.resolve(FILE) : place;
        byte[] bytes = Files.readAllBytes(file);
        try {
            JsonNode tree = Json.MAPPER.readTree(bytes);
            int format = tree.path("format").asInt();
            if (format != FORMAT) {
                throw new Refusal(file
                        + (format > FORMAT
                                ? " was written by a later version of Licet"
                                : " holds no results of licet bench"));
            }
            return Json.MAPPER
                    .readerFor(RunResults.class)
                    .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
                    .readValue(tree);
        } catch (JsonProcessingException e) {
            throw new Refusal(file + " is damaged", e.getOriginalMessage());
        }
    }

    Optional<SubtaskOutcome> outcome(String name) {
        return outcomes.stream().filter(outcome -> outcome.name().equals(name)).findFirst();
    }

    public String json() throws IOException {
        return Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(this) + "\n";
    }

    /** Returns {@code results.csv}, which has a row for each setting, fact about the machine and figure. */
    public String csv() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("subtask", "status", "measure", "value", "unit"));
        machine.forEach((name, value) -> rows.add(List.of("machine", "", name, value, "")));
        settings.forEach((name, value) -> rows.add(List.of("settings", "", name, value, "")));
        for (SubtaskOutcome outcome : outcomes) {
            String status = outcome.status().words();
            rows.add(List.of(outcome.name(), status, "load", outcome.load(), ""));
            outcome.figures()
                    .forEach(figure -> rows.add(List.of(
                            outcome.name(),
                            status,
                            figure.name(),
                            String.format(Locale.ROOT, "%.3f", figure.value()),
                            figure.unit())));
            outcome.checks()
                    .forEach(check -> rows.add(List.of(
                            outcome.name(),
                            status,
                            check.measure() + " to " + check.against() + ", " + check.target()
                                    + (check.met() ? ": met" : ": missed"),
                            String.format(Locale.ROOT, "%.3f", check.ratio()),
                            "ratio")));
        }
        return rows.stream()
                .map(row -> row.stream().map(RunResults::cell).collect(Collectors.joining(",", "", "\r\n")))
                .collect(Collectors.joining());
    }

    /** Escapes a cell, and marks it as text where a spreadsheet would take it for a formula, as it would -Xmx1g. */
    private static String cell(String text) {
        return StringEscapeUtils.escapeCsv(
                text.matches("(?s)[=+@\\t\\r-].*") && !text.matches("-[\\d.]+") ? "'" + text : text);
    }
}
