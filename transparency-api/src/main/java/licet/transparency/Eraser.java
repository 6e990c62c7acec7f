package licet.transparency;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch.core.bulk.BulkOperation;
import co.elastic.clients.elasticsearch.core.search.Hit;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import licet.runtime.Erasures;
import licet.runtime.Node;
import licet.runtime.Unavailable;
import licet.runtime.Worker;
import licet.runtime.kafka.Change;
import licet.runtime.kafka.ChangeLog;
import licet.transparency.Indices.Family;
import org.jspecify.annotations.Nullable;

/**
 * Carries out erasures in the index and on the consent log, and then sees to it that the deleted bytes go. It knows
 * people by pseudonym only, and every step can be repeated, so a crash at any point loses nothing.
 */
final class Eraser implements AutoCloseable {
    /** A record that is refused so soon after an erasure is taken to have been in flight. */
    static final long IN_FLIGHT_MILLIS = 60_000;

    private static final int PAGE = 1_000;

    private final Node node;
    private final Indices indices;
    private final ChangeLog log;
    private final Worker cleaner = new Worker("licet-clean-up", this::cleanUp);

    Eraser(Node node, Indices indices) {
        this.node = node;
        this.indices = indices;
        log = new ChangeLog(node.cluster(), node.secret());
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
    }

    /** {@code refusedBefore} is null to delete refused records of any time. */
    private void deleteDocuments(Change.Erasure erasure, @Nullable Long refusedBefore) {
        Query own = Queries.all(List.of(
                Queries.is(Documents.SEARCH + ".subject", erasure.pseudonym()),
                Query.of(query -> query.range(range -> range.date(
                        date -> date.field(Documents.SEARCH + ".earliest").lte(Long.toString(erasure.at())))))));
        delete(Family.RESULTS, own);
        delete(Family.VERSIONS, own);
        delete(
                Family.REJECTED,
                Queries.all(List.of(Documents.refusedAbout(erasure.pseudonym()), Queries.during(null, refusedBefore))));
    }

    private void delete(Family family, Query query) {
        while (true) {
            List<Hit<ObjectNode>> hits = indices.search(
                            family, search -> search.query(query).size(PAGE).source(source -> source.fetch(false)))
                    .hits()
                    .hits();
            if (hits.isEmpty()) {
                return;
            }
            List<BulkOperation> deletions = hits.stream()
                    .map(hit -> BulkOperation.of(operation -> operation.delete(
                            delete -> delete.index(hit.index()).id(hit.id()).routing(hit.routing()))))
                    .toList();
            if (indices.bulk(deletions).errors()) {
                throw new Unavailable("Elasticsearch did not delete every document of an erased subject");
            }
            indices.refreshAll();
        }
    }

    /** Runs at the start, and then for as long as some erasure is within its period. */
    private void cleanUp(Worker running) {
        Erasures erasures = node.erasures();
        boolean owed = !erasures.since(Long.MIN_VALUE).isEmpty();
        do {
            List<Change.Erasure> recent = erasures.since(
                    System.currentTimeMillis() - erasures.period().toMillis());
            if (owed || !recent.isEmpty()) {
                recent.forEach(erasure -> deleteDocuments(erasure, erasure.at() + IN_FLIGHT_MILLIS));
                log.nudge();
                owed = !indices.expunge();
            }
        } while (running.pause(erasures.cleanUpInterval()));
    }

    @Override
    public void close() {
        cleaner.close();
    }
}
