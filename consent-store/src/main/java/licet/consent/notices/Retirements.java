package licet.consent.notices;

import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import licet.policy.model.Version;
import licet.policy.notice.ChoiceAnswer;
import licet.policy.notice.ChoiceHistory;
import licet.policy.notice.NoticeBook;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.Judge;
import licet.subjects.Subjects;
import licet.subjects.store.SubjectStore;

/**
 * Ends the grants of retired versions, by ordinary versions that histories, the feed and the ledger then show.
 *
 * <p>A grant may cross a retirement. Whoever retires goes through everybody once the retirement is on the log, and whoever grants looks
 * for a retirement once the grant is there. So at least one of the two sees both.
 */
public final class Retirements {
    private final Subjects subjects;
    private final Judge judge;
    private final InstantSource clock;

    /** By notice and version, those who have been given a grant. */
    private final Map<List<String>, Set<String>> granted = new HashMap<>();

    /** For one request, or one batch of a topic. */
    public Retirements(Subjects subjects, Judge judge, InstantSource clock) {
        this.subjects = subjects;
        this.judge = judge;
        this.clock = clock;
    }

    /** Takes note of any version that is being stored. */
    public void note(Version version) {
        ChoiceAnswer answer = version.grants() ? ChoiceAnswer.of(version) : null;
        if (answer != null) {
            granted.computeIfAbsent(
                            List.of(answer.notice(), String.valueOf(answer.noticeVersion())), first -> new HashSet<>())
                    .add(version.owner());
        }
    }

    /** Ends those of the noted grants whose version has been retired. They must have been stored. */
    public void endNoted() {
        if (granted.isEmpty()) {
            return;
        }
        subjects.awaitLog();
        end(
                visitor -> granted.forEach((version, owners) -> {
                    NoticeBook.Edition edition = subjects.store().notices().edition(version.get(0), version.get(1));
                    if (edition != null && edition.retiredAt() != null) {
                        owners.forEach(owner -> visitor.accept(subjects.store().own(owner)));
                    }
                }),
                "retirement");
        granted.clear();
    }

    /** Ends everybody's, and returns how many there were. */
    long endAll(String by) {
        subjects.awaitLog();
        return end(visitor -> subjects.store().forEach(Version.Kind.CONSENT, visitor), by);
    }

    /** {@code ids} visits the versions of one ID at a time. A grant may have been replaced under a linked ID, so the person's history decides. */
    private long end(Consumer<Consumer<Timeline>> ids, String by) {
        Subjects.Appender log = subjects.appender();
        AtomicLong ended = new AtomicLong();
        ids.accept(own -> own.entries().stream()
                .map(Timeline.Entry::version)
                .filter(Version::grants)
                .limit(1)
                .map(Version::owner)
                .forEach(owner -> {
                    SubjectStore store = subjects.store();
                    for (Version end : new ChoiceHistory(
                                    judge, store.notices(), store.persons().hasKin() ? store.history(owner) : own)
                            .endsOfRetired(new Version.Receipt(clock.millis(), by, false))) {
                        if (end.owner().equals(owner)) {
                            log.add(end, null);
                            ended.incrementAndGet();
                        }
                    }
                }));
        log.awaitStored();
        return ended.get();
    }
}
