package licet.backup;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicBoolean;
import licet.policy.model.Refusal;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.BackupKeys;
import licet.runtime.consentlog.Change;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import licet.runtime.registry.Fact;
import licet.runtime.registry.RegistryView;
import licet.runtime.scratch.DiskTable;
import licet.runtime.service.ServiceContext;
import licet.transparency.maintenance.IndexContents;
import licet.transparency.requests.RequestBackup;

/**
 * Copies an archive into an empty installation whose processes are stopped. Every write can be repeated, so a restore that
 * failed is finished by running it again.
 */
public final class Restore {
    private final KeyFile keyFile;
    private final Archive archive;

    /**
     * Reads both files to their ends, and writes nothing.
     *
     * @throws Refusal if they are not whole, or do not belong together
     */
    public Restore(Path archive, Path keys) throws IOException {
        keyFile = new KeyFile(keys);
        this.archive = new Archive(archive, keyFile.secret());
        if (!keyFile.backups().contains(this.archive.id())) {
            throw new Refusal(
                    "--backup-keys",
                    keys + " was written before " + archive + " and may lack its keys; use the current key file");
        }
    }

    public Secret secret() {
        return keyFile.secret();
    }

    /** When the backup began. It holds all that was acknowledged by then. */
    public Instant time() {
        return archive.startedAt();
    }

    /** Decrypts all that the keys open, and says what that is. */
    public String rehearse() throws IOException {
        EntryCounts contents = new EntryCounts();
        try (DiskTable keys = new DiskTable()) {
            keyFile.forEachKey(key -> keys.put(ArchiveCipher.name(key.bytes()), key.bytes()));
            archive.read(keys, contents::add);
        }
        return contents.toString();
    }

    /** Refuses an installation that cannot be restored into, and keeps processes from starting in any other. */
    public void begin(ServiceContext context, RegistryView facts, IndexContents index) {
        keyFile.erasures().forEach(context.erasures()::add);
        // A second attempt under other erasures would leave what the first wrote of those people.
        String source = archive.id() + "/"
                + context.erasures().since(Long.MIN_VALUE).stream()
                        .mapToLong(Change.Erasure::at)
                        .sum();
        if (facts.restoring() == null) {
            if (!index.isEmpty() || holdsRecords(context.cluster())) {
                throw new Refusal(
                        "the installation is not empty; restore into a new --data folder, or on a cluster under a new --prefix");
            }
        } else if (!source.equals(facts.restoring())) {
            throw new Refusal(
                    "the installation holds an unfinished restore from another archive or other keys; finish that one, or restore into an empty installation");
        }
        if (facts.isRunning(context.clock().millis())) {
            throw new Refusal(
                    "Licet is running there, and would answer from half the consents; stop its processes, but not Kafka or Elasticsearch. One that was killed counts for 30 s.");
        }
        facts.beginRestore(source);
        // It may have run here while empty. The backup says whether its own records have all been committed.
        facts.remove(Fact.LEDGER_UPGRADED.key());
    }

    /** Writes everything after {@link #begin}, and says what that is. */
    public String write(ServiceContext context, RegistryView facts, IndexContents index) throws IOException {
        EntryCounts contents = new EntryCounts();
        try (DiskTable keys = new DiskTable();
                LedgerRestore ledger = new LedgerRestore(context.cluster(), context.clock())) {
            EntryRestorer restoring =
                    new EntryRestorer(context.cluster(), index, ledger, archive.id(), keyFile.retention());
            // The keys go along, so that the next key file still opens the earlier backups.
            BackupKeys topic = new BackupKeys(context.cluster());
            Outbox outbox = context.cluster().orderedOutbox();
            keyFile.forEachKey(key -> {
                if (!key.isEnded(context.erasures())) {
                    byte[] name = ArchiveCipher.name(key.bytes());
                    keys.put(name, key.bytes());
                    outbox.add(topic.storing(HexFormat.of().formatHex(name), key));
                }
            });
            keyFile.backups().forEach(backup -> outbox.add(topic.completion(backup)));
            // They come first, so that the feed has each erasure before what its subject has granted since.
            ErasureNotices.restore(context, keyFile).forEach(outbox::add);
            RequestBackup requests = new RequestBackup(context);
            keyFile.forEachRequest(request -> outbox.add(requests.fromKeyFile(request, time())));
            outbox.awaitStored();
            archive.read(keys, entry -> {
                restoring.add(entry);
                contents.add(entry);
            });
            keyFile.marks()
                    .forEach((key, value) -> restoring.add(new ArchiveEntry(ArchiveEntry.Kind.FACT, key, value)));
            restoring.finish();
        }
        facts.endRestore(context.secret());
        return contents.toString();
    }

    private static boolean holdsRecords(Cluster cluster) {
        AtomicBoolean found =
                new AtomicBoolean(Offsets.NONE.behind(cluster.ends(Topic.RESULTS, Topic.LEDGER, Topic.REQUESTS)) > 0);
        if (!found.get()) {
            cluster.read(Topic.CONSENTS, Offsets.NONE, cluster.ends(Topic.CONSENTS), record -> {
                if (Change.read(record.value()) instanceof Change.NewVersion) {
                    found.set(true);
                }
            });
        }
        return found.get();
    }
}
