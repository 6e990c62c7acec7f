package licet.transparency;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import java.util.List;
import java.util.Set;
import licet.runtime.Erasures;
import licet.runtime.Node;
import licet.runtime.Worker;
import licet.runtime.kafka.BackupKeys;
import licet.runtime.kafka.Change;
import licet.runtime.kafka.ChangeLog;
import licet.transparency.Indices.Family;
import org.jspecify.annotations.Nullable;

/**
 * Carries out erasures in the index, on the consent log and among the backup keys, and then sees to it that the deleted bytes go. It knows
 * people by pseudonym only, and every step can be repeated, so a crash at any point loses nothing.
 */
final class Eraser implements AutoCloseable {
    private final Node node;
    private final Indices indices;
    private final ChangeLog log;
    private final BackupKeys keys;
    private final Worker cleaner = new Worker("licet-clean-up", this::cleanUp);

    Eraser(Node node, Indices indices) {
        this.node = node;
        this.indices = indices;
        log = new ChangeLog(node.cluster(), node.secret());
        keys = new BackupKeys(node.cluster());
    }

    void start() {
        cleaner.start();
    }

    /** For erasures on the given partitions, once all that was in flight has been indexed. */
    void erase(List<Change.Erasure> erasures, Set<Integer> partitions) {
        indices.refreshAll();
        for (Change.Erasure erasure : erasures) {
            deleteDocuments(erasure, null);
        }
        log.removeErased(partitions, node.erasures());
        keys.removeEnded(node.erasures());
    }

    /** {@code refusedBefore} is null to delete refused records of any time. */
    private void deleteDocuments(Change.Erasure erasure, @Nullable Long refusedBefore) {
        for (Family family : Family.PERSONAL) {
            indices.deleteAll(indices.stem(family) + "*", covered(family, erasure, refusedBefore));
        }
    }

    /** The documents of a family with personal data that an erasure removes. */
    static Query covered(Family family, Change.Erasure erasure, @Nullable Long refusedBefore) {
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
        Erasures erasures = node.erasures();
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
