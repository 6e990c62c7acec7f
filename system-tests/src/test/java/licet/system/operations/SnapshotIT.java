package licet.system.operations;

import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.system.harness.Api;
import licet.system.harness.Installation;
import licet.system.harness.LicetProcess;
import licet.system.harness.Records;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A consent store that is killed starts from its snapshot. */
class SnapshotIT {

    private static final int SUBJECTS = 5_100;
    private static final Object[] STORE = {"--services", "consent-store"};

    @Test
    void store_thatWasKilled_readsOnlyWhatItsSnapshotLacks(@TempDir Path folder) throws IOException {
        try (Installation licet = new Installation()) {
            try (LicetProcess process = new LicetProcess(folder, "serve", licet.arguments("store", STORE))) {
                Api store = new Api(process.awaitReady(), licet.tokens);
                fill(store);
                store.post("/v1/consents", consent("s7", T0 + 1).toString()).ok();
                process.kill();
            }

            Api store = licet.start("store", STORE);

            assertThat(store.metric("licet_store_versions_applied_total")).isBetween(1.0, 101.0);
            assertThat(audience(store)).hasSize(SUBJECTS - 1).doesNotContain("{\"userID\":\"s7\"}");
        }
    }

    @Test
    void store_thatWasStopped_keepsItsSnapshot() throws IOException {
        try (Installation licet = new Installation()) {
            fill(licet.start("store", STORE));
            licet.stop("store");
            Path seal = licet.folder.resolve("store/services/consent-store/snapshot/seal.json");
            FileTime sealed = Files.getLastModifiedTime(seal);

            Api store = licet.start("store", STORE);

            Api.eventually(
                    () -> assertThat(store.metric("licet_store_snapshot_lag")).isLessThanOrEqualTo(100));
            assertThat(Files.getLastModifiedTime(seal)).isEqualTo(sealed);
        }
    }

    /** Returns once the store has a snapshot of nearly all subjects. */
    private static void fill(Api store) throws IOException {
        store.post(
                        "/v1/consents",
                        IntStream.range(0, SUBJECTS)
                                .mapToObj(i -> consent("s" + i, T0, "health").toString())
                                .toList())
                .ok();
        // An audience waits until the store has applied them. Before that a missing snapshot lacks nothing.
        assertThat(audience(store)).hasSize(SUBJECTS);
        Api.eventually(
                () -> assertThat(store.metric("licet_store_snapshot_lag")).isLessThanOrEqualTo(100));
    }

    private static Stream<String> audience(Api store) {
        return store.post("/v1/audience", Records.policy("health").toString())
                .text()
                .lines();
    }
}
