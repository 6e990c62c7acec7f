package licet.transparency.erasure;

import co.elastic.clients.elasticsearch._types.aggregations.Aggregate;
import java.util.List;
import java.util.OptionalLong;
import licet.runtime.consentlog.BackupKeys;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.consentlog.Erasures;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import licet.transparency.index.ErasedDocuments;
import licet.transparency.index.Indices;
import licet.transparency.index.Indices.Family;
import licet.transparency.index.NotedDeletions;
import licet.transparency.maintenance.Reattribution;

/**
 * Carries out erasures in the index and among the backup keys, and then sees to it that the deleted bytes go. It knows
 * people by pseudonym only, and every step can be repeated, so a crash at any point loses nothing.
 */
public final class Eraser implements AutoCloseable {
    private final Erasures erasures;
    private final Indices indices;
    private final NotedDeletions deletions;
    private final Reattribution reattribution;
    private final ChangeLog log;
    private final BackupKeys keys;
    private final Worker cleaner = new Worker("licet-clean-up", this::cleanUp);

    public Eraser(ServiceContext context, Indices indices, NotedDeletions deletions, Reattribution reattribution) {
        this.deletions = deletions;
        this.indices = indices;
        this.reattribution = reattribution;
        erasures = context.erasures();
        log = new ChangeLog(context.cluster(), context.secret());
        keys = new BackupKeys(context.cluster());
    }

    public void start() {
        cleaner.start();
    }

    /** Makes all that has been indexed searchable, under the present rules for whom a refused record is about. */
    void refresh() {
        indices.requireAnswering();
        indices.refreshAll();
        reattribution.run();
    }

    /** The time that an erasure must have to cover every searchable result of a subject; empty if there is none. */
    OptionalLong latestResult(String pseudonym) {
        var found = indices.search(
                Family.RESULTS,
                search -> search.size(0)
                        .query(ErasedDocuments.about(Family.RESULTS, List.of(pseudonym)))
                        .aggregations("latest", latest -> latest.max(max -> max.field(ErasedDocuments.EARLIEST))));
        var total = found.hits().total();
        Aggregate latest = found.aggregations().get("latest");
        return total == null || total.value() == 0 || latest == null
                ? OptionalLong.empty()
                : OptionalLong.of((long) latest.max().value());
    }

    /** Whether a searchable result or refused record is about a subject. */
    boolean hasDocuments(String pseudonym) {
        return List.of(Family.RESULTS, Family.REJECTED).stream()
                .anyMatch(family -> indices.edits()
                        .has(indices.stem(family) + "*", ErasedDocuments.about(family, List.of(pseudonym))));
    }

    /** Deletes the documents that have been indexed so far, for erasures that are being carried out now. */
    void deleteDocuments(List<Change.Erasure> due) {
        refresh();
        deleteDocuments(due, true);
    }

    void removeBackupKeys() {
        keys.removeEnded(erasures);
    }

    private void deleteDocuments(List<Change.Erasure> due, boolean fresh) {
        for (Family family : Family.PERSONAL) {
            deletions.erase(family, indices.stem(family) + "*", due, fresh);
        }
    }

    /** Runs at the start, and then for as long as some erasure is within its period. */
    private void cleanUp(Worker running) {
        boolean owed = !erasures.isEmpty();
        do {
            reattribution.run();
            List<Change.Erasure> recent = erasures.recent();
            if (owed || !recent.isEmpty()) {
                deleteDocuments(recent, false);
                log.nudge();
                removeBackupKeys();
                owed = !indices.expunge();
            }
        } while (running.pause(erasures.cleanUpInterval()));
    }

    @Override
    public void close() {
        cleaner.close();
    }
}
