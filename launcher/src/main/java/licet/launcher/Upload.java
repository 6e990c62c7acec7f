package licet.launcher;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import licet.policy.json.Json;
import licet.policy.model.Refusal;

/** Posts one file's records to an installation in batches, and reports its replies by the file's lines. */
final class Upload {
    private static final int BATCH_RECORDS = 2_000;
    private static final int BATCH_BYTES = 4 << 20;
    private static final int MAX_ATTEMPTS = 30;
    private static final long MAX_WAIT_SECONDS = 60;

    private final HttpClient client;
    private final HttpRequest.Builder request;
    private final InputFile file;
    private final ByteArrayOutputStream batch = new ByteArrayOutputStream();
    private final List<Long> lines = new ArrayList<>();
    private long accepted;

    Upload(HttpClient client, URI route, String token, InputFile file) {
        this.client = client;
        this.file = file;
        request = HttpRequest.newBuilder(route)
                .timeout(Duration.ofMinutes(5))
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", "application/x-ndjson");
    }

    void add(long line, JsonNode record) {
        byte[] json = Json.bytes(record);
        if (lines.size() == BATCH_RECORDS || batch.size() + json.length > BATCH_BYTES) {
            flush();
        }
        batch.writeBytes(json);
        batch.write('\n');
        lines.add(line);
    }

    /** Sends the rest, and gives the number of records accepted. */
    long finish() {
        flush();
        return accepted;
    }

    private void flush() {
        if (lines.isEmpty()) {
            return;
        }
        try {
            report(post());
        } catch (IOException e) {
            throw new UncheckedIOException(new IOException(
                    e.getMessage() + "\n" + file + ": stopped at line " + lines.get(0) + ", with " + accepted
                            + " accepted; importing the file again adds nothing twice",
                    e));
        }
        batch.reset();
        lines.clear();
    }

    private JsonNode post() throws IOException {
        HttpRequest post = request.POST(HttpRequest.BodyPublishers.ofByteArray(batch.toByteArray()))
                .build();
        try {
            for (int attempt = 1; ; attempt++) {
                HttpResponse<byte[]> response = send(post);
                if ((response.statusCode() != 503 && response.statusCode() != 429) || attempt == MAX_ATTEMPTS) {
                    return reply(response);
                }
                long seconds = response.headers()
                        .firstValue("Retry-After")
                        .filter(value -> value.matches("\\d{1,9}"))
                        .map(Long::parseLong)
                        .orElse(2L);
                file.warn(
                        lines.get(0),
                        "the installation is busy (" + response.statusCode() + "); waiting to send again");
                TimeUnit.SECONDS.sleep(Math.min(seconds, MAX_WAIT_SECONDS));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    private HttpResponse<byte[]> send(HttpRequest post) throws IOException, InterruptedException {
        try {
            return client.send(post, HttpResponse.BodyHandlers.ofByteArray());
        } catch (ConnectException e) {
            throw new IOException(
                    "cannot connect to " + post.uri() + "; start Licet, or give its address with --url", e);
        } catch (IOException e) {
            throw new IOException("no answer from " + post.uri() + ": " + e.getMessage(), e);
        }
    }

    private static JsonNode reply(HttpResponse<byte[]> response) throws IOException {
        JsonNode body;
        try {
            body = Json.parseOwn(response.body());
        } catch (Refusal e) {
            body = Json.object();
        }
        int status = response.statusCode();
        if (status / 100 == 2
                ? body.has("accepted")
                : status == 400 && !body.path("rejected").isEmpty()) {
            return body;
        }
        throw new IOException(response.uri() + " answered " + status + ": "
                + body.path("detail").asText("not a reply of Licet's")
                + (status == 401 || status == 403 ? "; check --token" : ""));
    }

    private void report(JsonNode reply) {
        long taken = reply.path("accepted").asLong();
        accepted += taken;
        reply.path("warnings")
                .forEach(warning ->
                        file.warn(line(warning), warning.path("warning").asText()));
        reply.path("rejected")
                .forEach(rejected ->
                        file.refuse(line(rejected), rejected.path("reason").asText()));
        long unlisted = lines.size() - taken - reply.path("rejected").size();
        if (unlisted > 0) {
            file.refuse(
                    lines.get(0),
                    unlisted + " more of the records up to line " + lines.get(lines.size() - 1)
                            + " were refused; --dry-run shows why");
        }
    }

    private long line(JsonNode remark) {
        return lines.get(Math.min(Math.max(remark.path("line").asInt(), 1), lines.size()) - 1);
    }
}
