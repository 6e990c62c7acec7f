package licet.subjects;

import static licet.subjects.MemoryLog.T0;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;
import licet.policy.json.Arrival;
import licet.policy.model.Measure;
import licet.policy.model.Version;
import licet.policy.verdict.Reason;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.WriteKey;
import licet.subjects.store.SubjectStore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ErasureDeskTest {
    private static final String GRANT = "{'userID': 'ana', 'simplePolicies': [<news>]}";
    private static final String OBJECTION =
            "{'userID': 'ana', 'consentID': '%s', 'timestamp': %d, 'objections': [{'purpose': '%s'}]}";

    @AutoClose
    private final MemoryLog log;

    private final ErasureDesk desk;

    ErasureDeskTest(@TempDir Path folder) throws IOException {
        log = new MemoryLog(folder);
        desk = log.desk();
        log.write(
                "{'process': 'app', 'timestamp': %d, 'simplePolicies': [{'data': 'online', 'processing': 'analyse', 'purpose': 'marketing', 'recipient': 'ours', 'storage': 'eu', 'legalBasis': 'legitimate-interest'}]}"
                        .formatted(T0 - 99));
    }

    @Test
    void erasedSubject_isNotCoveredByLegitimateInterest_untilTheyGrantAgain() {
        assertThat(log.reason("ana", "marketing")).isEqualTo(Reason.OTHER_BASIS);
        log.erase("ana");
        assertThat(log.reason("ana", "marketing").compliant()).isFalse();
        log.now++;
        log.write(GRANT);
        assertThat(log.reason("ana", "marketing")).isEqualTo(Reason.OTHER_BASIS);
    }

    @Test
    void mark_keepsTheObjectionsInForceOrWaiting_andNoOthers() {
        log.write(OBJECTION.formatted("a", T0 - 9, "marketing"));
        log.write(OBJECTION.formatted("b", T0 + 9, "news"));
        log.write(OBJECTION
                .formatted("c", T0 - 9, "health")
                .replace("'objections'", "'expires': " + (T0 - 1) + ", 'objections'"));
        log.write(OBJECTION.formatted("d", T0 - 9, "payment"));
        log.write("{'userID': 'ana', 'consentID': 'd', 'timestamp': %d}".formatted(T0 - 8));
        assertThat(log.erase("ana").objections().toString())
                .contains("Marketing", "News")
                .doesNotContain("Health", "Payment");
    }

    @Test
    void secondMark_keepsWhatTheFirstKept_unlessItWasLifted() {
        log.write(OBJECTION.formatted("a", T0 - 9, "marketing"));
        Change.Erasure first = log.erase("ana");
        Change.Erasure second = log.erase("ana");
        assertThat(second.at()).isGreaterThan(first.at());
        assertThat(second.objections()).isEqualTo(first.objections());
        log.now += 5;
        log.write("{'userID': 'ana', 'consentID': '%s'}"
                .formatted(first.objections().get(0).consentId()));
        assertThat(log.erase("ana").objections()).isEmpty();
    }

    @Test
    void mark_coversWhatAHostWithAClockAheadWrote_butNoNewEvent() {
        log.write(Version.withdrawal(Version.Kind.CONSENT, "ana", "a", T0 + 60_000, "test"));
        log.erase("ana");
        assertThat(log.store().has("ana")).isFalse();
        assertThat(log.erasures.covers("ana", T0 + 1)).isFalse();
    }

    @Test
    void objection_thatReachesTheLogJustBeforeTheRequest_isKept() {
        log.beforeNextBatch(() -> log.write(OBJECTION.formatted("a", T0, "marketing")));
        assertThat(log.erase("ana").objections()).hasSize(1);
        assertThat(log.reason("ana", "marketing")).isEqualTo(Reason.OBJECTED);
    }

    @Test
    void objection_thatReachesTheLogJustAfterTheErasure_isKeptWithoutTheId_andPublished() throws IOException {
        log.erase("ana");
        log.write(OBJECTION.formatted("a", T0, "marketing"));
        assertThat(log.reason("ana", "marketing")).isEqualTo(Reason.OBJECTED);
        assertThat(log.store().has("ana")).isFalse();
        desk.publish("");
        assertThat(log.store().erasing().unpublished("")).isEmpty();
        assertThat(log.announced).containsExactly("ana");
        assertThat(((Change.Erasure) Change.read(
                                log.records.get(log.records.size() - 1).value()))
                        .objections())
                .hasSize(1);
        // A process whose registry is ahead of its store comes to the same.
        try (SubjectStore other = log.feed(log.open("other", log.erasures))) {
            assertThat(other.history("ana").hasSameVersions(log.store().history("ana")))
                    .isTrue();
            assertThat(other.erasing().unpublished("")).isEmpty();
        }
    }

    @Test
    void objection_thatIsDeliveredLongAfterTheErasure_isAppendedOnce() {
        Version late = log.write(OBJECTION.formatted("a", T0 - 9, "marketing").replace("ana", "bo"));
        Version anas = MemoryLog.ENGINE.version(
                Version.Kind.CONSENT,
                MemoryLog.json(OBJECTION.formatted("a", T0 - 9, "marketing")),
                Arrival.of(T0, "test"),
                warning -> {});
        log.erase("ana");
        assertThat(log.store().worthAppending(late)).isEqualTo(late);
        log.write(log.store().worthAppending(anas));
        assertThat(log.reason("ana", "marketing")).isEqualTo(Reason.OBJECTED);
        assertThat(log.store().worthAppending(anas)).isNull();
    }

    @Test
    void hold_defersAnErasure_andLiftingItErases() {
        log.write(GRANT);
        desk.placeHold("ana", "Case 1", "dpo");
        log.now += 10;
        assertThat(desk.erase("ana", ErasureDesk.Findings.NONE, null)).isEmpty();
        log.now += 10;
        assertThat(desk.erase("ana", ErasureDesk.Findings.NONE, null)).isEmpty();
        assertThat(desk.state("ana").erasureRequestedAt()).hasValue(T0 + 10);
        assertThat(desk.held()).containsExactly(log.secret.pseudonym("ana"));

        assertThat(desk.liftHold("ana", "dpo", 0)).map(Change.Erasure::at).hasValue(T0 + 20);
        assertThat(desk.state("ana")).isEqualTo(new ErasureDesk.State(null, OptionalLong.empty()));
        assertThat(desk.held()).isEmpty();
        assertThat(log.store().has("ana")).isFalse();
        assertThat(log.announced).containsExactly("ana");
    }

    @Test
    void hold_thatReachesTheLogJustBeforeTheRequest_defersIt() {
        log.write(GRANT);
        log.beforeNextBatch(() -> desk.placeHold("ana", "Case 1", "dpo"));
        assertThat(desk.erase("ana", ErasureDesk.Findings.NONE, null)).isEmpty();
        assertThat(log.store().has("ana")).isTrue();
    }

    @Test
    void hold_thatReachesTheLogWhileTheLastIsBeingLifted_stands_andNothingIsErased() {
        Version grant = log.write(GRANT);
        desk.placeHold("ana", "Case 1", "dpo");
        desk.erase("ana", ErasureDesk.Findings.NONE, null);
        log.beforeNextBatch(() -> desk.placeHold("ana", "Case 2", "lawyer"));
        assertThat(desk.liftHold("ana", "dpo", T0 + 500)).isEmpty();
        assertThat(desk.state("ana").hold().measure().reason()).isEqualTo("Case 2");
        assertThat(log.store().history("ana").has(grant)).isTrue();
    }

    @Test
    void hold_thatReachesTheLogJustAfterTheLifting_standsAfterTheErasure() {
        desk.placeHold("ana", "Case 1", "dpo");
        desk.erase("ana", ErasureDesk.Findings.NONE, null);
        log.beforeNextBatch(() -> desk.liftHold("ana", "dpo", T0 + 500));
        desk.placeHold("ana", "Case 2", "lawyer");
        assertThat(log.announced).containsExactly("ana");
        assertThat(desk.state("ana").hold().measure().reason()).isEqualTo("Case 2");
    }

    @Test
    void request_sentAgainWithItsKey_erasesNothingNew_alsoIfItHadToWait() {
        WriteKey key = new WriteKey("name", "");
        desk.placeHold("ana", "Case 1", "dpo");
        assertThat(desk.erase("ana", ErasureDesk.Findings.NONE, key)).isEmpty();
        log.now += 10;
        Change.Erasure mark = desk.liftHold("ana", "dpo", 0).orElseThrow();
        assertThat(mark.circumstances())
                .isEqualTo(new Change.Circumstances(
                        T0, false, true, mark.circumstances().occasion()));
        log.now += 10;
        log.write(GRANT);

        assertThat(desk.erase("ana", ErasureDesk.Findings.NONE, key)).hasValue(mark);
        assertThat(log.store().has("ana")).isTrue();
        Change.Erasure second = log.erase("ana");
        assertThat(desk.madeBefore("ana", key)).hasValue(mark);
        assertThat(log.erasures.marksOf(mark.pseudonym())).containsExactly(second, mark);
    }

    @Test
    void hold_fromAClockThatIsAhead_stands_andItsLiftingComesAfterIt() {
        log.write(Version.measure("ana", new Measure(Measure.Type.HOLD, true, null), T0 + 60_000, "test"));
        assertThat(desk.state("ana").hold()).isNotNull();
        desk.liftHold("ana", "dpo", 0);
        assertThat(desk.state("ana").hold()).isNull();
    }

    @Test
    void erasure_whoseProcessCrashedAfterTheRequest_isPublishedByAnother() throws IOException {
        log.write(GRANT);
        Subjects.Appender appender = log.appender();
        appender.add(new Change.ErasureRequest("ana", T0), null);
        appender.awaitStored();
        log.restart(() -> {});
        assertThat(log.store().has("ana")).isFalse();
        desk.publish("");
        desk.publish("");
        assertThat(log.announced).containsExactly("ana");
    }
}
