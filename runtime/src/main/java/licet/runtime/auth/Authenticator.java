package licet.runtime.auth;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jwt.SignedJWT;
import java.io.IOException;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import licet.policy.json.Json;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.kafka.Registry;
import org.jspecify.annotations.Nullable;

/**
 * Finds out who sent a request. A signature is checked once a minute for each token; expiry and revocation are checked
 * on every request, from memory.
 */
public final class Authenticator {
    private static final String SCHEME = "Bearer ";
    private static final String REVOKED = "revoked/";

    private final Tokens tokens;
    private final @Nullable OpenIdIssuer issuer;
    private final Registry registry;
    private final Cache<String, Credential> signed = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    /** Without {@code openId}, only the installation's own tokens are accepted. */
    public Authenticator(Tokens tokens, @Nullable OpenIdSettings openId, Registry registry) {
        this.tokens = tokens;
        this.issuer = openId == null ? null : new OpenIdIssuer(openId);
        this.registry = registry;
    }

    public void addRoutes(Routes routes) {
        routes.post("/v1/revocations", Set.of(Role.values()), Set.of(), this::revoke);
        new BrowserSignIn(issuer).addTo(routes);
    }

    /**
     * The bearer of the token in an Authorization header.
     *
     * @throws Problem with status 401 unless the token is good now
     * @throws Unavailable if its issuer's keys cannot be had
     */
    public Caller authenticate(@Nullable String header) {
        return credential(header).caller();
    }

    private Credential credential(@Nullable String header) {
        if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw new Problem(401, "send the header 'Authorization: Bearer TOKEN', with a token from 'licet token'");
        }
        Credential credential;
        try {
            credential = read(header.substring(SCHEME.length()).strip());
        } catch (Refusal e) {
            throw new Problem(401, e.reason());
        }
        if (!Instant.now().isBefore(credential.expires())) {
            throw new Problem(401, "the token expired at " + credential.expires());
        }
        if (registry.isMarked(REVOKED + credential.id())) {
            throw new Problem(401, "the token has been revoked");
        }
        return credential;
    }

    /** Not a loading cache: a request to the issuer must not hold a lock that other tokens need. */
    private Credential read(String text) {
        Credential credential = signed.getIfPresent(text);
        if (credential == null) {
            try {
                SignedJWT token = SignedJWT.parse(text);
                credential = issuer == null || token.getHeader().getAlgorithm().equals(JWSAlgorithm.HS256)
                        ? tokens.read(token)
                        : issuer.read(token);
            } catch (ParseException e) {
                throw new Refusal("the token is not a signed JWT, such as 'licet token' prints");
            }
            signed.put(text, credential);
        }
        return credential;
    }

    private void revoke(Call call) throws IOException {
        JsonNode token =
                Json.parse(call.body().readNBytes(Limits.RECORD_BYTES + 1)).path("token");
        if (!token.isTextual()) {
            throw new Refusal("token", "must be the token to revoke, as a string");
        }
        Credential target = read(token.textValue().strip());
        if (call.caller().role() != Role.ADMIN
                && !target.id().equals(credential(call.header("Authorization")).id())) {
            throw new Problem(403, "only an admin may revoke a token other than the one that the request carries");
        }
        registry.mark(REVOKED + target.id(), target.expires());
        call.reply(Json.object()
                .put("tokenID", target.id())
                .put("expires", target.expires().toEpochMilli()));
    }
}
