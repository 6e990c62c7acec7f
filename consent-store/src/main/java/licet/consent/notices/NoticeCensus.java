package licet.consent.notices;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.Engine;
import licet.policy.model.Version;
import licet.policy.notice.ChoiceAnswer;
import licet.policy.notice.ChoiceHistory;
import licet.policy.notice.ChoiceHistory.State;
import licet.policy.notice.NoticeVersion;
import licet.policy.notice.Widening;
import licet.policy.timeline.Person;
import licet.policy.timeline.Timeline;
import licet.subjects.store.SubjectStore;

/** Questions to everybody who has answered a notice. Each reads every history. For one thread. */
final class NoticeCensus {
    /** How often a choice was answered each way on one day, in UTC. */
    record Day(String day, long yes, long no) {}

    /** {@code people} has the number in each state. */
    record Answers(Map<String, Long> people, List<Day> days) {}

    private final SubjectStore store;
    private final Engine engine;
    private final Widening widening;
    private final long now;

    NoticeCensus(SubjectStore store, Engine engine, long now) {
        this.store = store;
        this.engine = engine;
        this.now = now;
        widening = new Widening(engine);
    }

    /** Visits each person who has agreed to less than a version asks for. */
    void forEachOutdated(NoticeVersion notice, Consumer<String> visitor) {
        forEach(notice, (subject, timeline) -> {
            if (states(notice, timeline).containsValue(State.OUTDATED)) {
                visitor.accept(subject);
            }
        });
    }

    /** How many people a version would outdate on a choice on which they are not outdated now. */
    long outdatedBy(NoticeVersion next, NoticeVersion current) {
        AtomicLong people = new AtomicLong();
        forEach(next, (subject, timeline) -> {
            Map<String, State> before = states(current, timeline);
            if (states(next, timeline).entrySet().stream()
                    .anyMatch(state ->
                            state.getValue() == State.OUTDATED && before.get(state.getKey()) != State.OUTDATED)) {
                people.incrementAndGet();
            }
        });
        return people.get();
    }

    /** By choice. */
    Map<String, Answers> answers(NoticeVersion notice) {
        Map<List<String>, Long> people = new HashMap<>();
        Map<String, SortedMap<String, Day>> days = new HashMap<>();
        forEach(notice, (subject, timeline) -> {
            states(notice, timeline)
                    .forEach((choice, state) -> people.merge(List.of(choice, state.key()), 1L, Long::sum));
            for (Timeline.Entry entry : timeline.entries()) {
                ChoiceAnswer answer = ChoiceAnswer.of(entry.version());
                if (answer != null
                        && answer.notice().equals(notice.id())
                        && notice.choices().containsKey(answer.choice())
                        && (answer.reply() == ChoiceAnswer.Reply.YES || answer.reply() == ChoiceAnswer.Reply.NO)) {
                    String day = LocalDate.ofInstant(
                                    Instant.ofEpochMilli(entry.version().timestamp()), ZoneOffset.UTC)
                            .toString();
                    int yes = answer.reply() == ChoiceAnswer.Reply.YES ? 1 : 0;
                    days.computeIfAbsent(answer.choice(), first -> new TreeMap<>())
                            .merge(
                                    day,
                                    new Day(day, yes, 1L - yes),
                                    (a, b) -> new Day(day, a.yes + b.yes, a.no + b.no));
                }
            }
        });
        Map<String, Answers> answers = new LinkedHashMap<>();
        for (String choice : notice.choices().keySet()) {
            answers.put(
                    choice,
                    new Answers(
                            Stream.of(State.GRANTED, State.REFUSED, State.PENDING, State.OUTDATED)
                                    .collect(Collectors.toMap(
                                            State::key,
                                            state -> people.getOrDefault(List.of(choice, state.key()), 0L))),
                            List.copyOf(
                                    days.getOrDefault(choice, new TreeMap<>()).values())));
        }
        return answers;
    }

    private Map<String, State> states(NoticeVersion notice, Timeline timeline) {
        return new ChoiceHistory(engine.judge(), store.notices(), timeline).states(notice, widening, timeline.now(now));
    }

    /** Visits each person once, under the ID with which they last answered. */
    private void forEach(NoticeVersion notice, BiConsumer<String, Timeline> visitor) {
        store.forEach(
                Version.Kind.CONSENT,
                own -> lastToAnswer(notice, own).ifPresent(id -> {
                    Timeline person = store.persons().hasKin() ? store.history(id) : own;
                    if (lastToAnswer(notice, person).filter(id::equals).isPresent()) {
                        visitor.accept(id, person);
                    }
                }));
    }

    private static Optional<String> lastToAnswer(NoticeVersion notice, Timeline timeline) {
        String prefix = NoticeVersion.consentId(notice.id(), "");
        return timeline.entries().stream()
                .map(Timeline.Entry::version)
                .filter(version -> !Person.isInherited(version)
                        && (version.isPending()
                                || String.valueOf(version.consentId()).startsWith(prefix)))
                .reduce((earlier, later) -> later)
                .map(Version::owner);
    }
}
