package licet.transparency;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import licet.runtime.Node;
import licet.runtime.Service;
import licet.runtime.Worker;
import licet.runtime.http.Routes;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Subscriber;
import licet.runtime.kafka.Topic;
import licet.transparency.web.WebRoutes;
import org.jspecify.annotations.Nullable;

/** The long-term record: stores results in Elasticsearch, keeps them current, and answers queries. */
public final class TransparencyApi implements Service {
    public static final String NAME = "transparency-api";

    private final Indices indices;
    private final Subscriber indexer;
    private final Subscriber repairer;
    private final Eraser eraser;
    private final ErasureRoute erasure;
    private final QueryRoutes queries;
    private final WebRoutes web;
    private final ExportRoutes exports;
    private final LiveResults live;
    private final StreamRoute stream;
    private final Optional<Worker> sweeper;
    private final Worker drafts;

    /**
     * Connects to nothing yet.
     *
     * @param shards the number for each new month's index
     * @param retention how long a month's indices are kept after it ends; null for ever
     */
    public TransparencyApi(Node node, ElasticsearchSettings elasticsearch, int shards, @Nullable Duration retention) {
        web = new WebRoutes(node.engine().vocabulary());
        Cluster cluster = node.cluster();
        indices = new Indices(elasticsearch, cluster.settings().prefix(), shards);
        eraser = new Eraser(node, indices);
        Repair repair = new Repair(node, indices, eraser);
        erasure = new ErasureRoute(node, repair);
        indexer = new Subscriber(
                cluster,
                Group.INDEXER,
                List.of(Topic.RESULTS, Topic.CONSENTS, Topic.REJECTED, Topic.AUDIT),
                Subscriber.Pace.GATHERING,
                new Indexer(node, indices));
        repairer = new Subscriber(cluster, Group.REPAIR, List.of(Topic.CONSENTS), Subscriber.Pace.PROMPT, repair);
        queries = new QueryRoutes(node, indices, repair);
        exports = new ExportRoutes(node, indices);
        live = new LiveResults(node, new Documents(node, indices));
        stream = new StreamRoute(node.engine().vocabulary(), live);
        drafts = new Worker(
                "licet-drafts", new Drafts(indices, cluster.settings().prefix()));
        sweeper = Optional.ofNullable(retention)
                .map(period -> new Worker("licet-retention", new Retention(indices, period)));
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
        drafts.start();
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
        drafts.close();
        eraser.close();
        repairer.close();
        indexer.close();
        indices.close();
    }
}
