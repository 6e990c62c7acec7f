package licet.runtime.http;

import static org.assertj.core.api.Assertions.assertThat;

import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import org.junit.jupiter.api.Test;

class RateLimitTest {
    private static final Caller CALLER = new Caller(Role.APPLICATION, "shop");
    private static final long MILLISECOND = 1_000_000;

    private final RateLimit limit = new RateLimit(10);

    @Test
    void take_allowsABurst_thenTheRate_andSavesUpNoMore() {
        assertThat(admittedAt(0)).isEqualTo(10);
        assertThat(admittedAt(99)).isZero();
        assertThat(admittedAt(300)).isEqualTo(3);
        assertThat(admittedAt(9_000)).isEqualTo(10);
    }

    private int admittedAt(long millis) {
        for (int admitted = 0; ; admitted++) {
            try {
                limit.take(CALLER, millis * MILLISECOND);
            } catch (Problem e) {
                assertThat(e.status()).isEqualTo(429);
                return admitted;
            }
        }
    }
}
