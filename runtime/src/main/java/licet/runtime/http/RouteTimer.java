package licet.runtime.http;

import io.javalin.http.Context;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Times the requests of one route. Its labels come from the route's pattern, and so never hold an ID. */
public final class RouteTimer {
    private static final String ATTRIBUTE = "licet-timer";
    private static final Duration[] BUCKETS = LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 1_000, 5_000, 20_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final Route route;
    private final MeterRegistry metrics;
    private final Map<Integer, Timer> byStatus = new ConcurrentHashMap<>();

    RouteTimer(Route route, MeterRegistry metrics) {
        this.route = route;
        this.metrics = metrics;
    }

    /** Marks a request as this route's. */
    void claim(Context context) {
        context.attribute(ATTRIBUTE, this);
    }

    /** Records a request that has been answered, if a route claimed it. */
    public static void record(Context context, float millis) {
        RouteTimer own = context.attribute(ATTRIBUTE);
        if (own != null) {
            own.byStatus
                    .computeIfAbsent(context.statusCode(), own::timer)
                    .record((long) (millis * 1e6), TimeUnit.NANOSECONDS);
        }
    }

    private Timer timer(int status) {
        return Timer.builder("licet.http.requests")
                .description("Requests to the routes under /v1")
                .tags("method", route.method(), "route", route.path(), "status", Integer.toString(status))
                .serviceLevelObjectives(BUCKETS)
                .register(metrics);
    }
}
