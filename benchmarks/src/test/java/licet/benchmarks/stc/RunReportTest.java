package licet.benchmarks.stc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import licet.benchmarks.report.HtmlReport;
import licet.benchmarks.report.RunResults;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunReportTest {
    private static final BenchSettings SETTINGS = SubtaskCatalogueTest.settings(1, false, false);

    @TempDir
    Path folder;

    @Test
    void report_comparesTwoRuns_besideThePublishedFigures() throws Exception {
        new HtmlReport(run(4, new OutcomeBuilder()), run(8, new OutcomeBuilder())).write(folder);

        assertThat(folder.resolve(HtmlReport.FILE))
                .content()
                .contains("median 19–24 ms", "other hardware", "<svg", ">0.50<")
                .doesNotContain("<script", "src=", "<link");
        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(folder.resolve("plots/C-T1-latency.svg").toFile())
                        .getElementsByTagName("polyline")
                        .getLength())
                .isEqualTo(3);
    }

    @Test
    void run_thatIsInvalid_saysSo_meetsNoTarget_andIsNotPlotted() throws IOException {
        OutcomeBuilder findings = new OutcomeBuilder();
        findings.atLeast("throughput", 9, "events/s", "pass-through", 10, 0.6);
        findings.invalid("<b>wrong</b>");

        new HtmlReport(run(4, findings), null).write(folder);

        assertThat(folder.resolve(HtmlReport.FILE))
                .content()
                .contains("C-T1-1 is invalid: &lt;b&gt;wrong", ">missed<", "at least 0.60 in a valid run")
                .doesNotContain("<svg");
    }

    @Test
    void results_areReadBack_unlessOfALaterFormat() throws IOException {
        RunResults run = run(4, new OutcomeBuilder());
        Files.writeString(folder.resolve(RunResults.FILE), run.json());

        assertThat(RunResults.read(folder)).isEqualTo(run);

        Files.writeString(folder.resolve(RunResults.FILE), "{\"format\": 2}");
        assertThatThrownBy(() -> RunResults.read(folder)).hasMessageContaining("later version");
    }

    @Test
    void csv_keepsOptionsAsText() {
        assertThat(run(4, new OutcomeBuilder()).csv().lines())
                .contains("settings,,JVM options,'-Xmx1g,", "C-T1-1,valid,latency p50,4.000,ms");
    }

    private static RunResults run(double median, OutcomeBuilder findings) {
        findings.figure("latency p50", median, "ms");
        findings.point("latency p50", "ms", 1, median);
        return new RunResults(
                RunResults.FORMAT,
                "2026-01-01T00:00:00Z",
                Map.of("processor", "any", "cores", "2"),
                SETTINGS.describe(),
                List.of(),
                SubtaskCatalogueTest.select(SETTINGS, "C-T1").stream()
                        .map(findings::of)
                        .toList());
    }
}
