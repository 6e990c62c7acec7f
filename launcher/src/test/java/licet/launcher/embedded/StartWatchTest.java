package licet.launcher.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import licet.policy.json.Json;
import org.junit.jupiter.api.Test;

class StartWatchTest {
    private final StartWatch watch = new StartWatch();

    @Test
    void slowStart_isWaitedFor() throws IOException {
        for (int minute = 0; minute < 60; minute++) {
            assertThat(
                            minute < 30
                                    ? watch.hasStarted(Duration.ofMinutes(minute), 0, Json.object())
                                    : watch.hasStarted(Duration.ofMinutes(minute), 408, shards(596, 4)))
                    .isFalse();
        }

        assertThat(watch.state()).isEqualTo("600 of its shards are not open");
        assertThat(watch.hasStarted(Duration.ofHours(1), 200, shards(0, 0))).isTrue();
    }

    @Test
    void server_withNothingLeftToTry_isGivenUpOn_withTheCause() throws IOException {
        assertThat(watch.hasStarted(Duration.ofMinutes(10), 408, shards(2, 0))).isFalse();

        assertThatThrownBy(() -> watch.hasStarted(Duration.ofMinutes(14), 408, shards(2, 0)))
                .hasMessage(
                        "Elasticsearch runs, but 2 of its shards are not open, and that has not changed for 3 minutes");
    }

    private static JsonNode shards(int unassigned, int initializing) {
        return Json.object().put("unassigned_shards", unassigned).put("initializing_shards", initializing);
    }
}
