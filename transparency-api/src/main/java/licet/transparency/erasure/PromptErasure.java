package licet.transparency.erasure;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import licet.policy.json.VersionJson;
import licet.runtime.consentlog.BackupKeys;
import licet.runtime.consentlog.Change;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.transparency.erasure.ErasureReceipt.Outcome;
import licet.transparency.ledger.Prover;
import org.apache.kafka.common.TopicPartition;

/**
 * The part of an erasure that its caller waits for: it writes the mark, and deletes what has been indexed. It does not wait
 * for the checker, which drops the subject's waiting events anyway. {@link ErasureFlow} does that for many erasures at once.
 */
final class PromptErasure {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /**
     * What the index had before the erasure.
     *
     * @param empty it is certain that nothing was held
     * @param latest a time that covers every result, even one from a host whose clock is ahead
     */
    private record Survey(boolean empty, long latest) {}

    private final Cluster cluster;
    private final Duration period;
    private final SubjectLog log;
    private final Eraser eraser;
    private final Prover prover;

    PromptErasure(Cluster cluster, Duration period, SubjectLog log, Eraser eraser, Prover prover) {
        this.prover = prover;
        this.cluster = cluster;
        this.period = period;
        this.log = log;
        this.eraser = eraser;
    }

    /** What precedes an erasure of one subject. It may wait for seconds, so it comes before the log is read. */
    final class Prepared {
        private final List<String> longLived = cluster.topicsKeepingLongerThan(period);
        private final boolean backedUp = new BackupKeys(cluster).isUsed();
        private final Survey survey;

        private Prepared(SubjectRecords known) {
            survey = survey(known);
        }

        /** Erases the subject whose records have just been read, and returns the receipt. */
        ObjectNode erase(SubjectRecords records) {
            Change.Erasure mark = log.mark(records, Math.min(survey.latest, records.now() + VersionJson.MAX_AHEAD));
            Outcome outcome = survey.empty && !records.hasVersions()
                    ? Outcome.NOTHING_HELD
                    : deleteDocuments(records, mark) ? Outcome.DELETED : Outcome.MARKED;
            return new ErasureReceipt(records.subject(), mark, outcome, period, backedUp, longLived)
                    .json()
                    .setAll(prover.forReceipt(mark));
        }
    }

    Prepared prepare(SubjectRecords known) {
        return new Prepared(known);
    }

    private Survey survey(SubjectRecords known) {
        try {
            eraser.refresh();
            boolean empty = !known.hasVersions() && !eraser.hasDocuments(known.pseudonym()) && isNothingOnItsWay(known);
            return new Survey(empty, eraser.latestResult(known.pseudonym()).orElse(0));
        } catch (Unavailable e) {
            // An erasure does not depend on Elasticsearch.
            return new Survey(false, 0);
        }
    }

    /** Waits for every record that has been acknowledged to reach the index, and looks for the subject's among them. */
    private boolean isNothingOnItsWay(SubjectRecords known) {
        Instant deadline = Instant.now().plus(PATIENCE);
        boolean arrived = await(Group.LOG_INGEST, cluster.ends(Topic.APPLICATION_LOGS), deadline)
                && await(Group.CONSENT_STORE, cluster.ends(Topic.FULL_POLICIES), deadline)
                && await(Group.COMPLIANCE_CHECKER, cluster.ends(Topic.POLICY_LOG), deadline)
                && await(Group.INDEXER, cluster.ends(Topic.RESULTS, Topic.REJECTED), deadline);
        eraser.refresh();
        return arrived && !eraser.hasDocuments(known.pseudonym());
    }

    /** Whether the index is rid of the subject. If not, it will be, since the mark is on the log. */
    private boolean deleteDocuments(SubjectRecords records, Change.Erasure mark) {
        try {
            // The indexer may have taken some records before it knew of the mark.
            Map<TopicPartition, Long> taken =
                    new HashMap<>(cluster.ends(Topic.RESULTS, Topic.REJECTED).next());
            taken.putAll(records.end().next());
            boolean indexed =
                    await(Group.INDEXER, new Offsets(taken), Instant.now().plus(PATIENCE));
            eraser.deleteDocuments(List.of(mark));
            return indexed;
        } catch (Unavailable e) {
            return false;
        }
    }

    private boolean await(Group group, Offsets target, Instant deadline) {
        return cluster.awaitCommitted(group, target, deadline).reach(target);
    }
}
