package licet.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code licet ledger verify}. */
public final class LedgerCheck {
    private LedgerCheck() {}

    public static CommandRun installation(Installation licet, Object... more) {
        List<String> words = new ArrayList<>(licet.arguments("command", more));
        int port = words.indexOf("--port");
        words.subList(port, port + 2).clear();
        words.addAll(0, List.of("ledger", "verify"));
        return CommandRun.licet(words.toArray());
    }

    /** Waits until the ledger has every earlier record. */
    public static void awaitComplete(Api api) {
        Api.eventually(() ->
                assertThat(api.get("/v1/ledger").json().path("state").asText()).isEqualTo("complete"));
    }

    /** Returns the summary. */
    public static String assertSound(Installation licet, Api api, Object... more) {
        awaitComplete(api);
        CommandRun run = installation(licet, more);
        assertThat(run.status()).as(run.out() + run.err()).isZero();
        return run.out();
    }

    /** Verifies a file's proofs with the key that an installation gives. */
    public static CommandRun file(Api api, String json) throws IOException {
        Path file = Files.writeString(Files.createTempFile("licet-proof", ".json"), json);
        try {
            return CommandRun.licet(
                    "ledger",
                    "verify",
                    "--proof",
                    file,
                    "--key",
                    api.get("/v1/ledger/key").text().strip());
        } finally {
            Files.delete(file);
        }
    }
}
