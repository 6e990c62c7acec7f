package licet.runtime.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.jwt.SignedJWT;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.text.ParseException;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.Unavailable;
import licet.runtime.http.Routes;
import org.jspecify.annotations.Nullable;

/**
 * The server's half of the authorisation code flow with PKCE. The page keeps the verifier, and Licet passes it on with
 * the code, so that the page connects to no other origin and the issuer needs no CORS settings.
 */
final class BrowserSignIn {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int MAX_BODY_BYTES = 16 << 10;

    private final @Nullable OpenIdIssuer issuer;

    BrowserSignIn(@Nullable OpenIdIssuer issuer) {
        this.issuer = issuer;
    }

    void addTo(Routes routes) {
        String client = issuer == null ? null : issuer.settings().clientId();
        routes.open(
                HandlerType.GET,
                "/sign-in",
                context -> reply(context, Json.object().put("openID", client != null)));
        if (issuer != null && client != null) {
            OpenIdIssuer trusted = issuer;
            HttpClient http =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            routes.open(HandlerType.GET, "/sign-in/request", context -> reply(context, request(trusted, client)));
            routes.open(HandlerType.POST, "/sign-in/code", context -> {
                JsonNode body = Json.parse(context.bodyInputStream().readNBytes(MAX_BODY_BYTES));
                reply(context, Json.object().put("token", exchange(http, trusted, client, body)));
            });
        }
    }

    /** Where the page sends the browser, and with what besides its own parameters. */
    private static ObjectNode request(OpenIdIssuer issuer, String client) {
        ObjectNode request = Json.object().put("endpoint", issuer.published().authorizationEndpoint());
        request.putObject("parameters")
                .put("client_id", client)
                .put("scope", issuer.settings().scope())
                .put("audience", issuer.settings().audience());
        return request;
    }

    private static String exchange(HttpClient http, OpenIdIssuer issuer, String client, JsonNode body) {
        StringJoiner form = new StringJoiner("&")
                .add("grant_type=authorization_code")
                .add("client_id=" + URLEncoder.encode(client, UTF_8));
        for (String field : List.of("code", "code_verifier", "redirect_uri")) {
            if (!body.path(field).isTextual()) {
                throw new Refusal(field, "is missing");
            }
            form.add(field + "=" + URLEncoder.encode(body.path(field).asText(), UTF_8));
        }
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create(issuer.published().tokenEndpoint()))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .timeout(PATIENCE)
                .POST(HttpRequest.BodyPublishers.ofString(form.toString()))
                .build();
        String name = "the issuer " + issuer.settings().issuer();
        HttpResponse<byte[]> response = Unavailable.await(
                http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()), PATIENCE, name + " does not answer");
        if (response.statusCode() >= 500) {
            throw new Unavailable(name + " answers with status " + response.statusCode());
        }
        JsonNode answer = Json.parse(response.body());
        if (!answer.hasNonNull("access_token")) {
            throw new Refusal(name + " refused the code: "
                    + answer.path("error_description")
                            .asText(answer.path("error").asText()));
        }
        String token = answer.path("access_token").asText();
        try {
            issuer.read(SignedJWT.parse(token));
        } catch (ParseException e) {
            throw new Refusal(name + " gave an access token that is not a signed JWT");
        }
        return token;
    }

    private static void reply(Context context, JsonNode body) {
        context.header("Cache-Control", "no-store")
                .contentType("application/json")
                .result(Json.bytes(body));
    }
}
