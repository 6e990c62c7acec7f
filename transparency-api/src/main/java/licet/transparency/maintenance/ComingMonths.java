package licet.transparency.maintenance;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import licet.policy.json.Json;
import licet.runtime.consentlog.Erasures;
import licet.runtime.ledger.Removal;
import licet.runtime.worker.Worker;
import licet.transparency.index.CommittingWriter;
import licet.transparency.index.Document;
import licet.transparency.index.Indices;
import licet.transparency.index.Indices.Family;
import licet.transparency.index.NotedDeletions;
import licet.transparency.index.Queries;
import licet.transparency.index.Scan;
import licet.transparency.index.StoredDocument;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a month out of the shared index before it begins. Otherwise one event that is dated ahead would send all of that
 * month's traffic there.
 *
 * <p>The month's name stops being an alias, and then its documents move. Each is stored under its version before it is
 * deleted, and deleted only if it has not changed, so none is lost and no revision is undone. Between the two steps a
 * search finds both copies. Any number of instances may do this at once, and each finishes what another has left.
 */
public final class ComingMonths implements Worker.Job {
    private static final Logger LOG = LoggerFactory.getLogger(ComingMonths.class);
    private static final Duration BETWEEN_SWEEPS = Duration.ofMinutes(1);

    private final Indices indices;
    private final CommittingWriter writer;
    private final NotedDeletions deletions;
    private final Erasures erasures;

    public ComingMonths(Indices indices, CommittingWriter writer, NotedDeletions deletions, Erasures erasures) {
        this.writer = writer;
        this.deletions = deletions;
        this.indices = indices;
        this.erasures = erasures;
    }

    @Override
    public void run(Worker worker) {
        do {
            for (Family family : Family.values()) {
                String shared = indices.members(family).get(indices.months().shared(family));
                if (shared != null) {
                    sweep(family, shared, worker);
                }
            }
        } while (worker.pause(BETWEEN_SWEEPS));
    }

    private void sweep(Family family, String shared, Worker worker) {
        indices.months().separateComing(family, shared);
        indices.refresh(List.of(shared));
        ObjectNode search = Json.object().put("size", 0);
        search.withObject("/aggs/months/date_histogram")
                .put("field", Queries.TIME)
                .put("calendar_interval", "month")
                .put("min_doc_count", 1);
        JsonNode months = indices.call("POST", "/" + shared + "/_search?allow_partial_search_results=false", search)
                .at("/aggregations/months/buckets");
        Set<String> sharing = indices.months().aliasesOf(shared);
        for (JsonNode month : months) {
            long start = month.path("key").asLong();
            if (!sharing.contains(indices.name(family, start))) {
                move(family, shared, start, worker);
            }
        }
    }

    private void move(Family family, String shared, long start, Worker worker) {
        String name = indices.name(family, start);
        YearMonth month = YearMonth.from(Instant.ofEpochMilli(start).atOffset(ZoneOffset.UTC));
        // Were the name to become an alias again, each document would be stored on itself, and then deleted.
        String target = indices.months().own(family).get(month);
        if (target == null) {
            indices.call("PUT", "/" + name, null);
        } else if (target.equals(shared)) {
            // Somebody has made it an alias that is not hidden.
            return;
        }
        Query within = Queries.during(start, Retention.startOf(month.plusMonths(1)));
        try (Scan scan = new Scan(indices, shared, null, within, IndexDump.LIFE)) {
            for (List<Scan.Found> batch = scan.next(); !batch.isEmpty() && worker.isRunning(); batch = scan.next()) {
                BulkLoader loading = BulkLoader.committing(writer);
                List<StoredDocument> erased = new ArrayList<>();
                List<Document> moved = batch.stream()
                        .map(found -> {
                            StoredDocument stored = new StoredDocument(family, found.id(), found.source());
                            Document document = stored.in(name, found.version());
                            if (stored.isErased(erasures)) {
                                erased.add(stored);
                            } else {
                                loading.add(document);
                            }
                            return document;
                        })
                        .toList();
                loading.flush();
                deletions.note(erased, Removal.Cause.ERASED);
                indices.refresh(List.of(name));
                indices.edits().deleteUnlessRevised(shared, moved);
            }
        }
        if (Family.PERSONAL.contains(family)) {
            // An erasure may have passed over a document between its reading and its storing.
            deletions.erase(family, name, erasures.recent(), false);
        }
        LOG.info("Moved the documents of {} out of {}", name, shared);
    }
}
