package licet.consent.notifications;

import static licet.subjects.MemoryLog.T0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import licet.runtime.consentlog.Announcement;
import licet.subjects.MemoryLog;
import licet.subjects.MemoryRegistry;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExpiryAnnouncerTest {
    @AutoClose
    private final MemoryLog log;

    private final List<Announcement> announced = new ArrayList<>();
    private final MemoryRegistry registry = new MemoryRegistry();

    ExpiryAnnouncerTest(@TempDir Path folder) throws IOException {
        log = new MemoryLog(folder);
    }

    @Test
    void expiry_isAnnouncedOnce_byWhicheverInstanceIsUp_unlessItEndedNothing() {
        ExpiryAnnouncer first = instance();
        first.announce();
        for (String subject : List.of("ana", "withdrawn", "erased")) {
            log.write("{'userID': '%s', 'expires': %d, 'simplePolicies': [<news>]}".formatted(subject, T0 + 5_500));
        }
        log.write("{'userID': 'bo', 'consentID': 'o', 'expires': %d, 'objections': [{'purpose': 'news'}]}"
                .formatted(T0 + 86_400_000));
        log.write("{'process': 'mailer', 'expires': %d, 'simplePolicies': [<news>]}"
                .formatted(T0 + 2 * 86_400_000 + 999));
        log.now += 5_499;
        log.write("{'userID': 'withdrawn'}");
        log.erase("erased");
        first.announce();
        assertThat(announced).isEmpty();

        log.now += 501;
        first.announce();
        instance().announce();
        assertThat(announced)
                .extracting(
                        Announcement::type,
                        notice -> notice.data().path("userID").asText(),
                        Announcement::at)
                .containsExactly(tuple(Item.EXPIRED, "ana", T0 + 5_500));
        assertThat(Item.of(announced.get(0)).uses()).hasSize(1);

        log.now += 30 * 86_400_000L;
        instance().announce();
        first.announce();
        assertThat(announced)
                .extracting(Announcement::type)
                .containsExactly(Item.EXPIRED, Item.OBJECTION_LIFTED, Item.POLICY_CHANGED);
    }

    private ExpiryAnnouncer instance() {
        return new ExpiryAnnouncer(log, MemoryLog.ENGINE.judge(), registry, announced::addAll, log.clock);
    }
}
