package licet.consent.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import licet.formats.input.EncodedText;
import licet.policy.json.Json;
import licet.policy.model.Version;
import licet.policy.notice.Unfolding;
import licet.runtime.intake.ConsentRelay;
import licet.runtime.intake.Intake;
import licet.runtime.intake.VersionParser;
import licet.subjects.MemoryLog;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConsentRelayTest {
    private static final String POLICY = MemoryLog.json("<news>").toString();

    private final List<Version> log = new ArrayList<>();
    private final List<String> rejected = new ArrayList<>();
    private final ConsentRelay relay;

    ConsentRelayTest() {
        VersionParser parser = new VersionParser(MemoryLog.ENGINE, Version.Kind.CONSENT);
        relay = new ConsentRelay(
                new Intake<>(parser, Map.of(), new SimpleMeterRegistry(), null, Clock.systemUTC()).ofTopic(),
                (decision, warn) -> new Unfolding.Outcome(List.of(), List.of(), "no such notice"));
    }

    @Test
    void consent_withoutASubject_takesItsKey() {
        send("ana", "{\"simplePolicies\":[" + POLICY + "]}");

        assertThat(log).singleElement().matches(version -> version.owner().equals("ana") && version.grants());
        assertThat(rejected).isEmpty();
    }

    @Test
    void tombstone_withdrawsForItsKey_andWithoutOneIsRejected() {
        send("{\"userID\":\"ana\"}", null);
        send(null, null);

        assertThat(log).singleElement().matches(version -> version.owner().equals("ana") && version.isWithdrawal());
        assertThat(rejected).singleElement().asString().contains("withdraws nothing");
    }

    @Test
    void garbledConsent_permitsNothingForItsKey() {
        send("ana", "{\"simplePolicies\": [");

        assertThat(log).singleElement().matches(version -> version.owner().equals("ana") && version.unreadable());
        assertThat(rejected).hasSize(1);
    }

    /** The first is refused by the general reader, and the second after the reader of plain JSON has read it. */
    @ParameterizedTest
    @ValueSource(strings = {"\"expirs\":1,\"simplePolicies\":[]", "\"simplePolicies\":[CONTRADICTORY]"})
    void refusedConsent_permitsNothingUnderItsOwnSubjectAndId(String rest) {
        send(
                "other",
                "{\"userID\":\"ana\",\"consentID\":\"c\","
                        + rest.replace("CONTRADICTORY", POLICY.replace("news", "svd:Health")) + "}");

        assertThat(log)
                .singleElement()
                .extracting(Version::owner, Version::consentId, Version::unreadable)
                .containsExactly("ana", "c", true);
        assertThat(rejected).hasSize(1);
    }

    static Stream<Named<byte[]>> childsDecisions() throws IOException {
        String decision =
                "{\"userID\":\"kim\",\"notice\":\"shop\",\"noticeVersion\":\"v\",\"language\":\"en\",\"choices\":{\"news\":true},\"birthDate\":\"2015-05-31\"}";
        ObjectNode envelope = Json.object()
                .put("specversion", "1.0")
                .put("id", "e")
                .put("source", "/s")
                .put("type", "t");
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes(decision));
        }
        String table = "userID,notice,noticeVersion,language,choice,status,%s\nkim,shop,v,en,news,granted,%s\n";
        return Stream.of(
                Named.of("plain", bytes(decision)),
                Named.of("cut short", bytes(decision.replace("31\"}", "31"))),
                Named.of("a list", bytes(decision.replace("\"2015-05-31\"", "[2015, 5, 31]"))),
                Named.of("a number", bytes(decision.replace("\"2015-05-31\"", "20150531"))),
                Named.of("escaped", Json.bytes(envelope.deepCopy().put("data", decision))),
                Named.of(
                        "escaped twice",
                        Json.bytes(Json.object()
                                .put(
                                        "payload",
                                        envelope.deepCopy()
                                                .put("data", decision)
                                                .toString()))),
                Named.of("Base64", Json.bytes(envelope.deepCopy().put("data_base64", bytes(decision)))),
                Named.of("gzip", packed.toByteArray()),
                Named.of("UTF-16", decision.getBytes(StandardCharsets.UTF_16)),
                Named.of("UTF-16, cut short", decision.replace("31\"}", "31").getBytes(StandardCharsets.UTF_16LE)),
                Named.of(
                        "a table in UTF-16",
                        table.formatted("birthDate", "2015-05-31,too many").getBytes(StandardCharsets.UTF_16)),
                Named.of("a time", bytes(table.formatted("birthDate", "2015-05-31 00:00:00"))),
                Named.of("a time in UTC", bytes(table.formatted("birth.date", "2015-05-31T00:00:00Z"))),
                Named.of("digits alone", bytes(table.formatted("birthDate", "20150531"))),
                Named.of("a table", bytes(table.formatted("birthDate", "2015-05-31"))),
                Named.of("a broken row", bytes(table.formatted("Birth date", "31.05.2015,too many"))));
    }

    @ParameterizedTest
    @MethodSource("childsDecisions")
    void refusedRecord_isKeptWithoutItsBirthDate(byte[] value) {
        String kept = kept(relay, value).replace("\0", "");

        assertThat(rejected).singleElement().asString().doesNotContain("2015");
        assertThat(String.join(" ", EncodedText.readings(kept).toList()))
                .contains("kim", "shop", "xxxx")
                .doesNotContain("2015");
    }

    @Test
    void refusedTable_underAMapping_keepsEveryRowButNoDate() {
        ConsentRelay mapped = new ConsentRelay(new Intake<>(
                        new VersionParser(MemoryLog.ENGINE, Version.Kind.CONSENT),
                        Map.of("columns", "userID=Kunde,birthDate=Geboren"),
                        new SimpleMeterRegistry(),
                        null,
                        Clock.systemUTC())
                .ofTopic());
        String rows = "Kunde;Geboren\nkim;%s;too many\nlee;\n";
        String json = "{\"Kunde\": \"ana\", \"timestamp\": \"2024-06-01\", \"withdraws\": [{\"purpos\": \"news\"}]}\n";

        assertThat(kept(mapped, bytes(rows.formatted("31.05.2015")))).isEqualTo(rows.formatted("xx.xx.xxxx"));
        assertThat(kept(mapped, bytes(json))).isEqualTo(json);
    }

    @Test
    void refusedRecord_thatOnlySpeaksOfBirthDates_isKeptWhole() {
        String record =
                "{\"userID\":\"ana\",\"timestamp\":\"2024-06-01\",\"withdraws\":[{\"data\":\"pd:BirthDate\",\"purpos\":\"news\"}]}\n";

        assertThat(kept(relay, bytes(record))).isEqualTo(record);
    }

    private String kept(ConsentRelay through, byte[] value) {
        List<String> kept = new ArrayList<>();
        through.relay(new ConsumerRecord<>("full-policies", 0, 0, null, value), log::add, (record, reason) -> {
            kept.add(new String(record.value(), UTF_8));
            rejected.add(reason);
        });
        return Iterables.getOnlyElement(kept);
    }

    private void send(String key, String value) {
        relay.relay(
                new ConsumerRecord<>("full-policies", 0, 0, bytes(key), bytes(value)),
                log::add,
                (kept, reason) -> rejected.add(reason));
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }
}
