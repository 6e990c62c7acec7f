package licet.runtime.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import io.javalin.http.HttpStatus;
import java.util.Map;
import java.util.Optional;
import licet.policy.json.Json;

/** An error, which the caller gets as an RFC 9457 problem document. */
public final class Problem extends RuntimeException {
    public static final String MEDIA_TYPE = "application/problem+json";

    private final int status;
    private final ObjectNode members;

    public Problem(int status, String detail) {
        this(status, detail, Json.object());
    }

    /** With further members for the document. */
    public Problem(int status, String detail, ObjectNode members) {
        super(detail, null, false, false);
        this.status = status;
        this.members = members;
    }

    public int status() {
        return status;
    }

    /** The problem with a body that did not arrive. */
    static Problem ofBody(Throwable failure) {
        return failure instanceof PacedRequest.TooSlow
                ? new Problem(408, String.valueOf(failure.getMessage()))
                : new Problem(400, "the connection ended before the request did");
    }

    /** The problem behind a route's failure, if that is a body which passed its deadline. */
    public static Optional<Problem> ofSlowBody(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .filter(PacedRequest.TooSlow.class::isInstance)
                .findFirst()
                .map(Problem::ofBody);
    }

    /** The headers that its status calls for. */
    public Map<String, String> headers() {
        return switch (status) {
            case 401 -> Map.of("WWW-Authenticate", "Bearer");
            case 429 -> Map.of("Retry-After", "1");
            case 503 -> Map.of("Retry-After", "2");
            default -> Map.of();
        };
    }

    public byte[] document() {
        return Json.bytes(Json.object()
                .put("type", "about:blank")
                .put("title", HttpStatus.forStatus(status).getMessage())
                .put("status", status)
                .put("detail", getMessage())
                .setAll(members));
    }
}
