package licet.subjects;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import licet.policy.model.Measure;
import licet.policy.model.Version;
import licet.policy.verdict.Reason;
import licet.runtime.consentlog.Change;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinkedErasureTest {
    @AutoClose
    private final MemoryLog log;

    LinkedErasureTest(@TempDir Path folder) throws IOException {
        log = new MemoryLog(folder);
        write(
                "'a', 'consentID': 'c', 'simplePolicies': [<news>]",
                "'b', 'simplePolicies': [<arts>]",
                "'a', 'links': ['b']");
    }

    @Test
    void erasure_ofAFormerId_givesNothingBack() {
        write(
                "'b', 'consentID': 'c'",
                "'b', 'consentID': 'o', 'objections': [{'purpose': 'marketing'}]",
                "'a', 'unlinks': ['b']");
        log.erase("b");
        assertThat(log.announced).containsExactly("b");
        assertThat(log.reason("a", "news")).isEqualTo(Reason.WITHDRAWN);
        assertThat(List.of(log.reason("a", "marketing"), log.reason("b", "marketing")))
                .containsOnly(Reason.OBJECTED);
        assertThat(log.store().history("a").entries())
                .allMatch(entry ->
                        entry.version().owner().equals("a") && entry.version().links() == null);
    }

    @Test
    void erasure_leavesThePersonsObjectionsWithEachId_butNotOneThatWasLiftedUnderAnother() {
        write(
                "'a', 'consentID': 'o', 'objections': [{'purpose': 'marketing'}]",
                "'a', 'consentID': 'p', 'objections': [{'purpose': 'health'}]",
                "'b', 'consentID': 'p'");
        log.erase("b");
        assertThat(log.announced).containsExactlyInAnyOrder("a", "b");
        for (String id : List.of("a", "b")) {
            assertThat(log.store().has(id)).isFalse();
            assertThat(log.reason(id, "marketing")).isEqualTo(Reason.OBJECTED);
            assertThat(log.reason(id, "health")).isNotEqualTo(Reason.OBJECTED);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b", "a b"})
    void erasure_thatWaitedForAHold_countsOnce_whicheverIdsAsked(String asking) {
        ErasureDesk desk = new ErasureDesk(log, log.secret, log.erasures, () -> Instant.ofEpochMilli(log.now++));
        desk.placeHold("a", "Case 1", "dpo");
        Stream.of(asking.split(" "))
                .forEach(id -> assertThat(desk.erase(id, ErasureDesk.Findings.NONE, null))
                        .isEmpty());

        assertThat(desk.liftHold("a", "dpo", 0)).isPresent();

        assertThat(log.announced).containsExactlyInAnyOrder("a", "b");
        assertThat(log.erasures.countBetween(0, Long.MAX_VALUE)).isOne();
    }

    @Test
    void erasures_ofTwoPeopleInOneMillisecond_countTwice() {
        write("'c', 'simplePolicies': [<arts>]");

        assertThat(log.erase("a").at()).isEqualTo(log.erase("c").at());

        assertThat(log.erasures.countBetween(0, Long.MAX_VALUE)).isEqualTo(2);
    }

    @Test
    void erasure_ofASharedId_keepsTheOtherLinksOfItsRecord() {
        write("'a', 'links': ['tablet', 'phone'], 'shared': true");
        log.erase("tablet");
        assertThat(log.store().persons().boundBy("a")).containsExactlyInAnyOrder("a", "b", "phone");
        assertThat(log.reason("a", "arts")).isEqualTo(Reason.PERMITTED);
    }

    @Test
    void restriction_bindsEveryId_andASharedOne_alsoAfterUnlinking() {
        write("'b', 'links': ['tablet'], 'shared': true");
        log.write(Version.measure("a", new Measure(Measure.Type.RESTRICTION, true, null), log.now, "test"));
        assertThat(List.of(log.reason("b", "arts"), log.reason("tablet", "arts")))
                .containsOnly(Reason.RESTRICTED);
        write("'b', 'unlinks': ['a', 'tablet']");
        assertThat(List.of(log.reason("b", "arts"), log.reason("tablet", "arts")))
                .containsOnly(Reason.RESTRICTED);
    }

    @Test
    void wrongLink_onceUndone_hasLiftedNoObjectionAndNoRestriction() {
        write(
                "'a', 'consentID': 'o', 'objections': [{'purpose': 'marketing'}]",
                "'stranger', 'consentID': 'o', 'simplePolicies': [<marketing>]",
                "'a', 'links': ['stranger']");
        assertThat(log.reason("a", "marketing")).isEqualTo(Reason.PERMITTED);
        write("'a', 'unlinks': ['stranger']");
        assertThat(log.reason("a", "marketing")).isEqualTo(Reason.OBJECTED);

        log.write(Version.measure("a", new Measure(Measure.Type.RESTRICTION, true, null), log.now, "test"));
        write("'a', 'links': ['stranger']");
        log.write(Version.measure("stranger", new Measure(Measure.Type.RESTRICTION, false, null), log.now, "test"));
        write("'a', 'unlinks': ['stranger']");
        assertThat(log.reason("a", "news")).isEqualTo(Reason.RESTRICTED);
    }

    @Test
    void wrongLink_onceUndone_leavesBothTheGrantThatTheyHadAlike() {
        write(
                "'stranger', 'consentID': 'c', 'simplePolicies': [<news>, <health>]",
                "'a', 'links': ['stranger']",
                "'a', 'unlinks': ['stranger']");
        assertThat(List.of(log.reason("a", "news"), log.reason("stranger", "news")))
                .containsOnly(Reason.PERMITTED);
        assertThat(log.reason("a", "health")).isEqualTo(Reason.NOT_COVERED);
    }

    @Test
    void formerId_seesOfALinkOnlyItself_andIsPartedWithoutCuttingTheOthers() {
        write("'a', 'links': ['phone', 'stranger'], 'evidence': 'secret'");
        assertThat(log.store().persons().person("stranger").leadingTo("a")).containsExactly("stranger");
        assertThat(log.store().persons().person("b").leadingTo("stranger")).containsExactly("a");
        write("'stranger', 'unlinks': ['a']");
        assertThat(log.store().history("stranger").entries().toString()).doesNotContain("phone", "secret");
    }

    @Test
    void idThatOthersShare_isJudgedApartFromItsPerson() {
        write("'neighbour', 'links': ['b'], 'shared': true");
        assertThat(log.store().persons().judgedAlike("a")).containsExactly("a");
    }

    @Test
    void erasure_ofAnAddress_keepsTheObjectionOfAnotherSpellingsEarlierMark() {
        write("'Cy@Example.org', 'consentID': 'o', 'objections': [{'purpose': 'marketing'}]");
        Subjects.Appender earlierRelease = log.appender();
        earlierRelease.add(new Change.ErasureRequest("Cy@Example.org", log.now), null);
        earlierRelease.awaitStored();
        log.now += 10;
        log.erase("cy@example.org");
        assertThat(log.reason("Cy@Example.org", "marketing")).isEqualTo(Reason.OBJECTED);
    }

    private void write(String... records) {
        for (String record : records) {
            log.now += 10;
            log.write("{'userID': " + record + "}");
        }
        log.now += 10;
    }
}
