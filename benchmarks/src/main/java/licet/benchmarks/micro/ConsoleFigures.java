package licet.benchmarks.micro;

import java.util.Locale;

/** Prints the measured figures in aligned columns. */
final class ConsoleFigures {
    private ConsoleFigures() {}

    static void print(String measure, double value, String unit) {
        System.out.printf(
                Locale.ROOT, value >= 1_000 ? "%-58s %,12.0f %s%n" : "%-58s %,12.2f %s%n", measure, value, unit);
    }
}
