package licet.runtime.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.time.Duration;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Finds out who sent a request. A signature is checked once a minute for each token; expiry and revocation are checked
 * on every request, from memory.
 */
public final class Authenticator {
    private static final String SCHEME = "Bearer ";

    private final Tokens tokens;
    private final @Nullable OpenIdIssuer issuer;
    private final Revocations revocations;
    private final Cache<String, Credential> signed = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    /** Without {@code openId}, only the installation's own tokens are accepted. */
    public Authenticator(Tokens tokens, @Nullable OpenIdSettings openId, Revocations revocations) {
        this.tokens = tokens;
        this.issuer = openId == null ? null : new OpenIdIssuer(openId);
        this.revocations = revocations;
    }

    /** Null unless the pages can sign in through an issuer. */
    public @Nullable BrowserSignIn browserSignIn() {
        String client = issuer == null ? null : issuer.settings().clientId();
        return issuer == null || client == null ? null : new BrowserSignIn(issuer, client);
    }

    /**
     * The token in an Authorization header.
     *
     * @throws Refusal unless the token is good now
     * @throws Unavailable if its issuer's keys cannot be had
     */
    public Credential authenticate(@Nullable String header) {
        if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw new Refusal("send the header 'Authorization: Bearer TOKEN', with a token from 'licet token'");
        }
        Credential credential = read(header.substring(SCHEME.length()).strip());
        if (tokens.hasExpired(credential)) {
            throw new Refusal("the token expired at " + credential.expires());
        }
        if (revocations.contains(credential.id())) {
            throw new Refusal("the token has been revoked");
        }
        return credential;
    }

    /** Whether {@link #authenticate} may have to wait for the issuer's keys. */
    public boolean mayAskIssuer(String header) {
        if (issuer == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return false;
        }
        String text = header.substring(SCHEME.length()).strip();
        try {
            return signed.getIfPresent(text) == null
                    && !SignedJWT.parse(text).getHeader().getAlgorithm().equals(JWSAlgorithm.HS256);
        } catch (ParseException e) {
            return false;
        }
    }

    public void revoke(Credential credential) {
        revocations.add(credential.id(), credential.expires());
    }

    /**
     * What a token says, whether or not it has expired or been revoked.
     *
     * @throws Refusal unless this installation or its issuer signed it
     */
    public Credential read(String text) {
        // Not a loading cache: a request to the issuer must not hold a lock that other tokens need.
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
}
