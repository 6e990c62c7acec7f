package licet.transparency.applications;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.census.Histories;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.service.ServiceContext;
import licet.transparency.index.IndexedConsents;
import licet.transparency.index.Indices;

/** The subjects' histories as the index has them. */
public final class IndexedHistories implements Histories {

    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final ServiceContext context;
    private final Indices indices;
    private final IndexedConsents consents;

    public IndexedHistories(ServiceContext context, Indices indices) {
        this.context = context;
        this.indices = indices;
        consents = new IndexedConsents(indices);
    }

    /** It gives the indexer a moment to reach the end of the log, and makes all that is stored searchable. */
    @Override
    public Offsets position() {
        Cluster cluster = context.cluster();
        Offsets stored = cluster.awaitCommitted(
                Group.INDEXER, cluster.ends(Topic.CONSENTS), Instant.now().plus(PATIENCE));
        indices.refreshAll();
        return stored.only(cluster.name(Topic.CONSENTS));
    }

    @Override
    public void load(List<String> subjects, BiConsumer<String, CompiledTimeline> visitor) {
        consents.read(
                subjects,
                (subject, history) -> visitor.accept(
                        subject,
                        timeline(
                                subject,
                                history.stream()
                                        .map(found -> IndexedConsents.version(found.source()))
                                        .toList())));
    }

    CompiledTimeline timeline(String subject, List<Version> stored) {
        return context.engine().judge().compile(Timeline.of(context.erasures().surviving(subject, stored)));
    }
}
