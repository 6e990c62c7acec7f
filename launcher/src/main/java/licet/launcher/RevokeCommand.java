package licet.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.Callable;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.Unavailable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code licet revoke}. The token vouches for its own revocation, so the secret is not needed. */
@Command(name = "revoke", description = "Makes every instance of a running installation refuse a token.")
final class RevokeCommand implements Callable<Integer> {
    @Parameters(paramLabel = "TOKEN", description = "The token, or - to read it from standard input.")
    String token;

    @Option(
            names = "--url",
            paramLabel = "URL",
            defaultValue = "http://localhost:8080",
            description = "Any instance (default: ${DEFAULT-VALUE}).")
    URI url;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        String text = (token.equals("-") ? new String(System.in.readAllBytes(), UTF_8) : token).strip();
        if (!text.matches("[\\w.-]+")) {
            throw new Refusal("TOKEN must be one token, such as 'licet token' prints");
        }
        if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("https?")) {
            throw new Refusal("--url: " + url + " is not a URL such as http://localhost:8080");
        }
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create(url.toString().replaceFirst("/$", "") + "/v1/revocations"))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Authorization", "Bearer " + text)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(
                        Json.bytes(Json.object().put("token", text))))
                .build();
        HttpResponse<byte[]> response = Unavailable.await(
                HttpClient.newHttpClient().sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()),
                Duration.ofSeconds(30),
                "Licet does not answer at " + url + "; name a running instance with --url");
        if (response.statusCode() == 401) {
            throw new Refusal(url + " refuses that token already: "
                    + Json.parse(response.body()).path("detail").asText());
        }
        String body = new String(response.body(), UTF_8);
        if (response.statusCode() != 200) {
            throw new IOException(url + " answers with status " + response.statusCode() + ": " + body);
        }
        spec.commandLine().getOut().println(body);
        return Main.DONE;
    }
}
