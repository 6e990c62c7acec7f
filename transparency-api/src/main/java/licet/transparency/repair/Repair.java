package licet.transparency.repair;

import co.elastic.clients.elasticsearch._types.aggregations.TermsAggregationExecutionHint;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import licet.policy.json.Json;
import licet.policy.json.Times;
import licet.policy.json.VersionJson;
import licet.policy.model.Version;
import licet.policy.verdict.Judge;
import licet.runtime.consentlog.Change;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Subscriber;
import licet.runtime.kafka.Topic;
import licet.runtime.worker.Worker;
import licet.transparency.index.Documents;
import licet.transparency.index.Indices;
import licet.transparency.index.Page;
import licet.transparency.index.Queries;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * Has results judged again when a version arrives after events that it governs.
 *
 * <p>It follows the consent log. Once the checker has committed past a version, every later verdict takes it into
 * account; once the indexer has stored all that the checker had written by then, every earlier verdict can be found.
 * Those of the right owner and time that do not name the version go through the checker again. A batch is committed
 * when its revisions are indexed, so a crash only repeats it.
 *
 * <p>A checker that was paused or cut off may still write verdicts that it reached without the version, after another
 * has taken its partition. So the events that are stored by then must be committed too, which only the new owner can
 * do. A stale verdict then either came before the new owner's, and is found, or comes after it, and the index drops it
 * as a duplicate. The new owner writes no revision where nothing changes, so a stale revision may be no duplicate of
 * anything: {@code StaleResults} finds it.
 */
public final class Repair implements Subscriber.Handler {
    /** Each change is up to four clauses, and Elasticsearch may allow as few as 1,024. */
    private static final int CHANGES_PER_QUERY = 200;

    /** Past so many new versions of one subject, all of the subject's results from the earliest on are judged again. */
    private static final int VERSIONS_NAMED = 20;

    private static final int PAGE = 1_000;

    private final Cluster cluster;
    private final Indices indices;
    private final VersionEffects effects;
    private final Counter rechecked;

    public Repair(Cluster cluster, Indices indices, VersionEffects effects, MeterRegistry metrics) {
        this.effects = effects;
        this.cluster = cluster;
        this.indices = indices;
        rechecked = metrics.counter("licet.rechecks");
    }

    @Override
    public void handle(ConsumerRecords<byte[], byte[]> batch, Worker worker) {
        StageWait wait = new StageWait(cluster, worker);
        wait.until(Group.COMPLIANCE_CHECKER, Offsets.after(batch));
        wait.until(Group.COMPLIANCE_CHECKER, eventsBeside(batch));
        Map<ConsumerRecord<byte[], byte[]>, Change> changes = new LinkedHashMap<>();
        batch.forEach(record -> changes.put(record, Change.read(record.value())));
        settle(wait);
        List<Query> queries = queries(changes);
        Query current = Queries.is("rules", Integer.toString(Judge.RULES));
        for (int from = 0; from < queries.size(); from += CHANGES_PER_QUERY) {
            Query affected = Queries.any(queries.subList(from, Math.min(queries.size(), from + CHANGES_PER_QUERY)));
            long sent = recheck(Queries.all(List.of(affected, current)), UnaryOperator.identity(), wait);
            // An index that lacked the mapping of "rules" when it took a result counts it as outdated until it is
            // written again.
            sent += recheck(
                    Queries.all(List.of(affected, Queries.not(current))), result -> result.without("rules"), wait);
            if (sent > 0) {
                settle(wait);
            }
        }
        wait.until(Group.INDEXER, Offsets.after(batch));
        // Every partition has the request, so the first one speaks for all.
        effects.revise(
                changes.values(),
                changes.entrySet().stream()
                        .anyMatch(change -> change.getKey().partition() == 0
                                && change.getValue() instanceof Change.Recheck recheck
                                && recheck.reason() == null
                                && recheck.from() == Times.EARLIEST));
    }

    /** The end of the events on the partitions of these changes. */
    private Offsets eventsBeside(ConsumerRecords<byte[], byte[]> batch) {
        Offsets ends = cluster.ends(Topic.POLICY_LOG);
        return new Offsets(batch.partitions().stream()
                .map(changes -> new TopicPartition(cluster.name(Topic.POLICY_LOG), changes.partition()))
                .collect(Collectors.toMap(events -> events, ends::of)));
    }

    /** For each change, the results that it may have outdated. */
    private List<Query> queries(Map<ConsumerRecord<byte[], byte[]>, Change> changes) {
        List<Version> consents = new ArrayList<>();
        Map<Change, Set<String>> broadcast = new LinkedHashMap<>();
        changes.forEach((record, change) -> {
            if (change instanceof Change.NewVersion added && added.version().kind() == Version.Kind.CONSENT) {
                consents.add(added.version());
            } else if (change instanceof Change.NewVersion || change instanceof Change.Recheck) {
                broadcast.computeIfAbsent(change, any -> new HashSet<>()).add(Integer.toString(record.partition()));
            }
        });
        List<Query> queries = new ArrayList<>();
        Set<String> active = subjectsWithResults(consents);
        consents.stream()
                .filter(consent -> active.contains(consent.owner()))
                .collect(Collectors.groupingBy(Version::owner, LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(versions -> queries.addAll(missed(versions)));
        broadcast.forEach((change, partitions) -> queries.add(Queries.all(List.of(
                Queries.anyOf(Documents.SEARCH + ".partition", partitions),
                change instanceof Change.NewVersion added
                        ? missed(added.version())
                        : requested((Change.Recheck) change)))));
        return queries;
    }

    /** Most consents come before their events, and one search rules those out. */
    private Set<String> subjectsWithResults(List<Version> consents) {
        if (consents.isEmpty()) {
            return Set.of();
        }
        Set<String> subjects = consents.stream().map(Version::owner).collect(Collectors.toSet());
        long from = consents.stream().mapToLong(Version::timestamp).min().orElseThrow();
        var found = indices.search(
                        Indices.Family.RESULTS,
                        search -> search.size(0)
                                .query(Queries.all(
                                        List.of(Queries.anyOf("userID", subjects), Queries.during(from, null))))
                                .aggregations(
                                        "subjects",
                                        aggregation -> aggregation.terms(terms -> terms.field("userID")
                                                .size(subjects.size())
                                                .executionHint(TermsAggregationExecutionHint.Map))))
                .aggregations()
                .get("subjects");
        return found == null
                ? Set.of()
                : found.sterms().buckets().array().stream()
                        .map(bucket -> bucket.key().stringValue())
                        .collect(Collectors.toSet());
    }

    /** A query for each of many versions would have the same results judged again for every group of queries. */
    private static List<Query> missed(List<Version> ofOneSubject) {
        if (ofOneSubject.size() <= VERSIONS_NAMED) {
            return ofOneSubject.stream().map(Repair::missed).toList();
        }
        long from = ofOneSubject.stream().mapToLong(Version::timestamp).min().orElseThrow();
        return List.of(
                Queries.all(List.of(Queries.is("userID", ofOneSubject.get(0).owner()), Queries.during(from, null))));
    }

    private static Query missed(Version version) {
        boolean consent = version.kind() == Version.Kind.CONSENT;
        return Queries.all(List.of(
                Queries.is(VersionJson.ownerKey(version.kind()), version.owner()),
                Queries.during(version.timestamp(), null),
                Queries.not(Queries.is(consent ? "consents" : "applicationPolicies", version.identity()))));
    }

    private static Query requested(Change.Recheck recheck) {
        Query during = Queries.during(recheck.from(), recheck.to());
        String reason = recheck.reason();
        return reason == null ? during : Queries.all(List.of(during, Queries.is("reason", reason)));
    }

    /** Returns how many results were sent. */
    private long recheck(Query query, UnaryOperator<ObjectNode> prepare, StageWait wait) {
        long sent = 0;
        String cursor = null;
        do {
            wait.requireRunning();
            Page page =
                    Page.fetch(indices, new Page.Selection(Indices.Family.RESULTS, query, null, false), PAGE, cursor);
            Outbox outbox = cluster.outbox();
            page.items()
                    .forEach(result -> outbox.add(cluster.bySubject(
                            Topic.RECHECKS, result.path("userID").asText(), Json.bytes(prepare.apply(result)))));
            outbox.awaitStored();
            rechecked.increment(page.items().size());
            sent += page.items().size();
            cursor = page.next();
        } while (cursor != null);
        return sent;
    }

    /** Waits until every recheck sent so far is judged, and every result written by then can be found. */
    private void settle(StageWait wait) {
        wait.untilEnd(Group.COMPLIANCE_CHECKER, Topic.RECHECKS);
        wait.untilEnd(Group.INDEXER, Topic.RESULTS);
        indices.refresh();
    }
}
