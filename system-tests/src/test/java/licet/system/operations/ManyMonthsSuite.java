package licet.system.operations;

import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.Elastic;
import licet.system.harness.Installation;
import licet.system.harness.LedgerCheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One event for each month from 2010 to 2059. */
class ManyMonthsSuite {
    private static final String STEM = "licet-results-v1-";
    private static final YearMonth FIRST = YearMonth.of(2010, 1);
    private static final List<YearMonth> MONTHS =
            Stream.iterate(FIRST, month -> month.plusMonths(1)).limit(600).toList();

    /** Months that the first release gave an index, and that would get none now. */
    private static final List<YearMonth> INHERITED = List.of(YearMonth.of(2011, 3), YearMonth.of(2058, 5));

    @Test
    void everyEvent_isStoredOnce_inFewIndices(@TempDir Path folder) throws IOException {
        try (Installation licet = new Installation();
                Installation copy = new Installation()) {
            Elastic elastic = new Elastic(licet);
            Api api = licet.start("all", "--partitions", 2);
            licet.start("second", "--services", "transparency-api");
            INHERITED.forEach(month -> elastic.send("PUT", STEM + month, ""));
            send(licet, "ana", INHERITED);
            api.awaitSettled(2);

            send(licet, "ana", MONTHS);
            send(licet, "bob", List.of(YearMonth.now(ZoneOffset.UTC)));
            api.awaitSettled(601);
            assertFewIndices(elastic);
            api.post("/v1/consents", consent("ana", start(FIRST), "health").toString())
                    .ok();
            send(licet, "ana", MONTHS);
            assertRevisedOnce(api, 600);
            for (YearMonth month : INHERITED) {
                assertThat(elastic.indices(STEM + month)).containsExactly(STEM + month);
                assertThat(count(elastic, month.toString())).isEqualTo(1);
            }
            assertThat(elastic.sendToServer("GET", "_resolve/index/" + licet.prefix + STEM + "*", "")
                            .get("aliases"))
                    .as("what the first release's retention would take for months' indices")
                    .isEmpty();

            CommandRun reindex = BackupIT.run(licet, "reindex");
            assertThat(reindex.out()).as(reindex.err()).isEqualTo("Done.\n");
            licet.stop("second");
            licet.start("second", "--services", "transparency-api");
            send(licet, "ana", MONTHS);
            send(licet, "bob", List.of(YearMonth.of(2059, 1)));
            api.awaitSettled(602);
            assertRevisedOnce(api, 600);
            assertFewIndices(elastic);

            Path archive = folder.resolve("archive");
            Path keys = folder.resolve("keys");
            assertThat(BackupIT.run(licet, "backup", archive, "--backup-keys", keys)
                            .status())
                    .isZero();
            Api restored = BackupIT.restore(copy, licet, archive, keys, "--partitions", 1);
            assertThat(restored.events("")).isEqualTo(api.events(""));
            assertFewIndices(new Elastic(copy));

            assertRetentionSparesOnlyTheHeld(licet, api);
            api.delete("/v1/subjects/ana").ok();
            api.awaitSettled(3);
            LedgerCheck.assertSound(licet, api);
        }
    }

    private static void assertRetentionSparesOnlyTheHeld(Installation licet, Api api) throws IOException {
        send(licet, "held", List.of(YearMonth.of(2012, 6)));
        api.put("/v1/subjects/held/hold", "{\"reason\": \"A case\"}").ok();
        api.awaitSettled(603);
        long days = ChronoUnit.DAYS.between(LocalDate.of(2015, 1, 15), LocalDate.now(ZoneOffset.UTC));
        licet.start("sweeper", "--services", "transparency-api", "--retention", days + "d");
        api.awaitSettled(603 - 60);
        assertThat(api.events("subject=held")).hasSize(1);
        assertThat(api.events("subject=ana&to=2015-01-01T00:00:00Z")).isEmpty();
    }

    private static void assertRevisedOnce(Api api, int events) {
        Api.eventually(() -> {
            List<JsonNode> results = api.events("subject=ana");
            assertThat(results)
                    .hasSize(events)
                    .allMatch(result -> result.get("revision").asInt() == 2);
        });
    }

    /** Each of two instances may give 24 past months an index. Three are near the present, and one index is shared. */
    private static void assertFewIndices(Elastic elastic) {
        assertThat(elastic.indices(STEM + "*")).hasSizeLessThanOrEqualTo(2 * 24 + 3 + 1);
    }

    private static int count(Elastic elastic, String month) {
        return elastic.send("GET", STEM + month + "/_count", "").get("count").asInt();
    }

    private static void send(Installation licet, String subject, List<YearMonth> months) {
        licet.topics.sendAsIngested(months.stream()
                .map(month -> event(month.toString(), subject, start(month) + 1, "health"))
                .toList());
    }

    private static long start(YearMonth month) {
        return month.atDay(1).atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli();
    }
}
