package licet.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import licet.policy.json.Json;

/** A client of the live stream, which reads nothing after the greeting until it is told to. */
public final class LiveStream implements AutoCloseable {
    public final Queue<JsonNode> results = new ConcurrentLinkedQueue<>();
    final AtomicLong missed = new AtomicLong();
    private final InputStream body;
    private final BufferedReader lines;
    private final Thread reader = new Thread(this::read);

    /** Returns once the server is listening. */
    public LiveStream(Api api, String query) throws IOException, InterruptedException {
        HttpResponse<InputStream> response = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(
                        HttpRequest.newBuilder(api.url().resolve("/v1/events/stream?" + query))
                                .header("Authorization", "Bearer " + api.token())
                                .build(),
                        HttpResponse.BodyHandlers.ofInputStream());
        assertThat(response.headers().firstValue("Content-Type")).hasValue("text/event-stream");
        body = response.body();
        lines = new BufferedReader(new InputStreamReader(body, UTF_8));
        assertThat(lines.readLine()).isEqualTo(": listening");
    }

    public LiveStream reading() {
        reader.setDaemon(true);
        reader.start();
        return this;
    }

    public boolean hasEnded() {
        return !reader.isAlive();
    }

    /** The results that it got, and those that it was told that it missed. */
    public long accounted() {
        return results.size() + missed.get();
    }

    private void read() {
        try {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.equals("event: result")) {
                    results.add(data());
                } else if (line.equals("event: missed")) {
                    missed.addAndGet(data().get("results").asLong());
                }
            }
        } catch (IOException e) {
            // Closed by either side, which hasEnded shows.
        }
    }

    private JsonNode data() throws IOException {
        return Json.parseOwn(lines.readLine().substring("data: ".length()).getBytes(UTF_8));
    }

    @Override
    public void close() throws IOException {
        body.close();
    }
}
