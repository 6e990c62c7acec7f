package licet.transparency;

import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import licet.ledger.Ledger;
import licet.ledger.LedgerTree;
import licet.policy.Engine;
import licet.runtime.http.Routes;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Subscriber;
import licet.runtime.registry.Fact;
import licet.runtime.registry.Heartbeats;
import licet.runtime.registry.SharedFacts;
import licet.runtime.service.Service;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import licet.subjects.ErasureDesk;
import licet.subjects.Subjects;
import licet.transparency.applications.Descriptions;
import licet.transparency.applications.Inventory;
import licet.transparency.applications.PlanRoutes;
import licet.transparency.applications.PreviewRoute;
import licet.transparency.applications.RecordRoutes;
import licet.transparency.applications.SummaryRoute;
import licet.transparency.breach.ExposureRoute;
import licet.transparency.cases.CaseFiles;
import licet.transparency.cases.CaseRoutes;
import licet.transparency.cases.CaseWatch;
import licet.transparency.cases.Cases;
import licet.transparency.elasticsearch.ElasticsearchSettings;
import licet.transparency.elasticsearch.ElasticsearchStore;
import licet.transparency.elasticsearch.ReindexTargets;
import licet.transparency.elasticsearch.SharedIndexSplitter;
import licet.transparency.erasure.Eraser;
import licet.transparency.erasure.ErasureFlow;
import licet.transparency.erasure.ErasureRoutes;
import licet.transparency.export.ExportRoutes;
import licet.transparency.export.ProofRoutes;
import licet.transparency.index.Documents;
import licet.transparency.index.LedgerFirstDeleter;
import licet.transparency.index.LedgerFirstWriter;
import licet.transparency.index.RetentionMark;
import licet.transparency.indexing.Indexer;
import licet.transparency.ledger.CheckpointNotices;
import licet.transparency.ledger.LedgerRoutes;
import licet.transparency.ledger.Prover;
import licet.transparency.live.LiveResults;
import licet.transparency.live.StreamRoute;
import licet.transparency.maintenance.DocumentMover;
import licet.transparency.maintenance.Retention;
import licet.transparency.pipeline.Pipeline;
import licet.transparency.query.QueryRoutes;
import licet.transparency.repair.Repair;
import licet.transparency.repair.RepairProgress;
import licet.transparency.repair.VersionEffects;
import licet.transparency.reports.ReportRoute;
import licet.transparency.requests.RequestDesk;
import licet.transparency.requests.RequestHandling;
import licet.transparency.store.Migration;
import licet.transparency.store.People;
import licet.transparency.store.Relocation;
import licet.transparency.web.WebRoutes;
import org.jspecify.annotations.Nullable;

/** The long-term record: stores results in Elasticsearch, keeps them current, and answers queries. */
public final class TransparencyApi implements Service {
    public static final String NAME = "transparency-api";

    private final ElasticsearchStore store;
    private final Subscriber indexer;
    private final Subscriber repairer;

    private final Eraser eraser;

    private final LiveResults live;
    private final List<Consumer<Routes>> routeSets;
    private final LedgerTree tree;
    private final Worker migration;
    private final Worker caseWatch;

    /** They start once the store has been migrated. */
    private final List<Worker> jobs = new ArrayList<>();

    /**
     * Connects to nothing yet.
     *
     * @param migrating is given the store, and what tells whether this instance is the one to do shared work
     * @param shards the number for each new month's index
     * @param retention how long a month's indices are kept after it ends; null for ever
     */
    public TransparencyApi(
            ServiceContext context,
            Subjects subjects,
            SharedFacts facts,
            Heartbeats heartbeats,
            ElasticsearchSettings elasticsearch,
            BiFunction<ElasticsearchStore, BooleanSupplier, Migration> migrating,
            int shards,
            @Nullable Duration retention)
            throws IOException {

        Cluster cluster = context.cluster();
        Pipeline pipeline = Pipeline.of(cluster);
        Clock clock = context.clock();
        store = new ElasticsearchStore(elasticsearch, cluster.settings().prefix(), shards, clock);
        Engine engine = context.engine();
        Documents documents = Documents.of(context);
        ErasureDesk desk = new ErasureDesk(subjects, context.secret(), context.erasures(), clock);
        Ledger ledger = new Ledger(cluster);
        LedgerFirstDeleter deleter = new LedgerFirstDeleter(store, context);
        tree = new LedgerTree(cluster, context.secret(), context.data().resolve("ledger"));
        Prover prover = new Prover(context, store, documents, ledger, tree);
        BooleanSupplier isFirst = () -> heartbeats.isFirstWith(NAME);
        Migration migrations = migrating.apply(store, isFirst);
        migration = new Worker("licet-migrations", migrations.before(this::startWriters));
        jobs.add(new Worker("licet-checkpoints", new CheckpointNotices(context, facts, tree, isFirst)));
        Gauge.builder("licet.ledger.broken", () -> tree.isBroken() ? 1 : 0)
                .description("Whether the ledger's topic has lost entries")
                .register(context.metrics());
        CaseFiles caseFiles = new CaseFiles(facts, context.secret(), context.erasures(), clock);
        eraser = new Eraser(context, deleter, migrations, desk, caseFiles::redact);
        RepairProgress progress = new RepairProgress(cluster);
        People people = new People(store, subjects.store(), context.secret());
        Descriptions descriptions = new Descriptions(facts);
        RequestDesk requests = new RequestDesk(context, subjects);
        PreviewRoute previews = new PreviewRoute(store, engine, subjects, clock);
        ErasureRoutes erasure = new ErasureRoutes(
                context,
                subjects,
                desk,
                eraser,
                prover,
                people,
                () -> descriptions.controller().path("name").asText(),
                requests);
        indexer = new Subscriber(
                cluster,
                Group.INDEXER,
                Group.INDEXER.inputs(),
                Subscriber.Pace.GATHERING,
                new Indexer(pipeline, facts, documents, new LedgerFirstWriter(store, context), context.metrics()));
        ErasureFlow erasing = new ErasureFlow(context, subjects, desk, eraser);
        Repair repair =
                new Repair(pipeline, people, new VersionEffects(store, subjects, engine.judge()), context.metrics());
        // The two share a consumer group, so that one commit says that the log has had all of its effects.
        repairer = new Subscriber(
                cluster, Group.REPAIR, Group.REPAIR.inputs(), Subscriber.Pace.PROMPT, (batch, worker) -> {
                    // This also brings the store of subjects up to the batch, which the repair asks for links.
                    erasing.handle(batch, worker);
                    repair.handle(batch, worker);
                });
        QueryRoutes queries = new QueryRoutes(cluster, context.secret(), engine, people, progress);
        ExportRoutes exports = new ExportRoutes(context, store, subjects, documents, prover, requests::forCopy);
        RequestHandling handling = new RequestHandling(
                context, subjects, people, requests, erasure::erase, exports::writeCopy, descriptions::controller);
        jobs.add(new Worker("licet-requests", handling.job()));
        live = new LiveResults(cluster, context.erasures(), engine, context.metrics(), documents);

        Cases cases = new Cases(people, engine.vocabulary(), caseFiles);
        CaseWatch watch = new CaseWatch(pipeline, facts, cases, caseFiles, clock, context.metrics());
        caseWatch = new Worker("licet-cases", watch);
        routeSets = List.of(
                // The record has a path below that of the pages' files, so it comes first.
                new RecordRoutes(new Inventory(store, engine, subjects, descriptions, clock), descriptions, clock)
                        ::addTo,
                new WebRoutes(engine.vocabulary())::addTo,
                queries::addTo,
                erasure::addTo,
                exports::addTo,
                handling::addTo,
                new ExposureRoute(context.cluster(), people, subjects, engine.judge())::addTo,
                new LedgerRoutes(tree, ledger, prover, migrations)::addTo,
                new ProofRoutes(
                                engine,
                                prover,
                                subjects::latest,
                                subjects.store()::notices,
                                descriptions::controller,
                                clock)::addTo,
                new StreamRoute(engine.vocabulary(), live, people)::addTo,
                new CaseRoutes(cases, caseFiles, watch)::addTo,
                previews::addTo,
                new PlanRoutes(previews, descriptions, engine, subjects, clock)::addTo,
                new SummaryRoute(people, engine, subjects, clock)::addTo,
                new ReportRoute(people, engine.vocabulary(), context.erasures(), cases, requests, descriptions, clock)
                        ::addTo);
        jobs.add(new Worker("licet-drafts", new ReindexTargets(store)));
        Relocation mover = new DocumentMover(
                context, documents, context::recentErasures, () -> RetentionMark.read(facts.get(Fact.RETENTION.key())));
        jobs.add(new Worker("licet-months", new SharedIndexSplitter(store, mover)));
        if (retention != null) {
            jobs.add(new Worker("licet-retention", new Retention(deleter, facts, clock, retention, () -> {
                // A hold spares only the refused records that are known to be about its subject.
                migrations.requireCurrent();
                return desk.held();
            })));
        }
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void addRoutes(Routes routes) {
        routeSets.forEach(set -> set.accept(routes));
    }

    @Override
    public void start() {
        tree.start();
        migration.start();
        caseWatch.start();
    }

    private void startWriters() {
        indexer.start();
        repairer.start();
        eraser.start();
        jobs.forEach(Worker::start);
    }

    @Override
    public boolean isReady() {
        return store.isReady();
    }

    @Override
    public boolean isAlive() {
        return indexer.isAlive() && repairer.isAlive();
    }

    @Override
    public void close() {
        live.close();
        caseWatch.abandon();
        migration.close();
        jobs.forEach(Worker::close);
        eraser.close();
        repairer.close();
        indexer.close();
        tree.close();

        store.close();
    }
}
