package licet.transparency.erasure;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import java.util.List;
import java.util.Set;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.BackupKeys;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.consentlog.Erasures;
import licet.runtime.kafka.Cluster;
import licet.runtime.worker.Worker;
import licet.transparency.index.Documents;
import licet.transparency.index.Indices;
import licet.transparency.index.Indices.Family;
import licet.transparency.index.Queries;
import org.jspecify.annotations.Nullable;

/**
 * Carries out erasures in the index, on the consent log and among the backup keys, and then sees to it that the deleted bytes go. It knows
 * people by pseudonym only, and every step can be repeated, so a crash at any point loses nothing.
 */
public final class Eraser implements AutoCloseable {
    private final Erasures erasures;
    private final Indices indices;
    private final ChangeLog log;
    private final BackupKeys keys;
    private final Worker cleaner = new Worker("licet-clean-up", this::cleanUp);

    public Eraser(Cluster cluster, Secret secret, Erasures erasures, Indices indices) {
        this.erasures = erasures;
        this.indices = indices;
        log = new ChangeLog(cluster, secret);
        keys = new BackupKeys(cluster);
    }

    public void start() {
        cleaner.start();
    }

    /** For erasures on the given partitions, once all that was in flight has been indexed. */
    public void erase(List<Change.Erasure> due, Set<Integer> partitions) {
        indices.refreshAll();
        for (Change.Erasure erasure : due) {
            deleteDocuments(erasure, null);
        }
        log.removeErased(partitions, erasures);
        keys.removeEnded(erasures);
    }

    /** {@code refusedBefore} is null to delete refused records of any time. */
    private void deleteDocuments(Change.Erasure erasure, @Nullable Long refusedBefore) {
        for (Family family : Family.PERSONAL) {
            indices.deleteAll(indices.stem(family) + "*", covered(family, erasure, refusedBefore));
        }
    }

    /** The documents of a family with personal data that an erasure removes. */
    public static Query covered(Family family, Change.Erasure erasure, @Nullable Long refusedBefore) {
        if (family == Family.REJECTED) {
            return Queries.all(
                    List.of(Documents.refusedAbout(erasure.pseudonym()), Queries.during(null, refusedBefore)));
        }
        return Queries.all(List.of(
                Queries.is(Documents.SEARCH + ".subject", erasure.pseudonym()),
                Query.of(query -> query.range(range -> range.date(
                        date -> date.field(Documents.SEARCH + ".earliest").lte(Long.toString(erasure.at())))))));
    }

    /** Runs at the start, and then for as long as some erasure is within its period. */
    private void cleanUp(Worker running) {
        boolean owed = !erasures.since(Long.MIN_VALUE).isEmpty();
        do {
            List<Change.Erasure> recent = erasures.since(
                    System.currentTimeMillis() - erasures.period().toMillis());
            if (owed || !recent.isEmpty()) {
                recent.forEach(erasure -> deleteDocuments(erasure, erasure.at() + Documents.IN_FLIGHT_MILLIS));
                log.nudge();
                keys.removeEnded(erasures);
                owed = !indices.expunge();
            }
        } while (running.pause(erasures.cleanUpInterval()));
    }

    @Override
    public void close() {
        cleaner.close();
    }
}
