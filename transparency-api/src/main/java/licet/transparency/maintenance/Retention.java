package licet.transparency.maintenance;

import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import licet.runtime.worker.Worker;
import licet.transparency.index.Indices;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the indices of months that ended longer ago than the retention period. Any number of instances may do so. */
public final class Retention implements Worker.Job {
    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);
    private static final Duration BETWEEN_SWEEPS = Duration.ofHours(1);

    private final Indices indices;
    private final Duration period;

    public Retention(Indices indices, Duration period) {
        this.indices = indices;
        this.period = period;
    }

    @Override
    public void run(Worker worker) {
        do {
            YearMonth firstKept = YearMonth.from(Instant.now().minus(period).atOffset(ZoneOffset.UTC));
            for (Indices.Family family : Indices.Family.values()) {
                indices.months(family).forEach((month, index) -> {
                    if (month.isBefore(firstKept)) {
                        indices.drop(index);
                        LOG.info("Deleted {}, which is past the retention period", index);
                    }
                });
            }
        } while (worker.pause(BETWEEN_SWEEPS));
    }
}
