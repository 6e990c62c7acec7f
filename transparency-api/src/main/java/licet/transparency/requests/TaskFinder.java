package licet.transparency.requests;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.runtime.failure.Deadline;
import licet.runtime.kafka.Cluster;
import licet.subjects.Subjects;
import licet.transparency.store.Aggregate;
import licet.transparency.store.Backlog;
import licet.transparency.store.Counts;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.People;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Selection;

/** Works out which applications must hear of a request, and who has had the person's data. It comes before an erasure, which takes the evidence away. */
final class TaskFinder {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int AT_ONCE = 1_000;
    private static final Aggregate.MostFrequent RECIPIENTS = new Aggregate.MostFrequent(Field.RECIPIENT, 1_000);

    private static final Aggregate.MostFrequent SPELLINGS = new Aggregate.MostFrequent(Field.SUBJECT, 1_000);

    /** The person's IDs with every spelling that has been logged, the tasks in the order of their applications' names, and the recipients' terms. */
    record Found(List<String> ids, List<Task> tasks, List<String> recipients) {}

    private final Cluster cluster;
    private final People people;
    private final ResultStore store;
    private final Subjects subjects;
    private final Judge judge;

    TaskFinder(Cluster cluster, People people, Subjects subjects, Judge judge) {
        this.cluster = cluster;
        this.people = people;
        store = people.results();
        this.subjects = subjects;
        this.judge = judge;
    }

    /** {@code added} are the systems that a controller names. */
    Found find(List<String> ids, List<String> added, long now) {
        store.requireAnswering();
        boolean indexed = Backlog.awaitIndexed(cluster, Deadline.in(PATIENCE));
        store.refresh(List.of(Family.RESULTS));
        Map<String, Task> tasks = new TreeMap<>();
        BiConsumer<String, Task.Why> add = (name, why) -> tasks.putIfAbsent(name, Task.open(name, why));
        Selection uses = Family.RESULTS.where(people.under(ids));
        store.forEachValue(
                uses,
                Field.APPLICATION,
                AT_ONCE,
                seen -> seen.keySet().forEach(name -> add.accept(name, Task.Why.SEEN)));
        Counts logged = store.count(uses, RECIPIENTS, SPELLINGS, Aggregate.FIRST);

        List<Version> history = subjects.store().history(ids.get(0)).entries().stream()
                .map(Timeline.Entry::version)
                .filter(version -> !version.isErasure())
                .toList();
        long since = history.stream()
                .mapToLong(Version::earliest)
                .reduce(logged.total() == 0 ? now : Math.min(now, logged.get(Aggregate.FIRST)), Math::min);
        List<Terms> granted = history.stream()
                .flatMap(version -> version.policies().stream())
                .map(Policy::terms)
                .distinct()
                .toList();
        for (String name : subjects.store().applications()) {
            if (policiesSince(subjects.store().application(name), since)
                    .anyMatch(policy -> policy.legalBasis() != null
                            || granted.stream().anyMatch(grant -> judge.touches(policy.terms(), grant)))) {
                add.accept(name, Task.Why.POLICY);
            }
        }
        added.forEach(name -> add.accept(name, Task.Why.ADDED));
        if (!indexed) {
            subjects.store().applications().forEach(name -> add.accept(name, Task.Why.DOUBT));
            store.forEachValue(
                    Family.RESULTS.where(),
                    Field.APPLICATION,
                    AT_ONCE,
                    all -> all.keySet().forEach(name -> add.accept(name, Task.Why.DOUBT)));
        }
        return new Found(
                Stream.concat(ids.stream(), logged.get(SPELLINGS).rows().keySet().stream())
                        .distinct()
                        .toList(),
                List.copyOf(tasks.values()),
                List.copyOf(logged.get(RECIPIENTS).rows().keySet()));
    }

    /** An application may still hold what it got under a policy that has lapsed, unless that was before the person's first record. */
    private Stream<Policy> policiesSince(CompiledTimeline application, long since) {
        return Stream.concat(
                        judge.policiesAtOnce(application, since).stream(),
                        application.timeline().entries().stream()
                                .map(Timeline.Entry::version)
                                .filter(version -> version.timestamp() >= since)
                                .flatMap(version -> version.policies().stream()))
                .distinct();
    }
}
