package licet.transparency.reports;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.consentlog.Erasures;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import licet.transparency.applications.Descriptions;
import licet.transparency.cases.Cases;
import licet.transparency.export.HtmlPage;
import licet.transparency.query.Choices;
import licet.transparency.query.TimeSpan;
import licet.transparency.requests.RequestDesk;
import licet.transparency.store.People;

/** {@code GET /v1/report}. */
public record ReportRoute(
        People people,
        Vocabulary vocabulary,
        Erasures erasures,
        Cases cases,
        RequestDesk requests,
        Descriptions descriptions,
        Clock clock) {
    public void addTo(Routes routes) {
        routes.add("getReport", this::report);
    }

    private void report(Call call) throws IOException {
        boolean html = Choices.one(call, "format", List.of("json", "html"))
                .orElse("json")
                .equals("html");
        TimeSpan period = TimeSpan.of(call, Duration.ofDays(30), clock);
        ZoneId zone = call.zone().orElse(ZoneOffset.UTC);

        Report report = new PeriodReport(people, vocabulary, period, zone)
                .count(
                        cases.closedBetween(period.from(), period.to()),
                        erasures.countBetween(period.from(), period.to()),
                        requests.count(period.from(), period.to(), Report.FEWEST_PEOPLE),
                        descriptions.controller().path("name").asText());
        if (html) {
            HtmlPage.send(call, "report.html", out -> ReportPage.write(report, zone, out));
        } else {
            call.reply(report);
        }
    }
}
