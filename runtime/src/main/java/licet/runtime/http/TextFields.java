package licet.runtime.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.Set;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;

/** Reads a body whose members are all free text. */
public final class TextFields {
    private static final int MAX_LENGTH = 4_000;

    private TextFields() {}

    /**
     * The members that are given, without the spaces around them. A null is an empty text.
     *
     * @throws Refusal if there is any other member, or one is not text or is too long
     */
    public static ObjectNode read(JsonNode body, Collection<String> known) {
        if (!body.isObject()) {
            throw new Refusal("the body must be a JSON object with some of " + known);
        }
        ObjectNode fields = Json.object();
        body.forEachEntry((key, value) -> {
            if (!known.contains(key)) {
                throw new Refusal("unknown key " + Refusal.quote(key) + NearMiss.hint(key, Set.copyOf(known)));
            } else if (!value.isTextual() && !value.isNull()) {
                throw new Refusal(key, "must be text");
            } else if (value.asText("").length() > MAX_LENGTH) {
                throw new Refusal(key, "is longer than the limit of " + MAX_LENGTH + " characters");
            }
            fields.put(key, Names.strip(value.asText("")));
        });
        return fields;
    }
}
