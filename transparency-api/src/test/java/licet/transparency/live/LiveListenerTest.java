package licet.transparency.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import org.junit.jupiter.api.Test;

class LiveListenerTest {
    private static final Duration BRIEFLY = Duration.ofMillis(1);

    private final Semaphore room = new Semaphore(100);
    private final LiveListener stalled = new LiveListener(new Caller(Role.SUBJECT, "ana"), any -> true, room);
    private final LiveListener other = new LiveListener(new Caller(Role.SUBJECT, "bob"), any -> true, room);

    @Test
    void results_takeRoomUntilTheirClientHasThem() {
        stalled.offer(new byte[60]);
        assertThat(stalled.take(BRIEFLY).results()).hasSize(1);
        other.offer(new byte[60]);
        other.offer(new byte[40]);

        LiveListener.Delivery delivery = other.take(BRIEFLY);
        assertThat(delivery.results()).hasSize(1);
        assertThat(delivery.missed()).isEqualTo(1);

        other.take(BRIEFLY);
        stalled.close();
        stalled.offer(new byte[10]);
        assertThat(room.availablePermits()).isEqualTo(100);
    }
}
