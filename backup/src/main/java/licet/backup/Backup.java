package licet.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import licet.ledger.Commitment;
import licet.ledger.Ledger;
import licet.policy.json.EventJson;
import licet.policy.model.Event;
import licet.policy.model.Refusal;
import licet.runtime.consentlog.BackupKey;
import licet.runtime.consentlog.BackupKeys;
import licet.runtime.consentlog.Change;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.EventHeaders;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.ProvenanceHeader;
import licet.runtime.kafka.Topic;
import licet.runtime.registry.Fact;
import licet.runtime.registry.RegistryView;
import licet.runtime.scratch.DiskTable;
import licet.runtime.service.ServiceContext;
import licet.transparency.maintenance.IndexContents;
import licet.transparency.requests.RequestBackup;
import licet.transparency.store.Family;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Copies an installation into an archive while it runs.
 *
 * <p>There is no snapshot across topics and indices, and records keep moving from one to the next. But a service commits
 * past a record only once it has stored the record's effect downstream. So the backup reads the pipeline from upstream to
 * downstream, each topic from its consumer's committed offset on. A record that moves meanwhile is then read twice, which a
 * restore makes one again, and is never missed. The end of the consent log is read last, so that the archive has every
 * version that one of its results names.
 */
public final class Backup implements AutoCloseable {
    /** How long a service may leave a public topic unread. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final String id = UUID.randomUUID().toString();
    private final ServiceContext context;
    private final Cluster cluster;
    private final RegistryView facts;
    private final IndexContents index;
    private final BackupKeys keys;
    private final DiskTable keysBySubjects = new DiskTable();
    private final Outbox newKeys;
    private final ArchiveWriter archive;
    private final LedgerBackup ledger;
    private final DocumentReader documents = new DocumentReader();
    private final EntryCounts contents = new EntryCounts();

    public Backup(ServiceContext context, RegistryView facts, IndexContents index, OutputStream target)
            throws IOException {
        this.context = context;
        this.facts = facts;
        this.index = index;
        cluster = context.cluster();
        keys = new BackupKeys(cluster);
        newKeys = cluster.outbox();
        archive =
                new ArchiveWriter(target, context.secret(), id, context.clock().millis(), this::keyOf);
        ledger = new LedgerBackup(new Ledger(cluster), archive);
    }

    /** Writes all that was acknowledged before the call, stores its keys, and says what that is. */
    public String run() throws IOException {
        awaitIntake(Group.LOG_INGEST, Topic.APPLICATION_LOGS);
        awaitIntake(Group.CONSENT_STORE, Topic.FULL_POLICIES);
        // The erasures are not read again until all personal data is encrypted. One that comes meanwhile destroys the
        // key that its subject's data is under, as any later erasure does.
        facts.catchUp();
        keys.read(
                (name, key) -> {
                    if (key.isCurrent(context.erasures())) {
                        keysBySubjects.put(name(key.subjects()), key.bytes());
                    }
                },
                backup -> {});

        boolean upgraded = !facts.get(Fact.LEDGER_UPGRADED.key()).isEmpty();
        long entries = ledger.addEntries();
        archive.flush();
        index.read(List.of(Family.VERSIONS, Family.CHANGES), entries, documents);
        archive.flush();

        Offsets repaired = cluster.committed(Group.REPAIR);
        cluster.read(Topic.CONSENTS, Offsets.NONE, repaired, this::addVersion);
        archive.flush();
        readFrom(cluster.committed(Group.COMPLIANCE_CHECKER), Topic.POLICY_LOG, this::addEvent);
        readFrom(cluster.committed(Group.SLOW_LANE), Topic.DEFERRED, record -> {
            if (!EventHeaders.isRecheck(record)) {
                addEvent(record);
            }
        });
        // A request's steps go to the audit trail, so it is upstream of that.
        new RequestBackup(context)
                .readForArchive((file, key, value, subjects) ->
                        add(file ? ArchiveEntry.Kind.REQUEST_FILE : ArchiveEntry.Kind.REQUEST, key, value, subjects));
        Offsets indexed = cluster.committed(Group.INDEXER);
        readUnindexed(indexed, Topic.RESULTS, Family.RESULTS);
        readUnindexed(indexed, Topic.REJECTED, Family.REJECTED);
        readUnindexed(indexed, Topic.AUDIT, Family.AUDIT);
        index.read(List.of(Family.RESULTS, Family.REJECTED, Family.AUDIT), entries, documents);
        Set<ByteBuffer> broadcast = new HashSet<>();
        readFrom(repaired, Topic.CONSENTS, record -> addChange(record, broadcast));
        archive.flush();

        facts.catchUp();
        ledger.finish(entries);
        Map<String, byte[]> portable = facts.portable();
        if (!upgraded) {
            // Some documents were read before the upgrade came to them, so it must run again after a restore.
            portable.remove(Fact.LEDGER_UPGRADED.key().text());
        }
        portable.forEach((key, value) -> add(ArchiveEntry.Kind.FACT, key, value, List.of()));
        archive.finish();
        newKeys.awaitStored();
        Outbox completion = cluster.outbox();
        completion.add(keys.completion(id));
        completion.awaitStored();
        return contents.toString();
    }

    /** A record of a public topic has no subject, and perhaps no time, until its service has read it. */
    private void awaitIntake(Group group, Topic topic) {
        Offsets ends = cluster.ends(topic);
        long least = Long.MAX_VALUE;
        Deadline deadline = Deadline.in(PATIENCE);
        for (long behind = cluster.committed(group).behind(ends);
                behind > 0;
                behind = cluster.committed(group).behind(ends)) {
            if (behind < least) {
                least = behind;
                deadline = Deadline.in(PATIENCE);
            } else if (deadline.hasPassed()) {
                throw new Unavailable(
                        "%s holds %d records that %s has not read, which the backup would miss; start that service"
                                .formatted(
                                        cluster.name(topic),
                                        behind,
                                        group.name().toLowerCase(Locale.ROOT).replace('_', '-')));
            }
            LockSupport.parkNanos(100_000_000);
        }
    }

    private void readFrom(Offsets from, Topic topic, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        cluster.read(topic, from, cluster.ends(topic), reader);
    }

    private void readUnindexed(Offsets indexed, Topic topic, Family family) {
        readFrom(indexed, topic, record -> index.readUnindexed(family, record, documents));
    }

    /** Every partition has the applications' policies, so only those of the first are archived. */
    private void addVersion(ConsumerRecord<byte[], byte[]> record) {
        Change change = Change.read(record.value());
        String subject = EntryRestorer.subjectOf(change);
        if (subject != null) {
            addPersonal(ArchiveEntry.Kind.VERSION, record, change, subject);
        } else if ((change instanceof Change.NewVersion
                        || change instanceof Change.Published
                        || change instanceof Change.Gap)
                && record.partition() == 0) {
            add(ArchiveEntry.Kind.VERSION, new String(record.key(), UTF_8), record.value(), List.of());
        }
    }

    /** A policy or a recheck is on every partition, and is archived once if any partition has yet to repair it. Erasures are archived as facts. */
    private void addChange(ConsumerRecord<byte[], byte[]> record, Set<ByteBuffer> broadcast) {
        Change change = Change.read(record.value());
        String subject = EntryRestorer.subjectOf(change);
        if (subject != null) {
            addPersonal(ArchiveEntry.Kind.CHANGE, record, change, subject);
        } else if ((change instanceof Change.NewVersion
                        || change instanceof Change.Recheck
                        || change instanceof Change.Published
                        || change instanceof Change.Gap)
                && broadcast.add(ByteBuffer.wrap(record.value()))) {
            add(ArchiveEntry.Kind.CHANGE, new String(record.key(), UTF_8), record.value(), List.of());
        }
    }

    private void addPersonal(
            ArchiveEntry.Kind kind, ConsumerRecord<byte[], byte[]> record, Change change, String subject) {
        Optional.ofNullable(index.commitmentOf(record.key(), record.value())).ifPresent(ledger::list);
        if (!context.erasures().covers(change)) {
            // A link goes with any of the IDs that it names.
            Stream<String> linked =
                    change instanceof Change.NewVersion added ? added.version().linked().stream() : Stream.empty();
            add(
                    kind,
                    new String(record.key(), UTF_8),
                    record.value(),
                    Stream.concat(Stream.of(subject), linked)
                            .map(context.secret()::pseudonym)
                            .toList());
        }
    }

    /** Reads it as the checker will, since one without a time takes that of its record. */
    private void addEvent(ConsumerRecord<byte[], byte[]> record) {
        Event event;
        try {
            if (record.value() == null) {
                throw new Refusal("the record is null");
            }
            event = EventJson.read(record.value(), record.timestamp());
        } catch (Refusal e) {
            index.readRefused(record, e.reason(), documents);
            return;
        }
        if (!context.erasures().covers(event.subject(), Math.min(event.timestamp(), record.timestamp()))) {
            add(
                    ArchiveEntry.Kind.EVENT,
                    EntryRestorer.eventName(event.subject(), ProvenanceHeader.read(record)),
                    EventJson.write(event),
                    List.of(context.secret().pseudonym(event.subject())));
        }
    }

    private final class DocumentReader implements IndexContents.Reader {
        @Override
        public void accept(Family family, String name, byte[] source, List<String> subjects) {
            add(
                    switch (family) {
                        case RESULTS -> ArchiveEntry.Kind.RESULT;
                        case REJECTED -> ArchiveEntry.Kind.REFUSED;
                        case AUDIT -> ArchiveEntry.Kind.AUDIT;
                        case VERSIONS -> ArchiveEntry.Kind.CONSENT_DOCUMENT;
                        case CHANGES -> ArchiveEntry.Kind.CHANGE_DOCUMENT;
                    },
                    name,
                    source,
                    subjects);
        }

        @Override
        public void committed(Commitment commitment) {
            ledger.list(commitment);
        }
    }

    private void add(ArchiveEntry.Kind kind, String name, byte[] value, List<String> subjects) {
        ArchiveEntry entry = new ArchiveEntry(kind, name, value);
        archive.add(entry, subjects);
        contents.add(entry);
    }

    private byte[] keyOf(List<String> subjects) throws IOException {
        byte[] known = keysBySubjects.get(name(subjects));
        if (known != null) {
            return known;
        }
        BackupKey key = BackupKey.create(subjects, context.erasures());
        newKeys.add(keys.storing(HexFormat.of().formatHex(ArchiveCipher.name(key.bytes())), key));
        keysBySubjects.put(name(subjects), key.bytes());
        return key.bytes();
    }

    private static byte[] name(List<String> subjects) {
        return ArchiveCipher.name(String.join(" ", subjects).getBytes(UTF_8));
    }

    @Override
    public void close() throws IOException {
        archive.close();
        keysBySubjects.close();
    }
}
