package licet.runtime.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.text.ParseException;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.Objects;
import licet.policy.json.Json;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which issuers differ, against a small one on loopback. */
class OpenIdTest {
    private final ECKey key = new ECKeyGenerator(Curve.P_256).generate();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final String url = "http://127.0.0.1:" + server.getAddress().getPort();
    private final OpenIdIssuer issuer = new OpenIdIssuer(
            new OpenIdSettings(url, "licet", "web", "openid", "sub", "roles", "applications", Map.of(), Role.SUBJECT));

    OpenIdTest() throws IOException, JOSEException {
        String published = Json.object()
                .put("issuer", url)
                .put("jwks_uri", url + "/keys")
                .put("authorization_endpoint", url + "/authorize")
                .put("token_endpoint", url + "/token")
                .toString();
        server.createContext("/.well-known", exchange -> reply(exchange, 200, published));
        server.createContext("/keys", exchange -> reply(exchange, 200, new JWKSet(key).toString()));
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"JWT", "at+jwt", "application/at+jwt"})
    void accessToken_ofEachUsualType_isAccepted(String type) throws JOSEException, ParseException {
        assertThat(issuer.read(token(type)).caller().name()).isEqualTo("ana");
    }

    @Test
    void token_ofAnotherType_isRefused() {
        assertThatThrownBy(() -> issuer.read(token("logout+jwt"))).hasMessageContaining("not an access token");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "https://licet.example:8443")
    void code_isRedeemed_whetherTheIssuerDemandsOrForbidsAnOrigin(String demanded) throws JOSEException {
        String token = token("JWT").serialize();
        server.createContext("/token", exchange -> {
            boolean right =
                    Objects.equals(demanded, exchange.getRequestHeaders().getFirst("Origin"));
            reply(
                    exchange,
                    right ? 200 : 400,
                    Json.object().put(right ? "access_token" : "error", token).toString());
        });

        assertThat(new BrowserSignIn(issuer, "web")
                        .exchange(Json.object()
                                .put("code", "c")
                                .put("code_verifier", "v")
                                .put("redirect_uri", "https://licet.example:8443/app/")))
                .isEqualTo(token);
    }

    private SignedJWT token(String type) throws JOSEException {
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.ES256)
                        .type(new JOSEObjectType(type))
                        .build(),
                new JWTClaimsSet.Builder()
                        .issuer(url)
                        .audience("licet")
                        .subject("ana")
                        .expirationTime(Date.from(Instant.now().plusSeconds(600)))
                        .build());
        token.sign(new ECDSASigner(key));
        return token;
    }

    private static void reply(HttpExchange exchange, int status, String json) throws IOException {
        try (exchange) {
            byte[] body = json.getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
