package licet.transparency;

import java.net.URI;
import java.util.List;
import licet.runtime.Node;
import licet.runtime.Service;
import licet.runtime.http.Routes;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Subscriber;
import licet.runtime.kafka.Topic;

/** The long-term record: stores results in Elasticsearch, keeps them current, and answers queries. */
public final class TransparencyApi implements Service {
    public static final String NAME = "transparency-api";

    private final Indices indices;
    private final Subscriber indexer;
    private final Subscriber repairer;
    private final QueryRoutes queries;

    /** {@code shards} is the number for each new month's index. */
    public TransparencyApi(Node node, List<URI> elasticsearch, int shards) {
        Cluster cluster = node.cluster();
        indices = new Indices(elasticsearch, cluster.settings().prefix(), shards);
        Repair repair = new Repair(node, indices);
        indexer = new Subscriber(
                cluster,
                Group.INDEXER,
                List.of(Topic.RESULTS, Topic.CONSENTS, Topic.REJECTED),
                new Indexer(node, indices));
        repairer = new Subscriber(cluster, Group.REPAIR, List.of(Topic.CONSENTS), repair);
        queries = new QueryRoutes(node, indices, repair);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void addRoutes(Routes routes) {
        queries.addTo(routes);
    }

    @Override
    public void start() {
        indexer.start();
        repairer.start();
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
        repairer.close();
        indexer.close();
        indices.close();
    }
}
