package licet.launcher.embedded;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Tells a slow start of Elasticsearch from one that has failed. On a busy machine, or with many indices, a start takes
 * any length of time. So only a server that says for minutes that it has nothing left to try is given up on.
 */
final class StartWatch {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private @Nullable Duration stuckSince;
    private String state = "it does not answer yet";

    /**
     * Whether the server takes requests.
     *
     * @param elapsed the time since the start
     * @param status that of the reply to {@code _cluster/health}; 0 if there was none
     * @throws IOException if waiting will not help
     */
    boolean hasStarted(Duration elapsed, int status, JsonNode health) throws IOException {
        if (status == 200) {
            return true;
        }
        boolean stuck = false;
        if (health.has("unassigned_shards")) {
            long starting = health.path("initializing_shards").asLong();
            long closed = starting + health.path("unassigned_shards").asLong();
            state = closed == 0 ? "it is reading its indices" : closed + " of its shards are not open";
            stuck = closed > 0
                    && starting == 0
                    && health.path("number_of_pending_tasks").asLong() == 0
                    && health.path("number_of_in_flight_fetch").asLong() == 0;
        } else if (status != 0) {
            state = "it answers " + status;
            stuck = status == 401 || status == 403;
        }
        if (!stuck) {
            stuckSince = null;
        } else if (stuckSince == null) {
            stuckSince = elapsed;
        } else if (elapsed.minus(stuckSince).compareTo(PATIENCE) > 0) {
            throw new IOException("Elasticsearch runs, but " + state + ", and that has not changed for "
                    + PATIENCE.toMinutes() + " minutes");
        }
        return false;
    }

    /** What the start is waiting for. */
    String state() {
        return state;
    }
}
