package licet.consent.api;

import static licet.consent.api.MemoryStore.ENGINE;
import static licet.consent.api.MemoryStore.T0;
import static licet.consent.api.MemoryStore.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import licet.policy.json.Arrival;
import licet.policy.model.Version;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.intake.Dropped;
import licet.runtime.intake.VersionParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VersionBatchTest {
    private static final String NEWS = "{'userID': 'ana', 'consentID': 'n', 'simplePolicies': [<news>]}";
    private static final Caller CONTROLLER = new Caller(Role.CONTROLLER, "dpo");

    private final MemoryStore store = new MemoryStore();
    private final List<String> warnings = new ArrayList<>();
    private final Secret secret;
    private final Erasures erasures;

    VersionBatchTest(@TempDir Path folder) throws IOException {
        secret = Secret.create(folder.resolve("secret"));
        erasures = new Erasures(secret, Duration.ofDays(28));
    }

    @Test
    void untimedWrite_comesAfterAnEarlierOne_whoseClockWasAhead() {
        post(CONTROLLER, T0 + 500, NEWS);
        post(CONTROLLER, T0, "{'userID': 'ana'}");

        assertThat(store.stored).extracting(Version::timestamp).containsExactly(T0 + 500, T0 + 501);
    }

    @Test
    void withdrawal_landsWhileTheReplicaIsBehind_andSaysWhatIsUnknown() {
        store.behind = true;

        JsonNode reply = post(CONTROLLER, T0, "{'userID': 'ana'}");

        assertThat(store.stored).singleElement().matches(Version::isWithdrawal);
        assertThat(reply.path("endedIncomplete").asBoolean()).isTrue();
        assertThat(warnings).singleElement().asString().contains("not known yet");
    }

    @Test
    void withdrawal_namesWhatItEnded_andWarnsIfNothing() {
        assertThat(post(CONTROLLER, T0, NEWS).has("ended")).isFalse();
        assertThat(post(CONTROLLER, T0 + 1, "{'userID': 'ana', 'consentID': 'n'}")
                        .at("/ended/0/consentID")
                        .asText())
                .isEqualTo("n");
        assertThat(warnings).isEmpty();

        assertThat(post(CONTROLLER, T0 + 2, "{'userID': 'ana', 'consentID': 'n'}")
                        .get("ended"))
                .isEmpty();
        assertThat(warnings).singleElement().asString().contains("ended no policy");
    }

    @Test
    void batch_reportsOnAThousandWithdrawalsOnly() {
        JsonNode reply = post(
                CONTROLLER, T0, Collections.nCopies(1_001, "{'userID': 'ana'}").toArray(String[]::new));

        assertThat(store.stored).hasSize(1_001);
        assertThat(reply.path("endedIncomplete").asBoolean()).isTrue();
    }

    @Test
    void export_keepsItsReceiptForAController_butNotForAnApplication() {
        post(new Caller(Role.SUBJECT, "ana"), T0, NEWS);
        String export = StandingJson.show(store.stored.remove(0)).toString();

        post(CONTROLLER, T0 + 9, export);
        post(new Caller(Role.APPLICATION, "shop"), T0 + 9, export);

        assertThat(store.stored)
                .extracting(version -> version.receipt().by())
                .containsExactly("subject", "application:shop");
        assertThat(store.stored)
                .extracting(version -> version.receipt().imported())
                .containsExactly(new Version.Import(T0 + 9, "controller:dpo"), null);
    }

    @Test
    void version_datedBeforeAnErasure_isDropped() {
        erasures.add(new Change.Erasure(secret.pseudonym("ana"), T0));

        assertThatThrownBy(
                        () -> post(CONTROLLER, T0 + 1, NEWS.replace("{'userID'", "{'timestamp': " + T0 + ", 'userID'")))
                .isInstanceOf(Dropped.class);
        post(CONTROLLER, T0 + 1, NEWS);

        assertThat(store.stored).extracting(Version::timestamp).containsExactly(T0 + 1);
    }

    @Test
    void application_cannotLiftItsOwnObjectionFarInThePast() {
        Caller shop = new Caller(Role.APPLICATION, "shop");
        String lift = "{'userID': 'ana', 'consentID': 'o', 'timestamp': %d}";
        long later = T0 + Duration.ofDays(90).toMillis();
        post(shop, T0, "{'userID': 'ana', 'consentID': 'o', 'objections': [{'purpose': 'news'}]}");

        assertThatThrownBy(() -> post(shop, later, lift.formatted(T0 + 1))).hasMessageContaining("more than a day ago");
        post(shop, later, lift.formatted(later - 1_000));
        post(shop, 2 * later - T0, lift.formatted(later - 1_000));

        assertThat(store.stored).hasSize(3);
    }

    @Test
    void application_cannotHideAnothersObjectionBehindAVoidedVersion() {
        Caller shop = new Caller(Role.APPLICATION, "shop");
        post(shop, T0, "{'userID': 'ana', 'consentID': 'o', 'timestamp': " + (T0 + 240_000) + "}");
        post(
                new Caller(Role.SUBJECT, "ana"),
                T0 + 5,
                "{'userID': 'ana', 'consentID': 'o', 'objections': [{'purpose': 'news'}]}");

        assertThatThrownBy(() -> post(shop, T0 + 300_000, "{'userID': 'ana', 'consentID': 'o'}"))
                .hasMessageContaining("did not record");
    }

    @Test
    void fullHistory_refusesGrants_thenEverything_butNotAControllers() {
        Caller ana = new Caller(Role.SUBJECT, "ana");
        String evidence = "'evidence': '" + "x".repeat(1_000_000) + "', 'userID'";
        String grant = NEWS.replace("'userID'", evidence);
        String objection = "{'userID': 'ana', 'consentID': 'o', 'objections': [{'purpose': 'news'}]";
        post(
                ana,
                T0,
                IntStream.range(0, 33)
                        .mapToObj(i -> grant.replace("'n'", "'n" + i + "'"))
                        .toArray(String[]::new));

        assertThatThrownBy(() -> post(ana, T0, grant)).hasMessageContaining("limit of 32 MiB");
        post(ana, T0, objection.replace("'userID'", evidence) + ", 'simplePolicies': [<health>]}");
        assertThat(store.stored.get(33))
                .matches(version -> !version.grants() && version.objections().size() == 1);
        post(ana, T0, Collections.nCopies(8, "{" + evidence + ": 'ana'}").toArray(String[]::new));
        assertThat(store.stored).hasSize(42);

        post(
                CONTROLLER,
                T0,
                IntStream.range(0, 8)
                        .mapToObj(i -> grant.replace("'n'", "'m" + i + "'"))
                        .toArray(String[]::new));
        assertThatThrownBy(() -> post(ana, T0, objection + "}")).hasMessageContaining("limit of 32 MiB");
    }

    private JsonNode post(Caller caller, long at, String... records) {
        VersionBatch batch = new VersionBatch(caller, store, erasures, ENGINE.judge(), store);
        Arrival arrival = Arrival.of(at, caller.signature());
        VersionParser parser = new VersionParser(ENGINE, Version.Kind.CONSENT);
        Arrays.stream(records)
                .forEach(record ->
                        batch.handle(parser.parse(json(record), arrival, warnings::add), arrival, warnings::add));
        return batch.store();
    }
}
