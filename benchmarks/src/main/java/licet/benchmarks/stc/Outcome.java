package licet.benchmarks.stc;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What a job found, as it stands in {@code results.json}.
 *
 * @param problems why it is invalid or not sustained
 */
record Outcome(
        String name,
        String task,
        String varies,
        String label,
        String load,
        boolean shrunk,
        Status status,
        List<String> problems,
        List<Figure> figures,
        List<Series> series,
        List<Check> checks) {
    /** From best to worst. */
    enum Status {
        VALID,
        NOT_SUSTAINED,
        INVALID;

        @JsonValue
        String words() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    record Figure(String name, double value, String unit) {}

    /** Values by the second since the measurement began. */
    record Series(String name, String unit, List<Double> seconds, List<Double> values) {}

    /** A figure against its target. {@code baseline} is what the ratio is to, and {@code against} names it. */
    record Check(
            String measure,
            double value,
            String unit,
            String against,
            double baseline,
            double ratio,
            String target,
            boolean met) {
        String describe() {
            return "%s: %s %s; %s %s; ratio %s; target %s: %s"
                    .formatted(
                            measure,
                            Words.number(value),
                            unit,
                            against,
                            Words.number(baseline),
                            Words.number(ratio),
                            target,
                            met ? "met" : "MISSED");
        }
    }

    Optional<Figure> figure(String name) {
        return figures.stream().filter(figure -> figure.name.equals(name)).findFirst();
    }

    Optional<Series> over(String name) {
        return series.stream().filter(one -> one.name.equals(name)).findFirst();
    }
}
