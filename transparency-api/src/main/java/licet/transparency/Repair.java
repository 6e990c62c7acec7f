package licet.transparency;

import co.elastic.clients.elasticsearch._types.aggregations.TermsAggregationExecutionHint;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import licet.policy.json.Json;
import licet.policy.json.VersionJson;
import licet.policy.model.Version;
import licet.runtime.Erasures;
import licet.runtime.Node;
import licet.runtime.Unavailable;
import licet.runtime.Worker;
import licet.runtime.http.Problem;
import licet.runtime.kafka.Change;
import licet.runtime.kafka.ChangeLog;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Subscriber;
import licet.runtime.kafka.Topic;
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
 * do. A stale verdict then either came before the new owner's, and is found, or meets it in the index, and is dropped.
 * The new owner writes no revision where nothing changes, so a stale revision may meet none: {@link StaleResults} finds it.
 */
final class Repair implements Subscriber.Handler {
    /** Each change is up to four clauses, and Elasticsearch may allow as few as 1,024. */
    private static final int CHANGES_PER_QUERY = 200;

    private static final int PAGE = 1_000;
    private static final Duration POLL = Duration.ofMillis(100);

    private final Cluster cluster;
    private final Indices indices;
    private final Erasures erasures;
    private final Eraser eraser;
    private final Counter rechecked;

    Repair(Node node, Indices indices, Eraser eraser) {
        erasures = node.erasures();
        this.eraser = eraser;
        cluster = node.cluster();
        this.indices = indices;
        rechecked = node.metrics().counter("licet.rechecks");
    }

    /** Names the present end of the consent log. */
    String position() {
        Offsets ends = cluster.ends(Topic.CONSENTS);
        return cluster.partitions(Topic.CONSENTS).stream()
                .map(partition -> Long.toString(ends.of(partition), Character.MAX_RADIX))
                .collect(Collectors.joining("-"));
    }

    /** Whether everything before a {@link #position} has had its effect. */
    boolean hasPassed(String position) {
        List<String> ends = List.of(position.split("-", -1));
        if (ends.size() != cluster.partitions() || !ends.stream().allMatch(end -> end.matches("[0-9a-z]{1,12}"))) {
            throw new Problem(404, "this is not the \"progress\" of a recheck");
        }
        Offsets done = cluster.committed(Group.REPAIR);
        return cluster.partitions(Topic.CONSENTS).stream()
                .allMatch(partition ->
                        done.of(partition) >= Long.parseLong(ends.get(partition.partition()), Character.MAX_RADIX));
    }

    @Override
    public void handle(ConsumerRecords<byte[], byte[]> batch, Worker worker) {
        await(Group.COMPLIANCE_CHECKER, Offsets.after(batch), worker);
        await(Group.COMPLIANCE_CHECKER, eventsBeside(batch), worker);
        Map<ConsumerRecord<byte[], byte[]>, Change> changes = new LinkedHashMap<>();
        batch.forEach(record -> changes.put(record, Change.read(record.value())));
        erase(changes, worker);
        settle(worker);
        List<Query> queries = queries(changes);
        for (int from = 0; from < queries.size(); from += CHANGES_PER_QUERY) {
            if (recheck(
                    Queries.any(queries.subList(from, Math.min(queries.size(), from + CHANGES_PER_QUERY))), worker)) {
                settle(worker);
            }
        }
    }

    /** The end of the events on the partitions of these changes. */
    private Offsets eventsBeside(ConsumerRecords<byte[], byte[]> batch) {
        Offsets ends = cluster.ends(Topic.POLICY_LOG);
        return new Offsets(batch.partitions().stream()
                .map(changes -> new TopicPartition(cluster.name(Topic.POLICY_LOG), changes.partition()))
                .collect(Collectors.toMap(events -> events, ends::of)));
    }

    /** An erasure waits for everything that was on its way to the index. */
    private void erase(Map<ConsumerRecord<byte[], byte[]>, Change> changes, Worker worker) {
        List<Change.Erasure> erased = new ArrayList<>();
        Set<Integer> partitions = new HashSet<>();
        Outbox stragglers = cluster.outbox();
        changes.forEach((record, change) -> {
            if (change instanceof Change.Erasure erasure) {
                erasures.add(erasure);
                erased.add(erasure);
                partitions.add(record.partition());
            } else if (change instanceof Change.NewVersion added && erasures.covers(added.version())) {
                stragglers.add(ChangeLog.tombstone(record));
            }
        });
        stragglers.awaitStored();
        if (!erased.isEmpty()) {
            await(Group.LOG_INGEST, cluster.ends(Topic.APPLICATION_LOGS), worker);
            await(Group.CONSENT_STORE, cluster.ends(Topic.FULL_POLICIES), worker);
            await(Group.COMPLIANCE_CHECKER, cluster.ends(Topic.POLICY_LOG, Topic.RECHECKS), worker);
            await(Group.INDEXER, cluster.ends(Topic.RESULTS, Topic.CONSENTS, Topic.REJECTED), worker);
            eraser.erase(erased, partitions);
        }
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
                .forEach(consent -> queries.add(missed(consent)));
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

    /** Returns whether there was any result to send. */
    private boolean recheck(Query query, Worker worker) {
        boolean any = false;
        String cursor = null;
        do {
            requireRunning(worker.isRunning());
            Page page = Page.fetch(
                    indices,
                    Indices.Family.RESULTS,
                    PAGE,
                    cursor,
                    search -> search.query(query).trackTotalHits(total -> total.enabled(false)));
            Outbox outbox = cluster.outbox();
            page.items()
                    .forEach(result -> outbox.add(cluster.bySubject(
                            Topic.RECHECKS, result.path("userID").asText(), Json.bytes(result))));
            outbox.awaitStored();
            rechecked.increment(page.items().size());
            any |= !page.items().isEmpty();
            cursor = page.next();
        } while (cursor != null);
        return any;
    }

    /** Waits until every recheck sent so far is judged, and every result written by then can be found. */
    private void settle(Worker worker) {
        await(Group.COMPLIANCE_CHECKER, cluster.ends(Topic.RECHECKS), worker);
        await(Group.INDEXER, cluster.ends(Topic.RESULTS), worker);
        indices.refresh();
    }

    private void await(Group group, Offsets target, Worker worker) {
        while (!hasCommitted(group, target)) {
            requireRunning(worker.pause(POLL));
        }
    }

    /** Not while Kafka is silent. To fail then would start the batch again, after a rebalance. */
    private boolean hasCommitted(Group group, Offsets target) {
        try {
            return cluster.committed(group).reach(target);
        } catch (Unavailable e) {
            return false;
        }
    }

    private static void requireRunning(boolean running) {
        if (!running) {
            throw new Unavailable("Licet is stopping");
        }
    }
}
