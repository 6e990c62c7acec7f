package licet.runtime.http;

import java.util.Set;
import licet.runtime.auth.Role;

/**
 * A route under {@code /v1}, as a service added it.
 *
 * @param path a pattern such as {@code /v1/subjects/{subject}/events}
 * @param roles those besides {@code admin}, which may use every route
 * @param parameters the names that its query may have
 */
public record Route(String method, String path, Set<Role> roles, Audit audit, Load load, Set<String> parameters) {
    @Override
    public String toString() {
        return method + " " + path;
    }
}
