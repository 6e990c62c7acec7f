package licet.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import licet.generator.Workload;

/** An admin's HTTP client of one node. */
public record Client(URI url, String token) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public InputStream get(String path) throws IOException {
        return send(HttpRequest.newBuilder(url.resolve(path)));
    }

    public InputStream post(String path, byte[] body) throws IOException {
        return send(HttpRequest.newBuilder(url.resolve(path))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body)));
    }

    public InputStream put(String path, String json) throws IOException {
        return send(HttpRequest.newBuilder(url.resolve(path))
                .header("Content-Type", "application/json")
                .PUT(HttpRequest.BodyPublishers.ofString(json)));
    }

    /** Stores the consents of a workload's first subjects. */
    public void postConsents(Workload workload, int subjects) throws IOException {
        ByteArrayOutputStream batch = new ByteArrayOutputStream();
        for (int subject = 0; subject < subjects; subject++) {
            batch.writeBytes(workload.consent(subject));
            batch.write('\n');
            if (batch.size() > 4 << 20 || subject == subjects - 1) {
                post("/v1/consents", batch.toByteArray()).close();
                batch.reset();
            }
        }
    }

    /** The sum of the series in {@code /metrics} whose line has each of the given parts. */
    public double metric(String... parts) throws IOException {
        try (InputStream in = get("/metrics")) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line ->
                            !line.startsWith("#") && Arrays.stream(parts).allMatch(line::contains))
                    .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                    .sum();
        }
    }

    private InputStream send(HttpRequest.Builder request) throws IOException {
        try {
            HttpResponse<InputStream> response = HTTP.send(
                    request.header("Authorization", "Bearer " + token).build(),
                    HttpResponse.BodyHandlers.ofInputStream());
            if (response.statusCode() >= 300) {
                throw new IOException(
                        response + ": " + new String(response.body().readAllBytes(), UTF_8));
            }
            return response.body();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
    }
}
