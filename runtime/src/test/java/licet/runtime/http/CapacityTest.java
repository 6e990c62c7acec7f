package licet.runtime.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import licet.runtime.failure.Unavailable;
import org.junit.jupiter.api.Test;

class CapacityTest {
    private final Capacity capacity = new Capacity("exports", 9, 9, Duration.ZERO);
    private final AtomicInteger done = new AtomicInteger();

    @Test
    void within_whenFull_refuses_andGetsItsRoomBack() throws IOException {
        assertThatThrownBy(() -> atOnce(1_000, List.of("a", "b", "c", "d")))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("busy with other exports");
        assertThat(done).hasValue(0);

        atOnce(1_000, List.of("a", "b", "c"));
        assertThat(done).hasValue(1);
    }

    @Test
    void within_givesOneCallerTwoThirds_andTheNextTwoThirdsOfTheRest() throws IOException {
        atOnce(1, List.of("a", "a", "a", "a", "a", "a", "b", "b", "c"));
        assertThat(done).hasValue(1);

        for (String callers : List.of("aaaaaaa", "aaaaaabbb")) {
            assertThatThrownBy(() -> atOnce(1, List.of(callers.split(""))))
                    .isInstanceOfSatisfying(
                            Problem.class,
                            problem -> assertThat(problem.status()).isEqualTo(429));
        }
    }

    private void atOnce(long part, List<String> callers) throws IOException {
        if (callers.isEmpty()) {
            done.incrementAndGet();
        } else {
            capacity.within(callers.get(0), part, () -> atOnce(part, callers.subList(1, callers.size())));
        }
    }
}
