package licet.policy.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Refusal;
import licet.policy.model.Storage;
import licet.policy.model.Terms;

/**
 * The {@code filledIn} field of a result. A result shows what its application's policy supplied just as it shows what its
 * event stated, and this field lists which is which. So the event, and its identity, can be had back from the result.
 */
public final class FilledIn {
    public static final String KEY = "filledIn";

    /** Stands for the duration and days of a storage whose location the event stated. */
    private static final String PERIOD = "period";

    private FilledIn() {}

    /** The field's value. */
    static List<String> of(Terms stated, Terms completed) {
        if (stated.equals(completed)) {
            return List.of();
        }
        List<String> keys = new ArrayList<>();
        for (Attribute attribute : Attribute.ALL) {
            Expression value = completed.get(attribute);
            if (value != null && !value.equals(stated.get(attribute))) {
                keys.add(stated.get(attribute) == null ? attribute.key() : PERIOD);
            }
        }
        return keys;
    }

    /** What an event states, or the event within a result. */
    static Terms stated(JsonNode record, ValueReader values) {
        if (!record.hasNonNull(KEY)) {
            return PolicyJson.terms("", record, values, false);
        }
        List<String> keys = ValueReader.members(KEY, record.get(KEY), (field, key) -> {
            if (!key.asText().equals(PERIOD) && !PolicyJson.ATTRIBUTES.containsKey(key.asText())) {
                throw new Refusal(field, "is neither an attribute nor \"" + PERIOD + "\"");
            }
            return key.asText();
        });
        ObjectNode own = Json.object().setAll((ObjectNode) record);
        Terms terms = PolicyJson.terms("", own.remove(keys), values, false);
        Expression storage = terms.get(Attribute.STORAGE);
        return storage != null && keys.contains(PERIOD)
                ? terms.with(Attribute.STORAGE, Storage.placesOf(storage))
                : terms;
    }
}
