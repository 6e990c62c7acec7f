package licet.transparency.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import licet.policy.json.Json;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.ledger.Ledger;
import licet.runtime.registry.Heartbeats;
import licet.runtime.registry.RegistryView;
import licet.runtime.registry.SharedFacts;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import licet.transparency.index.CommittingWriter;
import licet.transparency.index.Document;
import licet.transparency.index.DocumentLookup;
import licet.transparency.index.Documents;
import licet.transparency.index.Indices;
import licet.transparency.index.Indices.Family;
import licet.transparency.index.NotedDeletions;
import licet.transparency.index.Queries;
import licet.transparency.index.Scan;
import licet.transparency.index.Stamps;
import licet.transparency.index.StoredDocument;
import licet.transparency.index.UpgradeSeed;
import licet.transparency.repair.StageWait;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens the ledger, and commits the records that were stored before that.
 *
 * <p>A process of a release without the ledger overwrites and deletes documents without a word, so the ledger opens only
 * once none is running. One instance then goes through all documents. That happens once in an installation's life, or a
 * document that somebody slips in later would be committed too.
 */
public final class LedgerUpgrade implements Worker.Job {
    /** The fact that stands in the registry once every earlier record has been committed. */
    public static final String DONE = "ledger/upgraded";

    private static final Logger LOG = LoggerFactory.getLogger(LedgerUpgrade.class);
    private static final int BATCH = 1_000;
    private static final int BATCH_BYTES = 4 << 20;
    private static final Duration POLL = Duration.ofSeconds(1);

    private final ServiceContext context;
    private final SharedFacts facts;
    private final Heartbeats heartbeats;
    private final BooleanSupplier isFirst;
    private final Indices indices;
    private final Ledger ledger;
    private final CommittingWriter writer;
    private final UpgradeSeed seed;

    /** {@code isFirst} tells whether this instance is the one to do the work. */
    public LedgerUpgrade(
            ServiceContext context,
            SharedFacts facts,
            Heartbeats heartbeats,
            BooleanSupplier isFirst,
            Indices indices,
            Ledger ledger) {
        this.context = context;
        this.facts = facts;
        this.heartbeats = heartbeats;
        this.isFirst = isFirst;
        this.indices = indices;
        this.ledger = ledger;
        writer = new CommittingWriter(context, indices, ledger);
        seed = new UpgradeSeed(indices, context.cluster().settings().prefix());
    }

    /** Opens the ledger, unless an earlier release is still running. */
    public synchronized void open() {
        if (ledger.isOpen() || heartbeats.hasProcessWithoutLedger()) {
            return;
        }
        if (!isDone()
                && Family.COMMITTED.stream()
                        .anyMatch(family -> indices.edits().has(indices.stem(family) + "*", Queries.all(List.of())))) {
            // From the first entry on, whoever removes an earlier document needs the seed to say which one that was.
            seed.create();
            ledger.commit(List.of());
        }
        ledger.open();
    }

    boolean isDone() {
        return facts.get(DONE) != null;
    }

    @Override
    public void run(Worker worker) {
        do {
            if (isDone()) {
                if (seed.read().isPresent()) {
                    seed.drop();
                }
                worker.pause(Duration.ofDays(1));
            } else {
                open();
                if (ledger.isOpen() && isFirst.getAsBoolean()) {
                    upgrade(worker);
                }
            }
        } while (worker.pause(POLL));
    }

    private void upgrade(Worker worker) {
        // An indexer may have taken a batch before it saw the ledger open.
        new StageWait(context.cluster(), worker)
                .untilEnd(Group.INDEXER, Group.INDEXER.inputs().toArray(Topic[]::new));
        storeEarlierChanges();
        NotedDeletions deletions = new NotedDeletions(context, indices, ledger);
        for (Family family : Family.COMMITTED) {
            String pattern = indices.stem(family) + "*";
            boolean again = !indices.members(family).isEmpty();
            while (again) {
                indices.refresh(List.of(pattern));
                again = commitAll(family, pattern, worker);
            }
            if (Family.PERSONAL.contains(family)) {
                // An erasure may have passed over a document between its reading and its storing.
                indices.refresh(List.of(pattern));
                deletions.erase(family, pattern, context.erasures().recent(), false);
            }
        }
        facts.put(DONE, Json.object().put("at", System.currentTimeMillis()));
    }

    /** An earlier release indexed neither policies nor marks. The registry has every mark, even after a restore. */
    private void storeEarlierChanges() {
        Cluster cluster = context.cluster();
        Documents documents = Documents.of(context, indices);
        List<Document> found = new ArrayList<>();
        Consumer<ConsumerRecord<byte[], byte[]>> add = record -> {
            Document document = documents.of(record);
            if (document != null) {
                found.add(document);
            }
        };
        TopicPartition first = new TopicPartition(cluster.name(Topic.CONSENTS), 0);
        cluster.read(
                Topic.CONSENTS,
                Offsets.NONE,
                new Offsets(Map.of(first, cluster.committed(Group.INDEXER).of(first))),
                record -> {
                    if (ChangeLog.isApplications(record)) {
                        add.accept(record);
                    }
                });
        cluster.read(Topic.REGISTRY, Offsets.NONE, cluster.ends(Topic.REGISTRY), record -> {
            if (RegistryView.isErasure(new String(record.key(), UTF_8))) {
                add.accept(record);
            }
        });
        for (List<Document> some : Lists.partition(found, 100)) {
            List<Document> missing = new DocumentLookup(indices).newer(some);
            if (!missing.isEmpty()) {
                hasConflicts(indices.store(missing));
            }
        }
    }

    /** Returns whether a document changed meanwhile, so that another pass is needed. */
    private boolean commitAll(Family family, String pattern, Worker worker) {
        Supplier<Optional<byte[]>> earlier = Suppliers.memoize(seed::create);
        boolean conflicts = false;
        long count = 0;
        List<Document> gathered = new ArrayList<>();
        try (Scan scan = new Scan(indices, pattern, null, Queries.all(List.of()), "5m")) {
            boolean more = true;
            while (more) {
                if (!worker.isRunning()) {
                    throw new Unavailable("Licet is stopping");
                }
                List<Scan.Found> batch = scan.next();
                more = !batch.isEmpty();
                batch.forEach(found -> toCommit(family, found, earlier).ifPresent(gathered::add));
                boolean full = gathered.size() >= BATCH
                        || gathered.stream()
                                        .mapToLong(document -> document.source().length)
                                        .sum()
                                > BATCH_BYTES;
                if (!gathered.isEmpty() && (full || !more)) {
                    conflicts |= hasConflicts(indices.overwrite(writer.commit(gathered)));
                    count += gathered.size();
                    gathered.clear();
                }
            }
        }
        if (count > 0) {
            LOG.info("Committed {} earlier documents of {} to the ledger", count, pattern);
        }
        return conflicts;
    }

    private Optional<Document> toCommit(Family family, Scan.Found found, Supplier<Optional<byte[]>> earlier) {
        StoredDocument stored = new StoredDocument(family, found.id(), found.source());
        if (Stamps.position(stored) != null || stored.isErased(context.erasures())) {
            return Optional.empty();
        }
        byte[] salt = UpgradeSeed.saltOf(stored, earlier);
        if (salt == null) {
            throw new Unavailable("another instance has just finished the upgrade");
        }
        return Optional.of(stored.toCommit(indices.name(family, stored.time()), found.version(), salt, true));
    }

    private static boolean hasConflicts(List<JsonNode> outcomes) {
        boolean conflicts = false;
        for (JsonNode outcome : outcomes) {
            int status = outcome.path("status").asInt();
            if (status / 100 != 2 && status != 409) {
                throw new Unavailable("Elasticsearch did not store a document: "
                        + outcome.at("/error/type").asText());
            }
            conflicts |= status == 409;
        }
        return conflicts;
    }
}
