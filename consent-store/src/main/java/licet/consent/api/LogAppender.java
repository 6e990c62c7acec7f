package licet.consent.api;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import licet.consent.replica.Replica;
import licet.policy.model.Version;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;

/** Appends the versions of one request to the consent log, no faster than the replica can follow. */
public final class LogAppender implements VersionSink {
    /** A bulk writer is slowed once the replica is so far behind, because checks wait for the replica. */
    private static final int MAX_BACKLOG = 15_000;

    private static final int BACKLOG_CHECK_EVERY = 1_000;

    private final Cluster cluster;
    private final ChangeLog log;
    private final Replica replica;
    private final Outbox outbox;
    private final List<Version> applications = new ArrayList<>();
    private int count;

    public LogAppender(Cluster cluster, ChangeLog log, Replica replica) {
        this.cluster = cluster;
        this.log = log;
        this.replica = replica;
        outbox = cluster.outbox();
    }

    @Override
    public void append(Version version) {
        if (++count % BACKLOG_CHECK_EVERY == 0) {
            Offsets ends = cluster.ends(Topic.CONSENTS);
            replica.awaitApplied(
                    applied -> applied.behind(ends) < MAX_BACKLOG, Instant.now().plusSeconds(1));
        }
        if (version.kind() == Version.Kind.CONSENT) {
            outbox.add(log.record(version));
        } else {
            applications.add(version);
        }
    }

    @Override
    public void awaitStored() {
        outbox.awaitStored();
        if (!applications.isEmpty()) {
            log.broadcast(applications);
        }
    }
}
