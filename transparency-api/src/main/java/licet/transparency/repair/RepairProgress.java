package licet.transparency.repair;

import java.util.List;
import java.util.stream.Collectors;
import licet.runtime.http.Problem;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;

/** Tells a caller whether the consent log has had its effect on the index up to some point. */
public final class RepairProgress {
    private final Cluster cluster;

    public RepairProgress(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Names the present end of the consent log. */
    public String position() {
        Offsets ends = cluster.ends(Topic.CONSENTS);
        return cluster.partitions(Topic.CONSENTS).stream()
                .map(partition -> Long.toString(ends.of(partition), Character.MAX_RADIX))
                .collect(Collectors.joining("-"));
    }

    /** Whether everything before a {@link #position} has had its effect. */
    public boolean hasPassed(String position) {
        List<String> ends = List.of(position.split("-", -1));
        if (ends.size() != cluster.partitions() || !ends.stream().allMatch(end -> end.matches("[0-9a-z]{1,12}"))) {
            throw new Problem(404, "this is not the \"progress\" of a recheck");
        }
        Offsets done = cluster.committed(Group.REPAIR);
        return cluster.partitions(Topic.CONSENTS).stream()
                .allMatch(partition ->
                        done.of(partition) >= Long.parseLong(ends.get(partition.partition()), Character.MAX_RADIX));
    }
}
