package licet.benchmarks.stc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import licet.policy.json.Json;
import org.jspecify.annotations.Nullable;

/** A client of Licet or Elasticsearch. It blocks, which costs less than the JDK's newer client on the cores that it shares. */
record Http(
        URI url, @Nullable String authorization, @Nullable SSLSocketFactory tls) {
    static final String LINES = "application/x-ndjson";
    private static final int PATIENCE_MILLIS = 300_000;

    /** The server turned a request away for now. */
    static final class Busy extends IOException {
        Busy(String message) {
            super(message);
        }
    }

    static {
        // The JDK keeps five idle connections to a server, and concurrent queries would keep opening more.
        System.setProperty("http.maxConnections", "64");
    }

    static Http of(Product.Index index) {
        SSLContext tls = index.tls();
        return new Http(index.url(), index.authorization(), tls == null ? null : tls.getSocketFactory());
    }

    Http as(String token) {
        return new Http(url, "Bearer " + token, tls);
    }

    byte[] get(String path) throws IOException {
        return send("GET", path, "", new byte[0]);
    }

    JsonNode json(String path) throws IOException {
        return Json.parseOwn(get(path));
    }

    JsonNode json(String method, String path, String body) throws IOException {
        return Json.parseOwn(send(method, path, "application/json", body.getBytes(UTF_8)));
    }

    /** Posts JSON Lines to Licet, and fails unless it accepts so many records. */
    void store(String path, byte[] lines, int records) throws IOException {
        JsonNode reply = Json.parseOwn(send("POST", path, LINES, lines));
        if (reply.path("accepted").asInt() != records) {
            throw new IOException(path + " refused a record: " + reply.at("/rejected/0"));
        }
    }

    /** The sum of a metric's series. */
    double metric(String name) throws IOException {
        return new String(get("/metrics"), UTF_8)
                .lines()
                .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    byte[] send(String method, String path, String type, byte[] body) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) url.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
        if (tls != null && connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(tls);
        }
        connection.setRequestMethod(method);
        connection.setConnectTimeout(10_000);
        connection.setReadTimeout(PATIENCE_MILLIS);
        connection.setRequestProperty("Accept", "*/*");
        if (authorization != null) {
            connection.setRequestProperty("Authorization", authorization);
        }
        if (body.length > 0) {
            connection.setRequestProperty("Content-Type", type);
            connection.setDoOutput(true);
            connection.setFixedLengthStreamingMode(body.length);
            connection.getOutputStream().write(body);
        }
        int status = connection.getResponseCode();
        try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            byte[] reply = in == null ? new byte[0] : in.readAllBytes();
            if (status >= 300) {
                String message = method + " " + path + " was answered " + status + ": "
                        + new String(reply, 0, Math.min(reply.length, 400), UTF_8);
                throw status == 429 || status == 503 ? new Busy(message) : new IOException(message);
            }
            return reply;
        }
    }

    /** Leaves out the credentials. */
    @Override
    public String toString() {
        return url.toString();
    }
}
