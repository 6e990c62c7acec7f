package licet.runtime.intake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import licet.formats.csv.JsonRows;
import licet.formats.input.ExpansionLimit;
import licet.formats.input.Format;
import licet.formats.input.InputOptions;
import licet.formats.input.InputOptions.Content;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.http.TextFields;
import licet.runtime.registry.Fact;
import licet.runtime.registry.SharedFacts;
import org.jspecify.annotations.Nullable;

/** The mappings that are saved for applications, so that their own log lines can be sent as they are. */
public final class SavedMappings {
    /** The query parameter, and with "licet." before it the Kafka header, that names the application whose mapping to use. */
    public static final String NAME = "mapping";

    private static final List<String> PARTS =
            List.of("columns", "purposes", "defaults", "values", "ignore", "timeFormat", "timeZone");

    private final SharedFacts facts;

    public SavedMappings(SharedFacts facts) {
        this.facts = facts;
    }

    public void addTo(Routes routes) {
        routes.add("getMapping", call -> {
            call.caller().requireOwn(call.path("application"));
            JsonNode fact = facts.get(Fact.MAPPING.of(call.path("application")));
            if (fact == null) {
                throw new Problem(404, "no mapping is saved for this application");
            }
            call.reply(fact.<ObjectNode>deepCopy().retain(PARTS));
        });
        routes.add("saveMapping", this::save);
        routes.add("deleteMapping", call -> {
            facts.put(Fact.MAPPING.of(call.path("application")), null);
            call.reply(Json.object());
        });
    }

    private void save(Call call) throws IOException {
        String application = call.path("application");
        ObjectNode mapping = TextFields.read(call.json(), PARTS);
        if (mapping.path("columns").asText().isEmpty()) {
            throw new Refusal(
                    "columns", "must say where the fields are, as in \"userID=user.id,purpose=context.purpose\"");
        }
        // It is saved for events and for consents alike, so it must fit one of the two.
        try {
            validate(application, mapping, Content.EVENTS);
        } catch (Refusal forEvents) {
            try {
                validate(application, mapping, Content.CONSENTS);
            } catch (Refusal forConsents) {
                throw forEvents.reason().equals(forConsents.reason())
                        ? forEvents
                        : new Refusal("for events, " + forEvents.reason() + "; for consents, " + forConsents.reason());
            }
        }
        facts.put(Fact.MAPPING.of(application), mapping);
        call.reply(mapping);
    }

    private static void validate(String application, JsonNode mapping, Content content) {
        InputOptions options = new InputOptions(content, Format.JSON, parameters(application, mapping, content));
        options.zone();
        new JsonRows(options, new ExpansionLimit(0));
    }

    /** Null if the application has no mapping. */
    @Nullable
    Map<String, String> of(String application, Content content) {
        JsonNode mapping = facts.get(Fact.MAPPING.of(application));
        return mapping == null ? null : parameters(application, mapping, content);
    }

    /** A saved mapping as the parameters of an input. Events are the application's own, unless the mapping says whose they are. */
    public static Map<String, String> parameters(String application, JsonNode mapping, Content content) {
        Map<String, String> parameters = new HashMap<>();
        PARTS.stream()
                .filter(part -> !mapping.path(part).asText().isEmpty())
                .forEach(part -> parameters.put(part, mapping.get(part).asText()));
        if (content == Content.EVENTS) {
            parameters.merge("defaults", "process=" + application, (own, usual) -> usual + "," + own);
        }
        return parameters;
    }
}
