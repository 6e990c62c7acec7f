package licet.transparency.web;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import licet.policy.json.PlainWords;
import licet.policy.json.PolicyJson;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Refusal;
import licet.policy.model.Terms;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import org.apache.commons.lang3.StringUtils;

/** Puts the policies and uses that a page is about to show into the reader's words. */
record WordsRoute(Vocabulary vocabulary) implements Routes.Handler {
    private static final String SHAPE = "must be a list of objects that each have either a \"policy\" or a \"use\"";

    record Words(String headline, String conditions, Map<String, String> attributes) {}

    @Override
    public void handle(Call call) throws IOException {
        JsonNode items = call.json();
        if (!items.isArray()) {
            throw new Refusal("the body", SHAPE);
        }
        PlainWords words = new PlainWords(vocabulary, call.language());
        call.reply(items.valueStream().map(item -> of(item, words)).toList());
    }

    static Words of(JsonNode item, PlainWords words) {
        boolean use = item.has("use");
        JsonNode stated = item.path(use ? "use" : "policy");
        if (item.size() != 1 || !stated.isObject()) {
            throw new Refusal("the body", SHAPE);
        }
        Terms terms = PolicyJson.readShown(stated);
        Map<String, String> attributes = new LinkedHashMap<>();
        for (Attribute attribute : Attribute.ALL) {
            Expression value = terms.get(attribute);
            if (value != null) {
                attributes.put(attribute.key(), words.value(value, use));
            }
        }
        return new Words(
                StringUtils.capitalize(use ? words.use(terms) : words.policy(terms)),
                words.conditions(terms, use),
                attributes);
    }
}
