package licet.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import licet.runtime.worker.Worker;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.LedgerCheck;
import licet.transparency.TransparencyApi;

/** Keeps every checkpoint that any replica signs, as an auditor would, and verifies the installation against them all. */
final class LedgerWatch implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(3);

    private final Testbed testbed;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Set<String> checkpoints = ConcurrentHashMap.newKeySet();
    private final Worker worker = new Worker("checkpoints", running -> {
        do {
            ask();
        } while (running.pause(INTERVAL));
    });

    LedgerWatch(Testbed testbed) {
        this.testbed = testbed;
        worker.start();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A replica that is down has no checkpoint to keep.
    private void ask() {
        for (Api replica : testbed.replicas(TransparencyApi.NAME)) {
            http.sendAsync(
                            HttpRequest.newBuilder(replica.url().resolve("/v1/ledger/checkpoint"))
                                    .timeout(INTERVAL)
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .thenAccept(reply -> {
                        if (reply.statusCode() == 200) {
                            checkpoints.add(reply.body());
                        }
                    });
        }
    }

    /** No record is changed, missing or slipped in, and the ledger starts with every checkpoint so far. */
    void assertSound(Api index) throws IOException {
        LedgerCheck.awaitComplete(index);
        List<Object> words = new ArrayList<>(List.of("ledger", "verify"));
        words.addAll(testbed.serverOptions());
        assertThat(checkpoints).hasSizeGreaterThan(1);
        for (String checkpoint : checkpoints) {
            words.addAll(
                    List.of("--checkpoint", Files.writeString(testbed.file("checkpoint-" + words.size()), checkpoint)));
        }
        CommandRun run = CommandRun.licet(words.toArray());
        assertThat(run.status()).as(run.out() + run.err()).isZero();
    }

    @Override
    public void close() {
        worker.close();
    }
}
