package licet.runtime.auth;

import com.google.common.hash.Hashing;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import java.text.ParseException;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.model.Refusal;

/** Checks the access tokens of an OpenID Connect issuer. */
final class OpenIdIssuer {
    private static final Set<JWSAlgorithm> ALGORITHMS = Stream.concat(
                    JWSAlgorithm.Family.RSA.stream(), JWSAlgorithm.Family.EC.stream())
            .collect(Collectors.toSet());

    private final OpenIdSettings settings;
    private final Discovery discovery;

    OpenIdIssuer(OpenIdSettings settings) {
        this.settings = settings;
        discovery = new Discovery(settings.issuer());
    }

    OpenIdSettings settings() {
        return settings;
    }

    Discovery.Published published() {
        return discovery.get(Discovery.USUAL_AGE);
    }

    /**
     * What a token says, whether or not it has been revoked.
     *
     * @throws Refusal unless the issuer signed it for Licet
     * @throws Unavailable if the issuer's keys cannot be had
     */
    Credential read(SignedJWT token) throws ParseException {
        JWTClaimsSet claims = token.getJWTClaimsSet();
        if (!settings.issuer().equals(claims.getIssuer())) {
            throw new Refusal("the token's issuer is not " + settings.issuer());
        }
        if (!claims.getAudience().contains(settings.audience())) {
            throw new Refusal("the token's audience does not include " + Refusal.quote(settings.audience()));
        }
        // A token that no known key fits may be the first with a new key.
        if (!isSigned(token, published()) && !isSigned(token, discovery.get(Discovery.LEAST_AGE))) {
            throw new Refusal("the token is not an access token signed with a key of " + settings.issuer());
        }
        // Not every issuer gives an ID, and a signature can be spelled in several ways; what is signed cannot.
        String id = Hashing.sha256().hashBytes(token.getSigningInput()).toString();
        return new Credential(
                id,
                Claims.caller(claims.getClaims(), settings),
                claims.getExpirationTime().toInstant());
    }

    private static boolean isSigned(SignedJWT token, Discovery.Published published) {
        DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
        processor.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
        processor.setJWSKeySelector(
                new JWSVerificationKeySelector<>(ALGORITHMS, new ImmutableJWKSet<>(published.keys())));
        processor.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(null, Set.of("exp")));
        try {
            if (processor.process(token, null).getExpirationTime() == null) {
                throw new Refusal("the token has no expiry");
            }
            return true;
        } catch (BadJWTException e) {
            throw new Refusal("the token is not valid now: " + e.getMessage());
        } catch (BadJOSEException | JOSEException e) {
            return false;
        }
    }
}
