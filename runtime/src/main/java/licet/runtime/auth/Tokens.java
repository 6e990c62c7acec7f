package licet.runtime.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import licet.policy.model.Refusal;

/** Issues and verifies the installation's own bearer tokens, which are JWTs. */
public final class Tokens {
    private static final String ISSUER = "licet";
    private static final String APPLICATIONS = "applications";
    private static final String RIGHTS = "may";

    private final byte[] key;

    private final InstantSource clock;

    public Tokens(Secret secret, InstantSource clock) {
        this.clock = clock;
        key = secret.key("tokens");
    }

    boolean hasExpired(Credential credential) {
        return !clock.instant().isBefore(credential.expires());
    }

    public String issue(Caller caller, Duration validity) {
        Instant now = clock.instant();
        SignedJWT token = new SignedJWT(
                new JWSHeader(JWSAlgorithm.HS256),
                new JWTClaimsSet.Builder()
                        .issuer(ISSUER)
                        .subject(caller.name())
                        .claim("role", caller.role().key())
                        .claim(
                                APPLICATIONS,
                                caller.applications().isEmpty() ? null : List.copyOf(caller.applications()))
                        .claim(RIGHTS, caller.rights().isEmpty() ? null : List.copyOf(caller.rights()))
                        .claim("notices", caller.notices().isEmpty() ? null : List.copyOf(caller.notices()))
                        .jwtID(UUID.randomUUID().toString())
                        .issueTime(Date.from(now))
                        .expirationTime(Date.from(now.plus(validity)))
                        .build());
        try {
            token.sign(new MACSigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return token.serialize();
    }

    /**
     * What a token says, whether or not it has expired or been revoked.
     *
     * @throws Refusal if it is not one of this installation's
     */
    Credential read(SignedJWT token) throws ParseException {
        try {
            if (!token.getHeader().getAlgorithm().equals(JWSAlgorithm.HS256) || !token.verify(new MACVerifier(key))) {
                throw new Refusal("the token was not signed with this installation's secret");
            }
            JWTClaimsSet claims = token.getJWTClaimsSet();
            Role role = Role.valueOf(claims.getStringClaim("role").toUpperCase(Locale.ROOT));
            List<String> applications = claims.getStringListClaim(APPLICATIONS);
            return new Credential(
                    claims.getJWTID(),
                    new Caller(
                            role,
                            claims.getSubject(),
                            applications == null ? Set.of() : Set.copyOf(applications),
                            Set.copyOf(Objects.requireNonNullElse(claims.getStringListClaim(RIGHTS), List.of())),
                            Set.copyOf(Objects.requireNonNullElse(claims.getStringListClaim("notices"), List.of()))),
                    claims.getExpirationTime().toInstant());
        } catch (JOSEException | IllegalArgumentException e) {
            throw new Refusal("the token is not one that 'licet token' printed");
        }
    }
}
