package licet.benchmarks.stc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final Settings SETTINGS = CatalogueTest.settings(1, false, false);

    @TempDir
    Path folder;

    @Test
    void report_comparesTwoRuns_besideThePublishedFigures() throws Exception {
        new Report(run(4, new Findings()), run(8, new Findings())).write(folder);

        assertThat(folder.resolve(Report.FILE))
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
        Findings findings = new Findings();
        findings.atLeast("throughput", 9, "events/s", "pass-through", 10, 0.6);
        findings.invalid("<b>wrong</b>");

        new Report(run(4, findings), null).write(folder);

        assertThat(folder.resolve(Report.FILE))
                .content()
                .contains("C-T1-1 is invalid: &lt;b&gt;wrong", ">missed<", "at least 0.60 in a valid run")
                .doesNotContain("<svg");
    }

    @Test
    void results_areReadBack_unlessOfALaterFormat() throws IOException {
        Run run = run(4, new Findings());
        Files.writeString(folder.resolve(Run.FILE), run.json());

        assertThat(Run.read(folder)).isEqualTo(run);

        Files.writeString(folder.resolve(Run.FILE), "{\"format\": 2}");
        assertThatThrownBy(() -> Run.read(folder)).hasMessageContaining("later version");
    }

    @Test
    void csv_keepsOptionsAsText() {
        assertThat(run(4, new Findings()).csv().lines())
                .contains("settings,,JVM options,'-Xmx1g,", "C-T1-1,valid,latency p50,4.000,ms");
    }

    private static Run run(double median, Findings findings) {
        findings.figure("latency p50", median, "ms");
        findings.point("latency p50", "ms", 1, median);
        return new Run(
                Run.FORMAT,
                "2026-01-01T00:00:00Z",
                Map.of("processor", "any", "cores", "2"),
                SETTINGS.describe(),
                List.of(),
                CatalogueTest.select(SETTINGS, "C-T1").stream()
                        .map(findings::of)
                        .toList());
    }
}
