package licet.consent.notices;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import licet.policy.notice.NoticeVersion;
import licet.policy.notice.Publication;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.registry.Fact;
import licet.subjects.MemoryLog;
import licet.subjects.MemoryRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetirementSweepTest {
    private static final NoticeVersion NOTICE = NoticeVersion.parse("shop", MemoryLog.json("""
            {'texts': {'en': {'title': 'Shop', 'body': 'Text', 'howToWithdraw': 'Click'}},
             'choices': {'news': {'texts': {'en': 'News'}, 'simplePolicies': [<news>]}}}"""));

    @Test
    void retirementWhoseRequestBrokeOff_isFinished(@TempDir Path folder) throws IOException {
        try (MemoryLog log = new MemoryLog(folder)) {
            ChangeLog changes = new ChangeLog(MemoryLog.layout(1), log.secret);
            log.append(List.of(changes.record(Publication.of(NOTICE, log.now, "test", null))));
            log.write("""
                    {'userID': 'ana', 'consentID': 'shop/news', 'simplePolicies': [<news>],
                     'evidence': {'answer': 'yes', 'notice': 'shop', 'choice': 'news', 'noticeVersion': '%s'}}""".formatted(NOTICE.version()));
            log.append(List.of(changes.record(Publication.retiring(NOTICE, ++log.now, "test"))));
            MemoryRegistry facts = new MemoryRegistry();
            RetirementSweep sweep = new RetirementSweep(log, MemoryLog.ENGINE.judge(), facts, log.clock);

            sweep.look();
            assertThat(log.reason("ana", "news").hasConsent()).isTrue();
            sweep.look();
            assertThat(log.reason("ana", "news").hasConsent()).isFalse();
            assertThat(facts.get(Fact.RETIREMENT_DONE.of(NOTICE.version()))).isNotNull();
        }
    }
}
