package licet.runtime.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import licet.runtime.failure.Unavailable;
import org.junit.jupiter.api.Test;

class CapacityTest {
    private final Capacity capacity = new Capacity("exports", 10, Duration.ZERO);
    private final AtomicInteger done = new AtomicInteger();

    @Test
    void within_whenFull_refuses_andGetsItsRoomBack() throws IOException {
        assertThatThrownBy(() ->
                        capacity.within(5, () -> capacity.within(5, () -> capacity.within(1, done::incrementAndGet))))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("busy with other exports");
        assertThat(done).hasValue(0);

        capacity.within(1_000, () -> capacity.within(1_000, done::incrementAndGet));
        assertThat(done).hasValue(1);
    }
}
