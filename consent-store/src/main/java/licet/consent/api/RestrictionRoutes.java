package licet.consent.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.InstantSource;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.model.Limits;
import licet.policy.model.Measure;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import org.jspecify.annotations.Nullable;

/** Places and lifts a restriction of processing (GDPR Art. 18). Either takes effect on receipt. */
final class RestrictionRoutes {

    private final SingleWrites writes;
    private final InstantSource clock;

    RestrictionRoutes(SingleWrites writes, InstantSource clock) {
        this.writes = writes;
        this.clock = clock;
    }

    void addTo(Routes routes) {
        routes.add("restrict", call -> store(call, true, reason(call)));
        routes.add("liftRestriction", call -> store(call, false, null));
    }

    private static @Nullable String reason(Call call) throws IOException {
        byte[] bytes = call.body().readNBytes(Limits.RECORD_BYTES + 1);
        JsonNode body = bytes.length == 0 ? Json.object() : Json.parse(bytes);
        JsonNode reason = body.path("reason");
        if (!body.isObject() || body.size() != (reason.isTextual() ? 1 : 0)) {
            throw new Refusal("the body must be empty, or an object with a \"reason\" as text and nothing else");
        }
        return reason.isTextual() ? Names.of("reason", reason.textValue()) : null;
    }

    private void store(Call call, boolean stands, @Nullable String reason) {
        Version version = Version.measure(
                call.subject(),
                new Measure(Measure.Type.RESTRICTION, stands, reason),
                clock.millis(),
                call.caller().signature());
        writes.write(call, version, Json.MAPPER.createArrayNode());
    }
}
