package licet.launcher.options;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads durations such as {@code 10s}, {@code 100us} and {@code 1m30s}. */
public final class Durations {
    private static final Map<String, Long> NANOS = Map.of(
            "ns",
            1L,
            "us",
            1_000L,
            "µs",
            1_000L,
            "ms",
            1_000_000L,
            "s",
            1_000_000_000L,
            "m",
            60_000_000_000L,
            "h",
            3_600_000_000_000L,
            "d",
            86_400_000_000_000L);
    private static final Pattern PART = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)(ns|us|µs|ms|s|m|h|d)");

    private Durations() {}

    public static Duration parse(String text) {
        if (text.isEmpty() || !PART.matcher(text).replaceAll("").isEmpty()) {
            throw new CommandLine.TypeConversionException(
                    "'" + text + "' is not a duration such as 500ms, 10s or 1m30s");
        }
        return PART.matcher(text)
                .results()
                .map(part -> new BigDecimal(part.group(1))
                        .multiply(BigDecimal.valueOf(requireNonNull(NANOS.get(part.group(2))))))
                .map(nanos -> Duration.ofNanos(
                        nanos.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue()))
                .reduce(Duration.ZERO, Duration::plus);
    }
}
