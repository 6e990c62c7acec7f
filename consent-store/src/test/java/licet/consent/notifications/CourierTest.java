package licet.consent.notifications;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class CourierTest {
    @Test
    void pause_doublesUpToTenMinutes_andHonoursRetryAfterUpToSixHours() {
        assertThat(Courier.pause(0, Duration.ZERO)).isBetween(Duration.ofMillis(10), Duration.ofMillis(20));
        assertThat(Courier.pause(5, Duration.ZERO)).isBetween(Duration.ofMillis(320), Duration.ofMillis(640));
        assertThat(Courier.pause(500, Duration.ofSeconds(-5))).isBetween(Duration.ofMinutes(5), Duration.ofMinutes(10));
        assertThat(Courier.pause(0, Duration.ofSeconds(90))).hasSeconds(90);
        assertThat(Courier.pause(0, Duration.ofDays(9))).hasHours(6);
    }
}
