package licet.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import licet.policy.json.Json;
import licet.runtime.failure.Unavailable;
import licet.runtime.worker.Worker;
import licet.system.faults.Testbed;

/**
 * Posts numbered records to the replicas of a service as they fall due, as a careful client would: what is not
 * acknowledged goes to another replica, and what is acknowledged is never sent again.
 */
public final class Feed implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration SHUNNED = Duration.ofSeconds(10);
    private static final int MOST_AT_ONCE = 500;
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** What is to be sent, and when by the clock. */
    public interface Source {
        /** {@link Long#MAX_VALUE} for a record past the end. */
        long dueAt(long number);

        String record(long number);
    }

    private final List<Api> replicas;
    private final String path;
    private final Source source;
    private final long[] shunnedUntil;
    private final Worker worker = new Worker("feed", this::send);
    private final List<String> refusals = new CopyOnWriteArrayList<>();
    private final NavigableMap<Long, Long> acknowledged = new ConcurrentSkipListMap<>();
    private int turn;
    private volatile long next;

    public Feed(List<Api> replicas, String path, Source source, long first) {
        this.replicas = replicas;
        this.path = path;
        this.source = source;
        next = first;
        shunnedUntil = new long[replicas.size()];
        worker.start();
    }

    /** The first record that has not been acknowledged. */
    public long next() {
        return next;
    }

    public long acknowledgedAt(long number) {
        return acknowledged.floorEntry(number).getValue();
    }

    /** Once the source has an end, waits until all is acknowledged. */
    public void awaitEnd() {
        Testbed.eventually(() -> assertThat(source.dueAt(next))
                .as("record %d for %s", next, path)
                .isEqualTo(Long.MAX_VALUE));
        assertThat(refusals)
                .as("answers that were neither an acknowledgement nor a request to try again")
                .isEmpty();
    }

    private void send(Worker self) {
        long now = System.currentTimeMillis();
        long first = next;
        List<String> batch = LongStream.range(first, first + MOST_AT_ONCE)
                .takeWhile(number -> source.dueAt(number) <= now)
                .mapToObj(source::record)
                .toList();
        if (!batch.isEmpty()) {
            int replica = choose(now);
            if (post(replicas.get(replica), batch)) {
                acknowledged.put(first, System.currentTimeMillis());
                next = first + batch.size();
                shunnedUntil[replica] = 0;
            } else {
                shunnedUntil[replica] = now + SHUNNED.toMillis();
            }
        }
        self.pause(TICK);
    }

    /** In turn, those that have not failed lately; or all, if all have. */
    private int choose(long now) {
        for (int i = 0; i < replicas.size(); i++) {
            turn = (turn + 1) % replicas.size();
            if (shunnedUntil[turn] <= now) {
                return turn;
            }
        }
        turn = (turn + 1) % replicas.size();
        return turn;
    }

    private boolean post(Api replica, List<String> batch) {
        HttpRequest request = HttpRequest.newBuilder(replica.url().resolve(path))
                .timeout(PATIENCE)
                .header("Authorization", "Bearer " + replica.token())
                .header("Content-Type", "application/x-ndjson")
                .POST(HttpRequest.BodyPublishers.ofString(String.join("\n", batch)))
                .build();
        try {
            HttpResponse<String> reply = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
            if (reply.statusCode() == 503 || reply.statusCode() == 429) {
                return false;
            }
            if (reply.statusCode() / 100 == 2
                    && Json.parse(reply.body()).path("accepted").asInt() == batch.size()) {
                return true;
            }
            refusals.add(reply + " " + reply.body());
            return false;
        } catch (IOException e) {
            return false;
        } catch (InterruptedException e) {
            throw Unavailable.interrupted(e);
        }
    }

    @Override
    public void close() {
        worker.close();
    }
}
