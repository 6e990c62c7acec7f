package licet.runtime.http;

import java.util.Set;
import licet.runtime.auth.Role;

/**
 * A route that needs a token, as {@link OpenApi} declares it.
 *
 * @param path a pattern such as {@code /v1/subjects/{subject}/events}
 * @param roles those besides {@code admin}, which may use every route
 * @param isLong its reply may have any length, as an export's does, so the {@link Gate} lets only a few run at once
 * @param forBanners a token that is bound to notices may use it. Such a token may be in anybody's browser.
 * @param needsKafka it is refused at once while Kafka does not answer
 * @param parameters the names that its query may have; a misspelt filter must not quietly widen an answer
 */
public record Route(
        String method,
        String path,
        Set<Role> roles,
        Audit audit,
        boolean isLong,
        boolean forBanners,
        boolean needsKafka,
        Set<String> parameters) {
    @Override
    public String toString() {
        return method + " " + path;
    }
}
