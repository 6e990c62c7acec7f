package licet.runtime.census;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import licet.runtime.consentlog.Erasures;
import licet.runtime.worker.Worker;
import org.apache.commons.lang3.ObjectUtils;

/** The jobs that keep a {@link Census} quick to ask, and take erased subjects off its disk in time. */
public final class CensusUpkeep {

    /** A survey reads so many records in a moment. */
    private static final int TOLERABLE = 2_000;

    private static final Duration LOOK = Duration.ofSeconds(2);

    private CensusUpkeep() {}

    /** Catches up once the histories are ready and the census is well behind them, and at every clean-up. */
    public static Worker eager(Census census, BooleanSupplier ready, Erasures erasures) {
        Duration interval = erasures.cleanUpInterval();
        return new Worker("licet-census", running -> {
            long last = System.nanoTime();
            do {
                if (ready.getAsBoolean()
                        && (census.behind() > TOLERABLE || System.nanoTime() - last > interval.toNanos())) {
                    census.catchUp(running::isRunning);
                    last = System.nanoTime();
                }
            } while (running.pause(ObjectUtils.min(LOOK, interval)));
        });
    }

    /** For a census that is seldom asked: it is emptied at each clean-up that follows an erasure. */
    public static Worker lazy(Census census, Erasures erasures) {
        return new Worker("licet-census", running -> {
            while (running.pause(erasures.cleanUpInterval())) {
                if (!erasures.recent().isEmpty()) {
                    census.close();
                }
            }
        });
    }
}
