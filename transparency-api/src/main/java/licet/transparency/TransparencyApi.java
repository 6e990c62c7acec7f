package licet.transparency;

import java.time.Duration;
import java.util.Optional;
import licet.policy.Engine;
import licet.runtime.http.Routes;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Subscriber;
import licet.runtime.service.Service;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import licet.transparency.erasure.Eraser;
import licet.transparency.erasure.ErasureFlow;
import licet.transparency.erasure.ErasureRoutes;
import licet.transparency.erasure.SubjectLog;
import licet.transparency.export.ExportRoutes;
import licet.transparency.index.Documents;
import licet.transparency.index.ElasticsearchSettings;
import licet.transparency.index.Indices;
import licet.transparency.indexing.Indexer;
import licet.transparency.live.LiveResults;
import licet.transparency.live.StreamRoute;
import licet.transparency.maintenance.ComingMonths;
import licet.transparency.maintenance.Reattribution;
import licet.transparency.maintenance.ReindexTargets;
import licet.transparency.maintenance.Retention;
import licet.transparency.query.QueryRoutes;
import licet.transparency.repair.Repair;
import licet.transparency.repair.RepairProgress;
import licet.transparency.web.WebRoutes;
import org.jspecify.annotations.Nullable;

/** The long-term record: stores results in Elasticsearch, keeps them current, and answers queries. */
public final class TransparencyApi implements Service {
    public static final String NAME = "transparency-api";

    private final Indices indices;
    private final Subscriber indexer;
    private final Subscriber repairer;
    private final SubjectLog subjects;
    private final Eraser eraser;
    private final ErasureRoutes erasure;
    private final QueryRoutes queries;
    private final WebRoutes web;
    private final ExportRoutes exports;
    private final LiveResults live;
    private final StreamRoute stream;
    private final Optional<Worker> sweeper;
    private final Worker reindexTargets;
    private final Worker comingMonths;

    /**
     * Connects to nothing yet.
     *
     * @param shards the number for each new month's index
     * @param retention how long a month's indices are kept after it ends; null for ever
     */
    public TransparencyApi(
            ServiceContext context, ElasticsearchSettings elasticsearch, int shards, @Nullable Duration retention) {
        web = new WebRoutes(context.engine().vocabulary());
        Cluster cluster = context.cluster();
        indices = new Indices(elasticsearch, cluster.settings().prefix(), shards);
        Engine engine = context.engine();
        Documents documents = Documents.of(context, indices);
        Reattribution reattribution = new Reattribution(indices, documents, context.erasures());
        subjects = new SubjectLog(context);
        eraser = new Eraser(context, indices, reattribution);
        RepairProgress progress = new RepairProgress(cluster);
        erasure = new ErasureRoutes(context, subjects, eraser);
        indexer = new Subscriber(
                cluster,
                Group.INDEXER,
                Group.INDEXER.inputs(),
                Subscriber.Pace.GATHERING,
                new Indexer(cluster, context.metrics(), indices, documents));
        ErasureFlow erasing = new ErasureFlow(cluster, context.erasures(), subjects, eraser);
        Repair repair = new Repair(cluster, indices, context.metrics());
        // The two share a consumer group, so that one commit says that the log has had all of its effects.
        repairer = new Subscriber(
                cluster, Group.REPAIR, Group.REPAIR.inputs(), Subscriber.Pace.PROMPT, (batch, worker) -> {
                    erasing.handle(batch, worker);
                    repair.handle(batch, worker);
                });
        queries = new QueryRoutes(cluster, context.secret(), engine, indices, progress);
        exports = new ExportRoutes(engine, context.secret(), context.subjectPrefix(), indices, documents);
        live = new LiveResults(cluster, context.erasures(), engine, context.metrics(), documents);
        stream = new StreamRoute(context.engine().vocabulary(), live);
        reindexTargets = new Worker(
                "licet-drafts", new ReindexTargets(indices, cluster.settings().prefix()));
        comingMonths = new Worker("licet-months", new ComingMonths(indices, context.erasures()));
        sweeper = Optional.ofNullable(retention)
                .map(period ->
                        new Worker("licet-retention", new Retention(indices, period, subjects::held, reattribution)));
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void addRoutes(Routes routes) {
        web.addTo(routes);
        queries.addTo(routes);
        erasure.addTo(routes);
        exports.addTo(routes);
        stream.addTo(routes);
    }

    @Override
    public void start() {
        indexer.start();
        repairer.start();
        eraser.start();
        reindexTargets.start();
        comingMonths.start();
        sweeper.ifPresent(Worker::start);
    }

    @Override
    public boolean isReady() {
        return indices.isReady();
    }

    @Override
    public boolean isAlive() {
        return indexer.isAlive() && repairer.isAlive();
    }

    @Override
    public void close() {
        live.close();
        sweeper.ifPresent(Worker::close);
        comingMonths.close();
        reindexTargets.close();
        eraser.close();
        repairer.close();
        indexer.close();
        subjects.close();
        indices.close();
    }
}
