package licet.runtime.consentlog;

import java.time.Duration;
import java.util.function.Predicate;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;

/**
 * Finds the offsets of {@code consents} below which lies every version that has been acknowledged, whether by an HTTP
 * route or by Kafka on {@code full-policies}. For one thread at a time.
 */
public final class ConsentEnds {
    private static final long FIRST_PAUSE_MILLIS = 2;
    private static final long LONGEST_PAUSE_MILLIS = 100;

    /** So often it looks for partitions that the owner of {@code full-policies} has added. */
    private static final long DESCRIBE_NANOS = 1_000_000_000;

    private final Cluster cluster;
    private long describedAt = System.nanoTime() - DESCRIBE_NANOS;

    /** The end of {@code full-policies} when all of it was last known to be on the consent log. */
    private Offsets relayed = Offsets.NONE;

    public ConsentEnds(Cluster cluster) {
        this.cluster = cluster;
    }

    /**
     * The offsets past all that was acknowledged before this call. It first waits until a consent store has passed on
     * what {@code full-policies} holds.
     *
     * @param pause sleeps for the given time, and tells whether to go on waiting
     * @throws Unavailable if Kafka does not answer, or the wait was given up
     */
    public Offsets fetch(Predicate<Duration> pause) {
        if (System.nanoTime() - describedAt >= DESCRIBE_NANOS) {
            cluster.describeAgain(Topic.FULL_POLICIES);
            describedAt = System.nanoTime();
        }
        Offsets ends = cluster.ends(Topic.CONSENTS, Topic.FULL_POLICIES);
        Offsets sent = ends.only(cluster.name(Topic.FULL_POLICIES));
        if (!relayed.reach(sent)) {
            for (long millis = FIRST_PAUSE_MILLIS;
                    !cluster.committed(Group.CONSENT_STORE).reach(sent);
                    millis = Math.min(millis + 1, LONGEST_PAUSE_MILLIS)) {
                if (!pause.test(Duration.ofMillis(millis))) {
                    throw new Unavailable(
                            "consents on " + cluster.name(Topic.FULL_POLICIES) + " are waiting to be read");
                }
            }
            ends = cluster.ends(Topic.CONSENTS);
        }
        relayed = sent;
        return ends.only(cluster.name(Topic.CONSENTS));
    }
}
