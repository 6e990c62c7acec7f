package licet.transparency.erasure;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import licet.policy.model.Measure;
import licet.policy.model.Version;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.consentlog.AtomicWriter;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.consentlog.ConsentEnds;
import licet.runtime.consentlog.ConsentLogIndex;
import licet.runtime.failure.Unavailable;
import licet.runtime.intake.WaitingSubjects;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import licet.runtime.service.ServiceContext;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Reads one subject's part of the consent log, and writes holds, deferred erasures and marks to it. Safe to share between threads. */
public final class SubjectLog implements AutoCloseable {
    private static final Duration RELAY_PATIENCE = Duration.ofSeconds(10);

    private final ServiceContext context;
    private final Cluster cluster;
    private final ChangeLog log;
    private final ConsentEnds ends;
    private final ConsentLogIndex index;
    private final AtomicWriter transactions;

    public SubjectLog(ServiceContext context) {
        this.context = context;
        cluster = context.cluster();
        log = new ChangeLog(cluster, context.secret());
        ends = new ConsentEnds(cluster, new WaitingSubjects(context));
        index = new ConsentLogIndex(cluster, context.erasures());
        transactions = new AtomicWriter(cluster);
    }

    /** The pseudonyms of all who are under a legal hold. */
    public Set<String> held() {
        return index.held();
    }

    /** A subject's consent, with every version that was on the log before this call. */
    public CompiledTimeline consent(String subject) {
        return read(subject).timeline();
    }

    /** All that was on the log before this call, which includes every hold that has been acknowledged. */
    SubjectRecords read(String subject) {
        long clock = System.currentTimeMillis();
        return read(subject, clock, cluster.ends(Topic.CONSENTS));
    }

    /**
     * The same, once the log also has what {@code full-policies} holds. An objection that waits there would be lost to
     * an erasure that had not seen it.
     *
     * @throws Unavailable if no consent store passes it on
     */
    SubjectRecords readForErasure(String subject) {
        long clock = System.currentTimeMillis();
        Instant deadline = Instant.now().plus(RELAY_PATIENCE);
        ConsentEnds.Ends relayed;
        synchronized (ends) {
            relayed = ends.fetch(pause -> {
                LockSupport.parkNanos(pause.toNanos());
                return Instant.now().isBefore(deadline);
            });
        }
        if (relayed.waiting().contains(subject)) {
            throw new Unavailable("a producer's open transaction on full-policies holds up a record of this subject");
        }
        return read(subject, clock, relayed.offsets());
    }

    private SubjectRecords read(String subject, long clock, Offsets upTo) {
        String pseudonym = context.secret().pseudonym(subject);
        List<ConsumerRecord<byte[], byte[]>> records = index.recordsOf(pseudonym, cluster.partitionOf(subject), upTo);
        List<Change> changes =
                records.stream().map(record -> Change.read(record.value())).toList();
        return new SubjectRecords(
                subject, pseudonym, changes, Offsets.after(records), clock, context.erasures(), context.engine());
    }

    /** Places or lifts a hold. */
    void write(SubjectRecords records, Measure hold, String by) {
        store(log.record(Version.measure(records.subject(), hold, records.next(), by)));
    }

    /** Notes an erasure that must wait, unless one waits already, and returns the one that does. */
    Change.ErasureRequest defer(SubjectRecords records) {
        Change.ErasureRequest request = records.request();
        if (request == null) {
            request = new Change.ErasureRequest(records.subject(), records.now());
            store(log.record(request));
        }
        return request;
    }

    /** Writes the mark of an erasure. From then on it completes, whatever crashes. */
    Change.Erasure mark(SubjectRecords records, long atLeast) {
        Change.Erasure mark = records.mark(atLeast);
        transactions.write(log.records(records.subject(), mark));
        context.erasures().add(mark);
        return mark;
    }

    /** Writes a tombstone for each record that the marks among these cover. */
    void removeErased(List<ConsumerRecord<byte[], byte[]>> marks) {
        Offsets upTo = cluster.ends(Topic.CONSENTS);
        Outbox outbox = cluster.outbox();
        for (ConsumerRecord<byte[], byte[]> mark : marks) {
            if (Change.read(mark.value()) instanceof Change.Erasure erasure) {
                index.recordsOf(erasure.pseudonym(), mark.partition(), upTo).stream()
                        .filter(record -> context.erasures().covers(Change.read(record.value())))
                        .forEach(record -> outbox.add(ChangeLog.tombstone(record)));
            }
        }
        outbox.awaitStored();
    }

    private void store(ProducerRecord<byte[], byte[]> record) {
        Outbox outbox = cluster.outbox();
        outbox.add(record);
        outbox.awaitStored();
    }

    @Override
    public void close() {
        index.close();
        transactions.close();
    }
}
