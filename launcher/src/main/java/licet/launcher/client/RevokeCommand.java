package licet.launcher.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.concurrent.Callable;
import licet.launcher.options.ExitStatus;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code licet revoke}. The token vouches for its own revocation, so the secret is not needed. */
@Command(name = "revoke", description = "Makes every instance of a running installation refuse a token.")
public final class RevokeCommand implements Callable<Integer> {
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
        ApiClientOptions options = new ApiClientOptions();
        options.url = url;
        options.token = text;
        byte[] body = Json.bytes(Json.object().put("token", text));
        HttpResponse<InputStream> response =
                options.connect().send("POST", "/v1/revocations", "application/json", body, status -> {});
        JsonNode reply = ApiClient.read(response);
        if (response.statusCode() == 401) {
            throw new Refusal(
                    url + " refuses that token already: " + reply.path("detail").asText());
        }
        if (!reply.has("tokenID")) {
            throw ApiClient.failure(response, reply);
        }
        spec.commandLine().getOut().println(reply);
        return ExitStatus.DONE;
    }
}
