package licet.transparency.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import licet.policy.Engine;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.model.Measure;
import licet.policy.model.Version;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.kafka.Offsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SubjectRecordsTest {
    private static final long NOW = 1_709_251_200_000L;
    private static final Engine ENGINE = Engine.builtIn("compiled");

    private final Secret secret;
    private final Erasures erasures;

    SubjectRecordsTest(@TempDir Path folder) throws IOException {
        secret = Secret.create(folder.resolve("secret"));
        erasures = new Erasures(secret, Duration.ofDays(28));
    }

    @Test
    void mark_keepsTheObjectionsInForceOrWaiting_andNoOthers() {
        Change.Erasure mark = records(
                        version(objection("a", "marketing", NOW - 9)),
                        version(objection("b", "news", NOW + 9)),
                        version(objection("c", "health", NOW - 9).put("expires", NOW - 1)),
                        version(objection("d", "payment", NOW - 9)),
                        withdrawal("d", NOW - 8))
                .mark(0);

        assertThat(mark.objections().toString()).contains("Marketing", "News").doesNotContain("Health", "Payment");
    }

    @Test
    void secondMark_keepsWhatTheFirstKept_unlessItWasLifted() {
        Change.Erasure first =
                records(version(objection("a", "marketing", NOW - 9))).mark(0);
        erasures.add(first);

        assertThat(records().mark(0).at()).isGreaterThan(first.at());
        assertThat(records().mark(0).objections()).isEqualTo(first.objections());
        assertThat(records(withdrawal(first.objections().get(0).consentId(), NOW + 1))
                        .mark(0)
                        .objections())
                .isEmpty();
    }

    @Test
    void mark_coversWhatAHostWithAClockAheadWrote() {
        Change ahead = withdrawal("a", NOW + 60_000);
        Change request = new Change.ErasureRequest("ana", NOW + 5);
        erasures.add(records(ahead, request).mark(0));

        assertThat(records(ahead, request).hasVersions()).isFalse();
        assertThat(records(ahead, request).request()).isNull();
        assertThat(erasures.covers("ana", NOW + 6)).isFalse();
    }

    @Test
    void hold_fromAClockThatIsAhead_stands_andItsLiftingComesAfterIt() {
        Change placed = hold(true, NOW + 60_000);

        assertThat(records(placed).hold()).isNotNull();
        assertThat(records(placed, hold(false, records(placed).next())).hold()).isNull();
    }

    private SubjectRecords records(Change... changes) {
        return new SubjectRecords(
                "ana", secret.pseudonym("ana"), List.of(changes), Offsets.NONE, NOW, erasures, ENGINE);
    }

    private static Change hold(boolean stands, long at) {
        return new Change.NewVersion(Version.measure("ana", new Measure(Measure.Type.HOLD, stands, null), at, "t"));
    }

    private static Change withdrawal(String id, long at) {
        return new Change.NewVersion(Version.withdrawal(Version.Kind.CONSENT, "ana", id, at, "t"));
    }

    private static ObjectNode objection(String id, String purpose, long at) {
        ObjectNode record =
                Json.object().put("userID", "ana").put("consentID", id).put("timestamp", at);
        record.putArray("objections").addObject().put("purpose", purpose);
        return record;
    }

    private static Change version(ObjectNode record) {
        return new Change.NewVersion(
                ENGINE.version(Version.Kind.CONSENT, record, new Arrival(NOW - 5, "t", null, null), warning -> {}));
    }
}
