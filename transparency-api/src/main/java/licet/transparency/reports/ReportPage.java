package licet.transparency.reports;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import licet.transparency.export.HtmlPage;

/** Writes a {@link PeriodReport} as one page to print. */
final class ReportPage {
    private static final String FEW = "Fewer than " + PeriodReport.FEWEST_PEOPLE + " people";

    private ReportPage() {}

    static void write(JsonNode report, ZoneId zone, OutputStream out) throws IOException {
        String controller = report.path("controller").asText();
        HtmlPage page = new HtmlPage(out, "Compliance report" + (controller.isEmpty() ? "" : " of " + controller));
        page.element(
                "p",
                HtmlPage.day(report.path("from").asLong(), zone) + " to "
                        + HtmlPage.day(report.path("to").asLong() - 1, zone));
        page.markup("<div class=\"columns\"><div>");
        page.element("h2", "Uses of personal data");
        page.table(
                List.of(),
                List.of(
                        row("Uses recorded", report.path("events")),
                        row("Violations", report.path("violations")),
                        row("People affected", report.path("subjectsAffected")),
                        row("Turned compliant later", report.path("turnedCompliant"))));
        page.markup("</div><div>");
        page.element("h2", "Cases and requests");
        page.table(
                List.of(),
                List.of(
                        row("Cases opened", report.at("/cases/opened")),
                        row("Cases closed", report.at("/cases/closed")),
                        row("Withdrawals", report.path("withdrawals")),
                        row("Erasures", report.path("erasures"))));
        page.markup("</div></div>");
        trend(page, report, zone);
        page.markup("<div class=\"columns\"><div>");
        transfers(page, "Transfers by recipient", report.at("/transfers/byRecipient"));
        page.markup("</div><div>");
        transfers(page, "Transfers by place", report.at("/transfers/byPlace"));
        page.markup("</div></div>");
        page.end(
                "A transfer is a use in which others got the data. A use turned compliant if it was a violation at first, and a consent or a policy that arrived later covers it. "
                        + "The figures are of what applications have reported, without the records that have since been erased. No count of fewer than five people is shown.");
    }

    private static void trend(HtmlPage page, JsonNode report, ZoneId zone) throws IOException {
        List<JsonNode> buckets = report.path("trend").valueStream().toList();
        long most = buckets.stream()
                .mapToLong(bucket -> bucket.path("events").asLong())
                .max()
                .orElse(0);
        page.element("h2", "Uses by " + report.path("interval").asText());
        if (most == 0) {
            page.element("p", "There is nothing to show.");
            return;
        }
        page.note(String.format(
                Locale.ENGLISH,
                "Violations are the red part at the foot of each bar. The highest bar is %,d uses.",
                most));
        page.markup(
                "<svg role=\"img\" aria-label=\"A bar chart. Its figures follow as a table.\" preserveAspectRatio=\"none\" viewBox=\"0 0 %d 100\">"
                        .formatted(10 * buckets.size()));
        for (int i = 0; i < buckets.size(); i++) {
            for (String count : List.of("events", "violations")) {
                double height = 100.0 * buckets.get(i).path(count).asLong() / most;
                page.markup(String.format(
                        Locale.ROOT,
                        "<rect class=\"%s\" x=\"%d\" y=\"%.2f\" width=\"8\" height=\"%.2f\"/>",
                        count,
                        10 * i + 1,
                        100 - height,
                        height));
            }
        }
        page.markup("</svg><div class=\"ends\">");
        page.note(start(buckets.get(0), zone));
        page.note(start(buckets.get(buckets.size() - 1), zone));
        page.markup("</div><details><summary>As a table</summary>");
        page.table(
                List.of("From", "Uses", "Violations"),
                buckets.stream()
                        .map(bucket -> List.of(
                                start(bucket, zone), count(bucket.path("events")), count(bucket.path("violations"))))
                        .toList());
        page.markup("</details>");
    }

    private static void transfers(HtmlPage page, String title, JsonNode rows) throws IOException {
        page.element("h2", title);
        if (rows.isEmpty()) {
            page.element("p", "None.");
        } else {
            page.table(
                    List.of(),
                    rows.valueStream()
                            .map(term -> row(term.path("label").asText(), term.path("events")))
                            .toList());
        }
    }

    private static String start(JsonNode bucket, ZoneId zone) {
        return HtmlPage.day(bucket.path("start").asLong(), zone);
    }

    private static List<String> row(String title, JsonNode count) {
        return List.of(title, count(count));
    }

    private static String count(JsonNode count) {
        return count.isNull() ? FEW : HtmlPage.number(count);
    }
}
