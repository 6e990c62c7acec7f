package licet.runtime.intake;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import licet.policy.model.Version;
import licet.runtime.consentlog.ConsentEnds;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.service.ServiceContext;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Finds out whom the records on {@code full-policies} are about that cannot be read yet, because some producer's transaction
 * is open before them. It reads them uncommitted, and takes nothing from them but their subjects. For one thread at a time.
 */
public final class WaitingSubjects implements ConsentEnds.Preview {
    /** Past so many on one partition, everybody waits. */
    private static final int MAX_SUBJECTS = 10_000;

    /** What has been read of one partition. */
    private static final class Stretch {
        final long from;
        final Set<String> subjects = new HashSet<>();
        long to;
        boolean unknown;

        Stretch(long from) {
            this.from = from;
            to = from;
        }
    }

    private final Cluster cluster;
    private final ConsentRelay relay;
    private final Map<TopicPartition, Stretch> stretches = new HashMap<>();

    public WaitingSubjects(ServiceContext context) {
        cluster = context.cluster();
        // The consent store counts these records when it reads them in earnest.
        var intake = new Intake<>(
                new VersionParser(context.engine(), Version.Kind.CONSENT),
                context.reading(),
                new SimpleMeterRegistry(),
                null,
                context.clock());
        relay = new ConsentRelay(intake.ofTopic());
    }

    @Override
    public Optional<Set<String>> subjectsBetween(Offsets from, Offsets to) {
        stretches.entrySet().removeIf(known -> known.getValue().from != from.of(known.getKey()));
        Set<String> subjects = new HashSet<>();
        for (TopicPartition partition : to.next().keySet()) {
            if (from.of(partition) < to.of(partition)) {
                Stretch stretch = stretches.computeIfAbsent(partition, first -> new Stretch(from.of(first)));
                extend(stretch, partition, to.of(partition));
                if (stretch.unknown) {
                    return Optional.empty();
                }
                subjects.addAll(stretch.subjects);
            }
        }
        return Optional.of(subjects);
    }

    private void extend(Stretch stretch, TopicPartition partition, long end) {
        if (!stretch.unknown && stretch.to < end) {
            cluster.readUncommitted(partition, stretch.to, end, record -> note(record, stretch));
            stretch.to = end;
        }
    }

    private void note(ConsumerRecord<byte[], byte[]> record, Stretch stretch) {
        if (!stretch.unknown) {
            Set<String> named = new HashSet<>();
            List<String> refusals = new ArrayList<>();
            relay.relay(
                    record,
                    version -> {
                        named.add(version.owner());
                        named.addAll(version.linked());
                    },
                    (kept, reason) -> refusals.add(reason));
            stretch.subjects.addAll(named);
            // The consent store may have options or a mapping with which it finds another subject.
            stretch.unknown = named.isEmpty() || !refusals.isEmpty() || stretch.subjects.size() > MAX_SUBJECTS;
        }
    }
}
