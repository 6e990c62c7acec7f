package licet.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import licet.launcher.embedded.Ports;
import licet.launcher.serve.ServeOptions;
import licet.runtime.tls.Pem;
import org.apache.commons.io.FileUtils;

/** The real proxy with the shipped settings, in which only the ports and the log's place are changed. */
public final class Nginx implements AutoCloseable {
    private final Path folder;
    private final Process process;
    private final HttpClient client;
    private final URI url = URI.create("https://127.0.0.1:" + Ports.free());

    /** Of a service's three replicas, those that have no port here are dead. */
    public Nginx(Path folder, Map<String, List<Integer>> ports) throws IOException {
        this.folder = folder;
        FileUtils.copyDirectory(Deployment.hosts().resolve("node-1/proxy").toFile(), folder.toFile());
        Path settings = folder.resolve("nginx.conf");
        Deployment.edit(settings, "listen 443", "listen " + url.getAuthority());
        Deployment.edit(settings, "syslog:server=unix:/dev/log,nohostname", "access.log");
        for (int service = 0; service < ServeOptions.SERVICES.size(); service++) {
            List<Integer> alive = ports.get(ServeOptions.SERVICES.get(service));
            for (int i = 0; i < 3; i++) {
                Deployment.edit(
                        folder.resolve("replicas.conf"),
                        "127.0.0." + (3 - i) + ":" + (8081 + service) + " ",
                        "127.0.0.1:" + (i < alive.size() ? alive.get(i) : Ports.free()) + " ");
            }
        }
        process = program()
                .command(
                        "-e",
                        "stderr",
                        "-p",
                        folder,
                        "-c",
                        settings,
                        "-g",
                        "user " + System.getProperty("user.name") + ";")
                .redirectError(folder.resolve("error.log").toFile())
                .start();
        client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(Pem.trusting(folder.resolve("web-ca.crt")))
                .build();
        Api.eventually(() -> assertThat(Files.exists(folder.resolve("nginx.pid")) || !process.isAlive())
                .isTrue());
        assertThat(process.isAlive())
                .as(Files.readString(folder.resolve("error.log")))
                .isTrue();
    }

    public <T> HttpResponse<T> send(String request, String token, String body, HttpResponse.BodyHandler<T> reader) {
        String[] words = request.split(" ", 2);
        HttpRequest.Builder builder = HttpRequest.newBuilder(URI.create(url + words[1]))
                .timeout(Duration.ofMinutes(2))
                .header("Content-Type", body.contains("\n") ? "application/x-ndjson" : "application/json")
                .method(words[0], HttpRequest.BodyPublishers.ofString(body));
        if (token != null) {
            builder.header("Authorization", "Bearer " + token);
        }
        return client.sendAsync(builder.build(), reader).join();
    }

    /** Sends a request such as {@code GET /v1/me}. */
    public Api.Reply send(String request, String token, String body) {
        HttpResponse<String> response = send(request, token, body, HttpResponse.BodyHandlers.ofString());
        return new Api.Reply(response.statusCode(), response.body(), response.headers());
    }

    public String logs() throws IOException {
        return Files.readString(folder.resolve("access.log")) + Files.readString(folder.resolve("error.log"));
    }

    public static Tool program() throws IOException {
        return Tool.named("nginx").ofVersion("nginx/1\\.[2-9]\\d", "-v");
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
