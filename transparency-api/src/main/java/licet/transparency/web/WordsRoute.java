package licet.transparency.web;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Map;
import licet.policy.json.PlainWords;
import licet.policy.json.PolicyJson;
import licet.policy.model.Refusal;
import licet.policy.model.Terms;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Puts the policies and uses that a page is about to show into the reader's words. */
record WordsRoute(Vocabulary vocabulary) implements Routes.Handler {
    private static final int MAX_ITEMS = 1_000;
    private static final String SHAPE =
            "must be a list of up to " + MAX_ITEMS + " objects that each have either a \"policy\" or a \"use\"";

    /** One with a {@code problem} has no words. It does not fail the others, since a page asks for many people's at once. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Words(
            String headline,
            String conditions,
            Map<String, String> attributes,
            @Nullable String problem) {}

    @Override
    public void handle(Call call) throws IOException {
        JsonNode items = call.json();
        if (!items.isArray() || items.size() > MAX_ITEMS) {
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
        try {
            Terms terms = PolicyJson.readShown(stated);
            return new Words(
                    StringUtils.capitalize(use ? words.use(terms) : words.policy(terms)),
                    words.conditions(terms, use),
                    words.attributes(terms, use),
                    null);
        } catch (Refusal e) {
            return new Words("", "", Map.of(), e.reason());
        }
    }
}
