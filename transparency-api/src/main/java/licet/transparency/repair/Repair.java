package licet.transparency.repair;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import licet.policy.json.Json;
import licet.policy.json.Times;
import licet.policy.model.Links;
import licet.policy.model.Version;
import licet.policy.timeline.Person;
import licet.policy.verdict.Judge;
import licet.runtime.consentlog.Change;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Subscriber;
import licet.runtime.kafka.Topic;
import licet.runtime.worker.Worker;
import licet.transparency.pipeline.Pipeline;
import licet.transparency.pipeline.StageWait;
import licet.transparency.store.Aggregate;
import licet.transparency.store.Condition;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.Page;
import licet.transparency.store.People;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Selection;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * Has results judged again when a version arrives after events that it governs.
 *
 * <p>The checker keeps no events, so they are found among the results. For each batch of the consent log:
 *
 * <ol>
 *   <li>Wait until the checker has committed past the events that are stored by now. It judges every later one with these versions.
 *   <li>Wait until the indexer has stored what the checker had written by then. Every earlier verdict can then be found.
 *   <li>Send the results of the right owner and time that do not name a new version through the checker again.
 *   <li>Wait until the revisions are indexed. Only then is the batch committed, so a crash merely repeats it.
 * </ol>
 *
 * <p>A checker that was paused or cut off may wake after another has taken its partition, and write verdicts that it reached
 * without the version. But only the new owner can commit in the first step, and it has then written a verdict for each of those
 * events: an outdated one that came earlier is found here, and one
 * that comes later is dropped as a duplicate. An outdated revision has no such counterpart, so {@code StaleResults} finds it.
 */
public final class Repair implements Subscriber.Handler {
    /** Each change is up to four clauses, and Elasticsearch may allow as few as 1,024. */
    private static final int CHANGES_PER_QUERY = 200;

    /** Past so many new versions of one subject, all of the subject's results from the earliest on are judged again. */
    private static final int VERSIONS_NAMED = 20;

    private static final int PAGE = 1_000;

    /** Elasticsearch takes 65,536 terms in a query, and answers with as many buckets. */
    private static final int MAX_IDS_PER_QUERY = 30_000;

    private final Pipeline pipeline;
    private final ResultStore store;
    private final People people;
    private final VersionEffects effects;
    private final Counter rechecked;

    public Repair(Pipeline pipeline, People people, VersionEffects effects, MeterRegistry metrics) {
        this.effects = effects;
        this.pipeline = pipeline;
        this.people = people;
        store = people.results();
        rechecked = metrics.counter("licet.rechecks");
    }

    @Override
    public void handle(ConsumerRecords<byte[], byte[]> batch, Worker worker) {

        Map<ConsumerRecord<byte[], byte[]>, Change> changes = new LinkedHashMap<>();
        batch.forEach(record -> changes.put(record, Change.read(record.value())));
        pipeline.await(Group.COMPLIANCE_CHECKER, eventsBeside(batch, changes.values()), worker);
        settle(worker);
        List<Condition> outdated = outdated(changes);
        Condition current = Condition.is(Field.RULES, Integer.toString(Judge.RULES));
        for (List<Condition> some : Lists.partition(outdated, CHANGES_PER_QUERY)) {
            Condition affected = new Condition.Either(some);
            long sent = recheck(Family.RESULTS.where(affected, current), UnaryOperator.identity(), worker);
            // An index that lacked the mapping of "rules" when it took a result counts it as outdated until it is
            // written again.
            sent += recheck(
                    Family.RESULTS.where(affected, Condition.not(current)), result -> result.without("rules"), worker);
            if (sent > 0) {
                settle(worker);
            }
        }
        pipeline.await(Group.INDEXER, Offsets.after(batch), worker);
        // Every partition has the request, so the first one speaks for all.
        effects.revise(
                changes.values(),
                changes.entrySet().stream()
                        .anyMatch(change -> change.getKey().partition() == 0
                                && change.getValue() instanceof Change.Recheck recheck
                                && recheck.reason() == null
                                && recheck.from() == Times.EARLIEST));
    }

    /** The end of the events on the partitions of these changes or, where another ID may be the same person's, on all. */
    private Offsets eventsBeside(ConsumerRecords<byte[], byte[]> batch, Collection<Change> changes) {
        Offsets ends = pipeline.ends(Topic.POLICY_LOG);
        return people.subjects().persons().hasKin()
                        || changes.stream()
                                .anyMatch(change -> change instanceof Change.NewVersion added
                                        && Links.isAddress(added.version().owner()))
                ? ends
                : new Offsets(batch.partitions().stream()
                        .map(log -> new TopicPartition(pipeline.name(Topic.POLICY_LOG), log.partition()))
                        .collect(Collectors.toMap(events -> events, ends::of)));
    }

    /** For each change, the results that it may have outdated. */
    private List<Condition> outdated(Map<ConsumerRecord<byte[], byte[]>, Change> changes) {
        List<Version> consents = new ArrayList<>();
        Map<Change, Set<String>> broadcast = new LinkedHashMap<>();
        changes.forEach((record, change) -> {
            if (change instanceof Change.NewVersion added && added.version().kind() == Version.Kind.CONSENT) {
                // What an erasure has bequeathed only keeps things as they were.
                if (!Person.isInherited(added.version())) {
                    consents.add(added.version());
                }
            } else if (change instanceof Change.NewVersion || change instanceof Change.Recheck) {
                broadcast.computeIfAbsent(change, any -> new HashSet<>()).add(Integer.toString(record.partition()));
            }
        });
        List<Condition> outdated = new ArrayList<>();
        Map<String, List<Version>> byOwner = consents.stream()
                .collect(Collectors.groupingBy(Version::owner, LinkedHashMap::new, Collectors.toList()));
        Map<String, List<String>> reached =
                Maps.toMap(byOwner.keySet(), people.subjects().persons()::reachedBy);
        Predicate<String> active =
                withResults(reached.values().stream().flatMap(List::stream).collect(Collectors.toSet()), consents);
        reached.forEach((owner, ids) -> {
            if (ids.stream().anyMatch(active)) {
                outdated.addAll(missed(requireNonNull(byOwner.get(owner)), people.under(ids)));
            }
        });
        broadcast.forEach((change, partitions) -> outdated.add(Condition.all(
                Condition.anyOf(Field.PARTITION, partitions),
                change instanceof Change.NewVersion added
                        ? missed(
                                added.version(),
                                Condition.is(Field.APPLICATION, added.version().owner()),
                                Field.APPLICATION_POLICIES)
                        : requested((Change.Recheck) change))));
        return outdated;
    }

    /** Most consents come before their events, and one search rules those out. */
    private Predicate<String> withResults(Set<String> ids, List<Version> consents) {
        if (ids.isEmpty() || ids.size() > MAX_IDS_PER_QUERY) {
            return any -> true;
        }
        long from = consents.stream().mapToLong(Version::earliest).min().orElseThrow();
        var spellings = new Aggregate.MostFrequent(Field.SUBJECT, 2 * ids.size());
        Aggregate.Ranking found = store.count(
                        Family.RESULTS.where(people.under(ids), Condition.during(from, null)), spellings)
                .get(spellings);
        return found.others() > 0
                ? any -> true
                : found.rows().keySet().stream().map(Links::folded).collect(Collectors.toSet())::contains;
    }

    /** A query for each of many versions would have the same results judged again for every group of queries. */
    private static List<Condition> missed(List<Version> ofOneSubject, Condition reached) {
        if (ofOneSubject.size() <= VERSIONS_NAMED) {
            return ofOneSubject.stream()
                    .map(version -> missed(version, reached, Field.CONSENTS))
                    .toList();
        }
        return List.of(Condition.all(
                reached,
                Condition.during(
                        ofOneSubject.stream().mapToLong(Version::earliest).min().orElseThrow(), null)));
    }

    private static Condition missed(Version version, Condition governed, Field naming) {
        return Condition.all(
                governed,
                Condition.during(version.links() == null ? version.timestamp() : version.earliest(), null),
                Condition.not(Condition.is(naming, version.identity())));
    }

    private static Condition requested(Change.Recheck recheck) {
        Condition during = Condition.during(recheck.from(), recheck.to());
        String reason = recheck.reason();
        return reason == null ? during : Condition.all(during, Condition.is(Field.REASON, reason));
    }

    /** Returns how many results were sent. */
    private long recheck(Selection results, UnaryOperator<ObjectNode> prepare, Worker worker) {
        long sent = 0;
        String cursor = null;
        do {
            StageWait.requireRunning(worker);
            Page page = store.page(results, PAGE, cursor, () -> {});
            pipeline.send(page.items().stream()
                    .map(result -> pipeline.bySubject(
                            Topic.RECHECKS, result.path("userID").asText(), Json.bytes(prepare.apply(result))))
                    .toList());
            rechecked.increment(page.items().size());
            sent += page.items().size();
            cursor = page.next();
        } while (cursor != null);
        return sent;
    }

    /** Waits until every recheck sent so far is judged, and every result written by then can be found. */
    private void settle(Worker worker) {
        pipeline.await(Group.COMPLIANCE_CHECKER, pipeline.ends(Topic.RECHECKS), worker);
        pipeline.await(Group.INDEXER, pipeline.ends(Topic.RESULTS), worker);
        store.refresh(List.of(Family.RESULTS));
    }
}
