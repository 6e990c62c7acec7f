package licet.benchmarks.report;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import licet.benchmarks.harness.NumberText;

/**
 * The result of one subtask, in the form in which {@code results.json} holds it.
 *
 * @param problems why it is invalid or not sustained
 */
public record SubtaskOutcome(
        String name,
        String task,
        String varies,
        String label,
        String load,
        boolean shrunk,
        Validity status,
        List<String> problems,
        List<Figure> figures,
        List<TimeSeries> series,
        List<TargetCheck> checks) {
    /** The constants are ordered from best to worst, so that the worst of several is their maximum. */
    public enum Validity {
        VALID,
        NOT_SUSTAINED,
        INVALID;

        @JsonValue
        public String words() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    public record Figure(String name, double value, String unit) {}

    /** Values over time. The times are in seconds since the measurement began. */
    public record TimeSeries(String name, String unit, List<Double> seconds, List<Double> values) {}

    /**
     * Compares a figure with its target. The ratio is {@code value / baseline}, and {@code against} names the baseline.
     */
    public record TargetCheck(
            String measure,
            double value,
            String unit,
            String against,
            double baseline,
            double ratio,
            String target,
            boolean met) {
        public String describe() {
            return "%s: %s %s; %s %s; ratio %s; target %s: %s"
                    .formatted(
                            measure,
                            NumberText.number(value),
                            unit,
                            against,
                            NumberText.number(baseline),
                            NumberText.number(ratio),
                            target,
                            met ? "met" : "MISSED");
        }
    }

    public Optional<Figure> figure(String name) {
        return figures.stream().filter(figure -> figure.name.equals(name)).findFirst();
    }
}
