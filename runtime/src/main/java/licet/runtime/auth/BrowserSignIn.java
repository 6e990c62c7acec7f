package licet.runtime.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.jwt.SignedJWT;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.text.ParseException;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.failure.Unavailable;

/**
 * The server's half of the authorisation code flow with PKCE. The page keeps the verifier, and Licet passes it on with
 * the code, so that the page connects to no other origin and the issuer needs no CORS settings.
 */
public final class BrowserSignIn {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Pattern ORIGIN = Pattern.compile("https?://[\\w.:\\[\\]-]+");

    private final OpenIdIssuer issuer;
    private final String client;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    BrowserSignIn(OpenIdIssuer issuer, String client) {
        this.issuer = issuer;
        this.client = client;
    }

    /** Where the page sends the browser, and with what besides its own parameters. */
    public ObjectNode request() {
        ObjectNode request = Json.object().put("endpoint", issuer.published().authorizationEndpoint());
        request.putObject("parameters")
                .put("client_id", client)
                .put("scope", issuer.settings().scope())
                .put("audience", issuer.settings().audience());
        return request;
    }

    /** Gives the access token for the code and the verifier that the page has sent. */
    public String exchange(JsonNode body) {
        StringJoiner form = new StringJoiner("&")
                .add("grant_type=authorization_code")
                .add("client_id=" + URLEncoder.encode(client, UTF_8));
        for (String field : List.of("code", "code_verifier", "redirect_uri")) {
            if (!body.path(field).isTextual()) {
                throw new Refusal(field, "is missing");
            }
            form.add(field + "=" + URLEncoder.encode(body.path(field).asText(), UTF_8));
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(issuer.published().tokenEndpoint()))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .timeout(PATIENCE)
                .POST(HttpRequest.BodyPublishers.ofString(form.toString()));
        String name = "the issuer " + issuer.settings().issuer();
        // Entra ID redeems a single-page registration's code only with the page's origin. Its other registrations, and
        // issuers whose CORS settings lack that origin, do so only without.
        HttpResponse<byte[]> response = send(
                request.copy().header("Origin", origin(body.path("redirect_uri").asText())), name);
        if (response.statusCode() / 100 == 4) {
            response = send(request, name);
        }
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

    private HttpResponse<byte[]> send(HttpRequest.Builder request, String name) {
        return Unavailable.await(
                http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()),
                PATIENCE,
                name + " does not answer");
    }

    private static String origin(String page) {
        Matcher origin = ORIGIN.matcher(page);
        if (!origin.lookingAt()) {
            throw new Refusal("redirect_uri", "is not the address of a page");
        }
        return origin.group();
    }
}
