package licet.runtime.auth;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which OpenID Connect issuer to trust, and how to read its tokens.
 *
 * @param clientId the web pages' public client; null if they offer no sign-in
 * @param roles the values of the role claim that count, and the role that each gives
 * @param defaultRole for a token with none of those values; null if it is refused
 */
public record OpenIdSettings(
        String issuer,
        String audience,
        @Nullable String clientId,
        String scope,
        String subjectClaim,
        String roleClaim,
        String applicationClaim,
        Map<String, Role> roles,
        @Nullable Role defaultRole) {}
