package licet.transparency.erasure;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.json.VersionJson;
import licet.policy.model.Links;
import licet.runtime.consentlog.BackupKeys;
import licet.runtime.consentlog.Change;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.service.ServiceContext;
import licet.subjects.ErasureDesk;
import licet.subjects.Subjects;
import licet.subjects.store.ErasureRules;
import licet.transparency.erasure.ErasureReceipt.Outcome;
import licet.transparency.index.LedgerFields;
import licet.transparency.ledger.Prover;
import licet.transparency.store.Backlog;
import licet.transparency.store.Family;
import org.apache.kafka.common.TopicPartition;

/**
 * The part of an erasure that its caller waits for: it has the mark written, and deletes what has been indexed. It does not wait
 * for the checker, which drops the subject's waiting events anyway. {@link ErasureFlow} does that for many erasures at once.
 */
final class PromptErasure {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** For so long, asking again for a subject of whom nothing is left only repeats their erasure. */
    private static final Duration REPEAT = Duration.ofDays(1);

    private final ServiceContext context;
    private final Cluster cluster;
    private final Subjects subjects;
    private final ErasureDesk desk;
    private final Eraser eraser;
    private final Prover prover;
    private final Predicate<String> hasRequests;

    PromptErasure(
            ServiceContext context,
            Subjects subjects,
            ErasureDesk desk,
            Eraser eraser,
            Prover prover,
            Predicate<String> hasRequests) {
        this.hasRequests = hasRequests;
        this.desk = desk;
        this.context = context;
        cluster = context.cluster();
        this.subjects = subjects;
        this.eraser = eraser;
        this.prover = prover;
    }

    /**
     * Erases a subject, and returns the receipt; empty if a hold stands.
     *
     * @param request writes to the log what erases, and returns the mark
     */
    Optional<ObjectNode> run(String subject, Function<ErasureDesk.Findings, Optional<Change.Erasure>> request) {
        String pseudonym = context.secret().pseudonym(subject);
        BiFunction<Change.Erasure, Boolean, ObjectNode> receipt = receipts(subject);
        subjects.awaitLog();
        List<String> linked = desk.idsToErase(subject);
        List<String> unfiled = unfiledSpellings(linked);
        List<String> ids = Stream.concat(linked.stream(), unfiled.stream()).toList();
        ErasureDesk.Findings findings = examine(ids);
        long recently = context.clock().millis() - REPEAT.toMillis();
        Optional<Change.Erasure> repeated = context.erasures().marksOf(pseudonym).stream()
                .limit(1)
                .filter(last -> findings.noDocuments() && last.at() > recently && !hasRequests.test(subject))
                .findFirst();
        if (repeated.isPresent()) {
            return repeated.map(mark -> again(receipt, mark));
        }
        Offsets versions = cluster.ends(Topic.CONSENTS);
        Optional<Change.Erasure> made = request.apply(findings);
        if (made.isPresent()) {
            for (String spelling : unfiled) {
                var unused = desk.erase(spelling, findings, null);
            }
        }
        return made.map(
                mark -> receipt.apply(mark, mark.circumstances().nothingHeld() || deleteDocuments(ids, versions))
                        .<ObjectNode>setAll(prover.forReceipt(mark)));
    }

    /** The receipts of some of a subject's earlier erasures, as they are true now. */
    List<ObjectNode> again(String subject, List<Change.Erasure> marks) {
        BiFunction<Change.Erasure, Boolean, ObjectNode> receipt =
                marks.isEmpty() ? (mark, deleted) -> Json.object() : receipts(subject);
        return marks.stream().map(mark -> again(receipt, mark)).toList();
    }

    private ObjectNode again(BiFunction<Change.Erasure, Boolean, ObjectNode> receipt, Change.Erasure mark) {
        String identity = LedgerFields.identityOfMark(Json.parseOwn(Change.write(mark)));
        try {
            return receipt.apply(mark, !eraser.hasDocuments(mark))
                    .setAll(prover.find(List.of(Family.CHANGES), identity, null)
                            .map(stored -> Json.object()
                                    .put("identity", identity)
                                    .<ObjectNode>set(
                                            "proof", prover.require(stored).json()))
                            .orElseGet(() -> prover.forReceipt(mark)));
        } catch (Unavailable e) {
            return receipt.apply(mark, false).put("identity", identity);
        }
    }

    /** Makes a subject's receipt from a mark, and from whether the index is rid of what that covers. It asks Kafka now, so it cannot fail later. */
    private BiFunction<Change.Erasure, Boolean, ObjectNode> receipts(String subject) {
        Duration period = context.erasures().period();
        List<String> longLived = cluster.topicsKeepingLongerThan(period);
        boolean backedUp = new BackupKeys(cluster).isUsed();
        return (mark, deleted) -> {
            Outcome outcome = mark.circumstances().nothingHeld()
                    ? Outcome.NOTHING_HELD
                    : deleted ? Outcome.DELETED : Outcome.MARKED;
            return new ErasureReceipt(
                            subject,
                            mark,
                            outcome,
                            outcome == Outcome.DELETED && eraser.keepsRefusalAbout(mark.pseudonym()),
                            period,
                            backedUp,
                            longLived)
                    .json();
        };
    }

    /** Whether Licet has anything about a subject but holds, as far as it can tell at once. */
    boolean knows(String subject) {
        try {
            return subjects.store().history(subject).entries().stream()
                            .anyMatch(entry -> !ErasureRules.isHold(entry.version()))
                    || eraser.hasDocuments(context.secret().pseudonym(Links.folded(subject)))
                    || eraser.hasDocuments(context.secret().pseudonym(subject));
        } catch (Unavailable e) {
            return true;
        }
    }

    private List<String> unfiledSpellings(List<String> ids) {
        try {
            return eraser.unfiledSpellings(ids);
        } catch (Unavailable e) {
            return List.of();
        }
    }

    private ErasureDesk.Findings examine(List<String> ids) {
        List<String> pseudonyms = ids.stream().map(context.secret()::pseudonym).toList();
        try {
            eraser.refresh();
            boolean nothing = !hasVersions(ids)
                    && pseudonyms.stream().noneMatch(eraser::hasDocuments)
                    && isNothingOnItsWay(pseudonyms)
                    && !hasVersions(ids);
            return new ErasureDesk.Findings(
                    Math.min(
                            pseudonyms.stream()
                                    .flatMapToLong(pseudonym -> eraser.latestResult(pseudonym).stream())
                                    .max()
                                    .orElse(0),
                            context.clock().millis() + VersionJson.MAX_AHEAD),
                    nothing);
        } catch (Unavailable e) {
            // An erasure does not depend on Elasticsearch.
            return ErasureDesk.Findings.NONE;
        }
    }

    private boolean hasVersions(List<String> ids) {
        subjects.awaitLog();
        return subjects.store().persons().reachedBy(ids.get(0)).stream().anyMatch(subjects.store()::has);
    }

    /** Waits for every record that has been acknowledged to reach the index, and looks for the subject's among them. */
    private boolean isNothingOnItsWay(List<String> pseudonyms) {
        Deadline deadline = Deadline.in(PATIENCE);
        boolean arrived = Backlog.awaitPassed(cluster, Group.CONSENT_STORE, cluster.ends(Topic.FULL_POLICIES), deadline)
                && Backlog.awaitIndexed(cluster, deadline);
        eraser.refresh();
        return arrived && pseudonyms.stream().noneMatch(eraser::hasDocuments);
    }

    /** Whether the index is rid of the subject. If not, it will be, since the mark is on the log. */
    private boolean deleteDocuments(List<String> ids, Offsets versions) {
        try {
            // The indexer may have taken some records before it knew of the mark.
            Map<TopicPartition, Long> taken =
                    new HashMap<>(cluster.ends(Topic.RESULTS, Topic.REJECTED).next());
            ids.stream()
                    .map(id -> new TopicPartition(cluster.name(Topic.CONSENTS), cluster.partitionOf(id)))
                    .forEach(own -> taken.put(own, versions.of(own)));
            boolean indexed = Backlog.awaitPassed(cluster, Group.INDEXER, new Offsets(taken), Deadline.in(PATIENCE));
            eraser.deleteDocuments(ids.stream()
                    .map(id -> context.erasures().markOf(context.secret().pseudonym(id)))
                    .filter(Objects::nonNull)
                    .toList());
            return indexed;
        } catch (Unavailable e) {
            return false;
        }
    }
}
