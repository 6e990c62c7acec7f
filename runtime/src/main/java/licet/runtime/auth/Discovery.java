package licet.runtime.auth;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.ResourceRetriever;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What an issuer publishes, fetched when first needed so that Licet starts without it. Nimbus's own cache fetches again
 * only for a new key ID, which misses issuers that give a new key the old ID, or none.
 */
final class Discovery {
    /** For how long a key that the issuer has dropped may still be trusted. */
    static final Duration USUAL_AGE = Duration.ofMinutes(5);

    /** However many bad tokens arrive, the issuer is asked no more often than this. */
    static final Duration LEAST_AGE = Duration.ofSeconds(1);

    private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);

    record Published(String authorizationEndpoint, String tokenEndpoint, JWKSet keys, long fetchedAtNanos) {}

    private final String issuer;
    private final ResourceRetriever retriever = new DefaultResourceRetriever(3_000, 10_000, 1 << 20);
    private volatile @Nullable Published latest;
    private Deadline nextTry = Deadline.in(Duration.ZERO);
    private String failure = "";

    Discovery(String issuer) {
        this.issuer = issuer;
    }

    /**
     * A copy that is no older than the given age.
     *
     * @throws Unavailable if there is none, and the issuer gives none
     */
    Published get(Duration age) {
        Published known = latest;
        return known != null && isWithin(age, known) ? known : refresh(age);
    }

    private synchronized Published refresh(Duration age) {
        Published known = latest;
        if (known != null && isWithin(age, known)) {
            return known;
        }
        if (nextTry.hasPassed()) {
            try {
                Published fetched = fetch();
                latest = fetched;
                return fetched;
            } catch (IOException | ParseException | IllegalArgumentException | Refusal e) {
                nextTry = Deadline.in(LEAST_AGE);
                failure = "the keys of the issuer " + issuer + " cannot be fetched: " + e.getMessage();
                LOG.warn("Sign-in is unavailable, as {}", failure);
            }
        }
        throw new Unavailable(failure);
    }

    private Published fetch() throws IOException, ParseException {
        JsonNode document = Json.parse(download(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration"));
        String named = document.path("issuer").asText();
        if (!named.equals(issuer)) {
            throw new IOException(
                    "it calls itself " + Refusal.quote(named) + ", and --oidc-issuer must match that exactly");
        }
        return new Published(
                document.path("authorization_endpoint").asText(),
                document.path("token_endpoint").asText(),
                JWKSet.parse(download(document.path("jwks_uri").asText())),
                System.nanoTime());
    }

    private String download(String url) throws IOException {
        if (!url.startsWith("https://") && !(url.startsWith("http://") && issuer.startsWith("http://"))) {
            throw new IOException(Refusal.quote(url) + " is not an https URL");
        }
        return retriever.retrieveResource(URI.create(url).toURL()).getContent();
    }

    private static boolean isWithin(Duration age, Published copy) {
        return System.nanoTime() - copy.fetchedAtNanos < age.toNanos();
    }
}
