package licet.runtime.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.HttpStatus;
import licet.policy.json.Json;

/** An error, which the caller gets as an RFC 9457 problem document. */
public final class Problem extends RuntimeException {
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

    public byte[] document() {
        return Json.bytes(Json.object()
                .put("type", "about:blank")
                .put("title", HttpStatus.forStatus(status).getMessage())
                .put("status", status)
                .put("detail", getMessage())
                .setAll(members));
    }
}
