package licet.runtime.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import licet.policy.Engine;
import licet.policy.model.RowLookup;
import licet.policy.model.Version;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A database's changes on {@code full-policies}, where each has its row's key. An apostrophe stands for a quotation mark. */
class RowKeysTest {
    private static final Engine ENGINE = Engine.builtIn("compiled");
    private static final String ROW = "{'no': 7, 'user_id': 'eva', 'purpose': 'news', 'granted': true}";
    private static final String INSERT = "{'op': 'c', 'source': {'ts_ms': 1710000000000}, 'after': " + ROW + "}";
    private static final String DELETE =
            "{'op': 'd', 'source': {'ts_ms': 1720000000000}, 'before': null, 'after': null}";

    private final List<Version> log = new ArrayList<>();
    private final List<String> rejected = new ArrayList<>();
    private final SimpleMeterRegistry metrics = new SimpleMeterRegistry();
    private final RowLookup.InMemory rows =
            new RowLookup.InMemory(key -> key.equals("no=99") ? List.of(Version.erasure("", 1)) : List.of());

    private final ConsentRelay relay = new ConsentRelay(new Intake<>(
                    new VersionParser(ENGINE, Version.Kind.CONSENT),
                    Map.of("defaults", "data=online,processing=query,recipient=ours,storage=eu", "ignore", "no"),
                    metrics,
                    null,
                    Clock.systemUTC())
            .ofTopic(rows));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'no': 7}",
                "7",
                "Struct{no=7}",
                "{'user_id': 'eva'}",
                "{'purpose': 'news', 'user_id': 'eva'}",
                "{'schema': {'name': 'shop.optins.Key'}, 'payload': {'no': 7}}",
                "{'id': '{\\'$oid\\': \\'65f0\\'}'}",
                "\0\0\0\0\3\16"
            })
    void deletionAndItsTombstone_endTheRowOnce_andNothingElse(String key) {
        send(key, INSERT);
        send(key, DELETE);
        send(key, null);

        assertOnlyTheRowEnded();
    }

    @ParameterizedTest
    @ValueSource(strings = {INSERT, "{'schema': {}, 'payload': " + ROW + "}"})
    void tombstoneAlone_endsTheRow(String value) {
        send("{'no': 7}", value);
        send("Struct{no=7}", null);

        assertOnlyTheRowEnded();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'no': 8}",
                "{'user_id': 'eva', 'purpose': 'arts'}",
                "{'schema': {'name': 'shop.optins.Key'}, 'payload': {'user_id': 'eva'}}"
            })
    void unknownRow_isRefusedAndCounted_andEndsNothing(String key) {
        send(key, DELETE);
        send(key, null);

        assertThat(log).isEmpty();
        assertThat(rejected).hasSize(2).allMatch(reason -> reason.contains("a row that Licet does not know"));
        assertThat(metrics.counter("licet.rows.unresolved").count()).isEqualTo(2);
    }

    @Test
    void rowOfAnErasedSubject_isPassedOver() {
        send("{'no': 99}", DELETE);
        send("{'no': 99}", null);

        assertThat(log).isEmpty();
        assertThat(rejected).isEmpty();
    }

    @Test
    void tombstoneOfASubjectsId_endsEveryGrant_evenAfterTheirRows() {
        send("eva", INSERT);
        send("eva", null);

        assertThat(log).last().matches(Version::endsEveryGrant);
    }

    private void assertOnlyTheRowEnded() {
        assertThat(rejected).isEmpty();
        assertThat(log)
                .extracting(version -> version.owner() + " " + version.consentId() + " " + version.grants())
                .containsExactly("eva svpu:News true", "eva svpu:News false");
    }

    private void send(String key, String value) {
        relay.relay(
                new ConsumerRecord<>("full-policies", 0, 0, bytes(key), bytes(value)),
                version -> {
                    log.add(version);
                    rows.add(version);
                },
                (kept, reason) -> rejected.add(reason));
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.replace('\'', '"').getBytes(UTF_8);
    }
}
