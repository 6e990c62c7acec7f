package licet.benchmarks.harness;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Formats numbers and durations for people to read. */
public final class NumberText {
    private NumberText() {}

    /** Shows about three significant digits, and never drops a digit before the decimal point. */
    public static String number(double value) {
        double size = Math.abs(value);
        return String.format(
                Locale.ROOT, size >= 100 || value == Math.rint(value) ? "%,.0f" : size >= 10 ? "%.1f" : "%.2f", value);
    }

    public static String number(long count) {
        return number((double) count);
    }

    /** Abbreviates a number, as in 100, 2.5K and 1B. */
    public static String brief(double value) {
        int thousands = value < 1_000 ? 0 : Math.min(3, (int) (Math.log10(value) / 3));
        return new BigDecimal(value / Math.pow(1_000, thousands))
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString()
                + List.of("", "K", "M", "B").get(thousands);
    }

    public static String time(Duration time) {
        return time.toSeconds() >= 120
                ? number(time.toSeconds() / 60.0) + " min"
                : number(time.toMillis() / 1e3) + " s";
    }
}
