package licet.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import licet.policy.Engine;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.intake.EventParser;
import licet.runtime.intake.Intake;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventForwarderTest {
    private static final long T0 = 1_709_251_200_000L;
    private static final Intake<EventParser.Parsed> INTAKE = new Intake<>(
            new EventParser(Engine.builtIn("compiled")), Map.of(), new SimpleMeterRegistry(), null, Clock.systemUTC());

    private final List<String> sent = new ArrayList<>();
    private final List<String> rejected = new ArrayList<>();
    private final Secret secret;
    private final Erasures erasures;

    EventForwarderTest(@TempDir Path folder) throws IOException {
        secret = Secret.create(folder.resolve("secret"));
        erasures = new Erasures(secret, Duration.ofDays(28));
    }

    @Test
    void event_isSentWithItsTimeAndItsTermsInFull() {
        send("{'userID': ' ana ', 'time': '2024-03-01T00:00Z', 'purpose': 'news'}");

        assertThat(sent)
                .containsExactly("ana {'timestamp':" + T0
                        + ",'userID':'ana','purpose':'http://www.specialprivacy.eu/vocabs/purposes#News'}");
    }

    @Test
    void event_spelledInFull_passesUnchanged() {
        String event = "{'userID':'ana', 'timestamp':" + T0 + "}";

        send(event);

        assertThat(sent).containsExactly("ana " + event);
    }

    @Test
    void badLine_isRejectedByItsNumber_andTheRestIsSent() {
        send("{'userID': 'ana'}\n{'purpose': 'news'}\n{'userID': 'bo'}");

        assertThat(sent).hasSize(2);
        assertThat(rejected).containsExactly("line 2: \"userID\" is missing");
    }

    @Test
    void event_datedUpToItsSubjectsErasure_isDropped() {
        erasures.add(new Change.Erasure(secret.pseudonym("ana"), T0));

        send("{'userID': 'ana', 'timestamp': " + T0 + "}");
        send("{'userID': 'ana', 'timestamp': " + (T0 + 1) + "}");

        assertThat(sent).singleElement().asString().contains(Long.toString(T0 + 1));
        assertThat(rejected).isEmpty();
    }

    private void send(String json) {
        EventForwarder forwarder = new EventForwarder(
                erasures,
                (subject, event, provenance) -> sent.add(subject + " " + new String(event, UTF_8).replace('"', '\'')));
        byte[] value = json.replace('\'', '"').getBytes(UTF_8);
        INTAKE.ofTopic()
                .read(
                        new ConsumerRecord<>("application-logs", 0, 0, null, value),
                        forwarder,
                        refused -> {},
                        rejected::add);
    }
}
