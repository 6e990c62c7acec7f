package licet.transparency.erasure;

import java.util.List;
import java.util.OptionalLong;
import licet.policy.model.Links;
import licet.runtime.consentlog.BackupKeys;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.consentlog.Erasures;
import licet.runtime.kafka.Cluster;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.SharedRounds;
import licet.runtime.worker.Worker;
import licet.subjects.ErasureDesk;
import licet.transparency.index.ErasedDocuments;
import licet.transparency.index.LedgerFirstDeleter;
import licet.transparency.store.Aggregate;
import licet.transparency.store.Condition;
import licet.transparency.store.Counts;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.Migration;
import licet.transparency.store.ResultStore;

/**
 * Carries out erasures in the index and among the backup keys, and then sees to it that the deleted bytes go. It knows
 * people by pseudonym only, and every step can be repeated, so a crash at any point loses nothing.
 */
public final class Eraser implements AutoCloseable {
    private final ServiceContext context;
    private final Erasures erasures;
    private final ResultStore store;
    private final LedgerFirstDeleter deletions;
    private final Migration migrations;
    private final Cluster cluster;
    private final ChangeLog log;
    private final BackupKeys keys;
    private final ErasureDesk desk;
    private final HeldRefusals refusals;
    private final Runnable redactNotes;

    /** A refresh and a deletion each cost Elasticsearch tens of milliseconds, however few documents they concern. */
    private final SharedRounds<Void> refreshes = new SharedRounds<>(none -> refreshNow());

    private final SharedRounds<Change.Erasure> dueNow = new SharedRounds<>(due -> {
        refreshNow();
        deleteDocuments(due, true);
    });

    /** Whether the index's files may hold deleted documents, even though no erasure is recent. */
    private volatile boolean owed;

    private final Worker cleaner = new Worker("licet-clean-up", this::cleanUp);

    public Eraser(
            ServiceContext context,
            LedgerFirstDeleter deletions,
            Migration migrations,
            ErasureDesk desk,
            Runnable redactNotes) {
        this.desk = desk;
        this.redactNotes = redactNotes;
        refusals = new HeldRefusals(deletions);
        this.deletions = deletions;
        store = deletions.store();
        this.migrations = migrations;
        this.context = context;
        erasures = context.erasures();
        cluster = context.cluster();
        log = new ChangeLog(cluster, context.secret());
        keys = new BackupKeys(context.cluster());
    }

    public void start() {
        cleaner.start();
    }

    /** Makes all that has been indexed searchable, under the present rules for whom a refused record is about. */
    void refresh() {
        store.requireAnswering();
        refreshes.run(List.of());
    }

    private void refreshNow() {
        store.refresh(Family.PERSONAL);
        migrations.requireCurrent();
    }

    /** The time that an erasure must have to cover every searchable result of a subject; empty if there is none. */
    OptionalLong latestResult(String pseudonym) {
        var latest = new Aggregate.Maximum(Field.EARLIEST);
        Counts found = store.count(ErasedDocuments.of(Family.RESULTS, pseudonym), latest);
        return found.total() == 0 ? OptionalLong.empty() : OptionalLong.of(found.get(latest));
    }

    /** Other spellings of some addresses, from results of earlier releases that no recheck has filed under the address yet. */
    List<String> unfiledSpellings(List<String> ids) {
        List<Condition> spelled = ids.stream()
                .filter(Links::isAddress)
                .<Condition>map(id -> new Condition.Resembling(Field.SUBJECT, id))
                .toList();
        if (spelled.isEmpty()) {
            return List.of();
        }
        var found = new Aggregate.MostFrequent(Field.SUBJECT, Links.MAX_IDS);
        return store
                .count(
                        Family.RESULTS.where(
                                new Condition.Either(spelled), new Condition.Not(new Condition.Stated(Field.ALSO))),
                        found)
                .get(found)
                .rows()
                .keySet()
                .stream()
                .filter(id -> !ids.contains(id))
                .toList();
    }

    /** Whether a searchable result or refused record is about a subject. */
    boolean hasDocuments(String pseudonym) {
        return List.of(Family.RESULTS, Family.REJECTED).stream()
                .anyMatch(family -> store.has(ErasedDocuments.of(family, pseudonym)));
    }

    /** Deletes the documents that have been indexed so far, for erasures that are being carried out now. */
    void deleteDocuments(List<Change.Erasure> due) {
        store.requireAnswering();
        dueNow.run(due);
    }

    /** Whether the index still has a document that an erasure covers. */
    boolean hasDocuments(Change.Erasure mark) {
        return Family.PERSONAL.stream()
                .flatMap(family -> ErasedDocuments.covered(family, List.of(mark), false).stream())
                .anyMatch(store::has);
    }

    /** Whether a refused record about an erased subject is kept for somebody else's hold. */
    boolean keepsRefusalAbout(String pseudonym) {
        return refusals.hasAbout(pseudonym);
    }

    /** Deletes the refused records that were kept only for holds that have ended. */
    void releaseRefusals() {
        if (refusals.release(desk.held())) {
            owed = true;
        }
    }

    void removeBackupKeys() {
        keys.removeEnded(erasures);
    }

    private void deleteDocuments(List<Change.Erasure> due, boolean fresh) {
        redactNotes.run();
        refusals.spare(due, fresh, desk.held());
        for (Family family : Family.PERSONAL) {
            deletions.erase(family, due, fresh);
        }
    }

    /** Runs at the start, and then for as long as some erasure is within its period. */
    private void cleanUp(Worker running) {
        owed = !erasures.isEmpty();
        do {
            migrations.requireCurrent();
            List<Change.Erasure> recent = context.recentErasures();
            if (owed || !recent.isEmpty()) {
                releaseRefusals();
                deleteDocuments(recent, false);
                cluster.append(log.nudges());
                removeBackupKeys();
                owed = !store.expunge(Family.PERSONAL, Long.MAX_VALUE);
            }
        } while (running.pause(erasures.cleanUpInterval()));
    }

    @Override
    public void close() {
        cleaner.close();
    }
}
