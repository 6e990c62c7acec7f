package licet.benchmarks.report;

import static org.apache.commons.text.StringEscapeUtils.escapeXml10;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.benchmarks.harness.NumberText;

/** A plot in SVG that needs no style sheet, font or script. Its scale turns logarithmic if the values span two powers of ten. */
final class SvgPlot {
    private static final int WIDTH = 560;
    private static final int LEFT = 62;
    private static final int RIGHT = WIDTH - 20;
    private static final int TOP = 40;
    private static final int BOTTOM = 240;

    /** This is Okabe and Ito's palette, whose colours people with any kind of colour vision can tell apart. */
    private static final List<String> COLOURS =
            List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000");

    /** A line is {@code foreign} if it comes from another run or machine, and is then drawn dashed. */
    private record PlotLine(String name, List<Double> x, List<Double> y, boolean foreign) {}

    private final String title;
    private final String across;
    private final List<String> categories;
    private final List<PlotLine> lines = new ArrayList<>();
    private final StringBuilder svg = new StringBuilder();
    private boolean logarithmic;
    private double low;
    private double high;
    private double widest;

    /** Starts an empty plot. If there are categories, a point's x is an index into them. */
    SvgPlot(String title, String across, List<String> categories) {
        this.title = title;
        this.across = across;
        this.categories = categories;
    }

    void line(String name, List<Double> x, List<Double> y, boolean foreign) {
        if (!x.isEmpty()) {
            lines.add(new PlotLine(name, x, y, foreign));
        }
    }

    /** A line through those categories that have a value. */
    void line(String name, IntFunction<Optional<Double>> values, boolean foreign) {
        List<Integer> places = IntStream.range(0, categories.size())
                .filter(place -> values.apply(place).isPresent())
                .boxed()
                .toList();
        line(
                name,
                places.stream().map(Integer::doubleValue).toList(),
                places.stream().map(place -> values.apply(place).orElseThrow()).toList(),
                foreign);
    }

    boolean isEmpty() {
        return lines.stream().allMatch(PlotLine::foreign);
    }

    String lines() {
        List<Double> ticks = scale();
        svg.setLength(0);
        axes(ticks);
        int x = LEFT;
        int y = BOTTOM + 58;
        for (int i = 0; i < lines.size(); i++) {
            PlotLine line = lines.get(i);
            String colour = COLOURS.get(i % COLOURS.size());
            String stroke = "fill='none' stroke='" + colour + "' stroke-width='1.8'"
                    + (line.foreign ? " stroke-dasharray='5 4'" : "");
            StringBuilder points = new StringBuilder();
            for (int j = 0; j < line.x.size(); j++) {
                points.append(String.format(Locale.ROOT, "%.1f,%.1f ", x(line.x.get(j)), y(line.y.get(j))));
                if (!categories.isEmpty() || line.x.size() == 1) {
                    add(
                            "<circle cx='%.1f' cy='%.1f' r='3' stroke='%s' stroke-width='1.5' fill='%s'><title>%s</title></circle>",
                            x(line.x.get(j)),
                            y(line.y.get(j)),
                            colour,
                            line.foreign ? "#fff" : colour,
                            escapeXml10(line.name + ": " + NumberText.number(line.y.get(j))));
                }
            }
            add("<polyline points='%s' %s/>", points, stroke);
            int width = 40 + line.name.length() * 7;
            if (x + width > WIDTH && x > LEFT) {
                x = LEFT;
                y += 18;
            }
            add("<path d='M%d %dh20' %s/>", x, y - 4, stroke);
            text(x + 25, y, "start", line.name);
            x += width;
        }
        return document(y + 12);
    }

    /**
     * Draws the first line as one bar for each category, on a linear scale. The first {@code own} bars are Licet's, and
     * the others are grey.
     */
    String bars(int own) {
        PlotLine line = lines.get(0);
        double most = Math.max(1e-9, Collections.max(line.y));
        svg.setLength(0);
        for (int i = 0; i < line.y.size(); i++) {
            double length = Math.max(1, line.y.get(i) / most * (WIDTH - 270));
            int y = TOP + 30 * i;
            text(182, y + 15, "end", categories.get(line.x.get(i).intValue()));
            add(
                    "<rect x='190' y='%d' width='%.1f' height='22' fill='%s'/>",
                    y, length, i < own ? COLOURS.get(0) : "#999");
            text(196 + length, y + 15, "start", NumberText.number(line.y.get(i)));
        }
        return document(TOP + 30 * line.y.size() + 6);
    }

    /** Sets the ranges of the axes, and returns the values at which the y axis has ticks. */
    private List<Double> scale() {
        List<Double> all = lines.stream().flatMap(line -> line.y.stream()).toList();
        double most = Math.max(1e-3, Collections.max(all));
        double least = Collections.min(all);
        widest = Math.max(1, lines.stream().flatMap(line -> line.x.stream()).reduce(0.0, Math::max));
        logarithmic = least > 0 && most / least >= 100;
        if (logarithmic) {
            low = Math.floor(Math.log10(least));
            high = Math.ceil(Math.log10(most));
            return IntStream.rangeClosed((int) low, (int) high)
                    .mapToObj(power -> Math.pow(10, power))
                    .toList();
        }
        double step = step(most);
        high = Math.ceil(most / step) * step;
        return IntStream.rangeClosed(0, (int) Math.ceil(most / step))
                .mapToObj(i -> i * step)
                .toList();
    }

    private static double step(double most) {
        double power = Math.pow(10, Math.floor(Math.log10(most / 5)));
        return Stream.of(1, 2, 5, 10)
                .map(factor -> factor * power)
                .filter(step -> most / step <= 6)
                .findFirst()
                .orElseThrow();
    }

    private void axes(List<Double> ticks) {
        for (double tick : ticks) {
            add("<path d='M%d %.1fH%d' stroke='#ddd'/>", LEFT, y(tick), RIGHT);
            text(LEFT - 8, y(tick) + 4, "end", NumberText.brief(tick));
        }
        for (int i = 0; i < categories.size(); i++) {
            text(x(i), BOTTOM + 18, "middle", categories.get(i));
        }
        for (int i = 0; categories.isEmpty() && i * step(widest) <= widest; i++) {
            text(x(i * step(widest)), BOTTOM + 18, "middle", NumberText.brief(i * step(widest)));
        }
        text((LEFT + RIGHT) / 2.0, BOTTOM + 36, "middle", across);
    }

    private double x(double value) {
        return LEFT + (RIGHT - LEFT) * (categories.isEmpty() ? value / widest : (value + 0.5) / categories.size());
    }

    private double y(double value) {
        return BOTTOM - (BOTTOM - TOP) * ((logarithmic ? Math.log10(value) : value) - low) / (high - low);
    }

    private void text(double x, double y, String anchor, String words) {
        add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, escapeXml10(words));
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not among the project's libraries.
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }

    private String document(int height) {
        String heading = escapeXml10(title + (logarithmic ? ", log scale" : ""));
        return ("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %1$s %2$s' width='%1$s' height='%2$s' role='img' aria-label='%3$s'"
                        + " font-family='system-ui, sans-serif' font-size='12' fill='#222'><rect width='100%%' height='100%%' fill='#fff'/>"
                        + "<text x='12' y='20' font-size='13' font-weight='600'>%3$s</text>%4$s</svg>")
                .formatted(WIDTH, height, heading, svg);
    }
}
