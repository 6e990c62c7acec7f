package licet.transparency.applications;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import licet.policy.model.Policy;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The applications' policies, read from the consent log when they are wanted. Safe to share between threads. */
public final class Declarations {
    private final Cluster cluster;
    private final Judge judge;
    private final CompiledTimeline nothing;
    private final Map<String, CompiledTimeline> timelines = new HashMap<>();
    private Offsets read = Offsets.NONE;

    public Declarations(Cluster cluster, Judge judge) {
        this.cluster = cluster;
        this.judge = judge;
        nothing = judge.compile(Timeline.EMPTY);
    }

    /** By application, every policy that was acknowledged before this call. Each partition has them all, so the first is read. */
    public synchronized Map<String, CompiledTimeline> all() {
        TopicPartition first = new TopicPartition(cluster.name(Topic.CONSENTS), 0);
        Offsets end = new Offsets(Map.of(first, cluster.ends(Topic.CONSENTS).of(first)));
        cluster.read(Topic.CONSENTS, read, end, record -> {
            if (ChangeLog.isApplications(record) && Change.read(record.value()) instanceof Change.NewVersion added) {
                Version version = added.version();
                timelines.put(
                        version.owner(),
                        timelines.getOrDefault(version.owner(), nothing).with(version));
            }
        });
        read = end;
        return Map.copyOf(timelines);
    }

    /** One of {@link #all}, which is empty if the application has never had a policy. */
    public CompiledTimeline of(Map<String, CompiledTimeline> all, @Nullable String application) {
        return application == null ? nothing : all.getOrDefault(application, nothing);
    }

    /** What a timeline has in force now. */
    List<Policy> inForce(CompiledTimeline timeline) {
        return judge.policiesAtOnce(timeline, timeline.timeline().now(System.currentTimeMillis()));
    }
}
