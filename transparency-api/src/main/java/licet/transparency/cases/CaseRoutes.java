package licet.transparency.cases;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.http.TextFields;
import licet.transparency.query.Choices;
import licet.transparency.query.Filter;

/** The routes of cases. */
public final class CaseRoutes {
    private static final int MAX_LIMIT = 100;
    private static final int MAX_DEPTH = 10_000;

    private final Cases cases;
    private final CaseFiles files;
    private final CaseWatch watch;

    public CaseRoutes(Cases cases, CaseFiles files, CaseWatch watch) {
        this.cases = cases;
        this.files = files;
        this.watch = watch;
    }

    public void addTo(Routes routes) {
        routes.add("listCases", this::list);
        routes.add("getCase", call -> call.reply(find(call)));
        routes.add("changeCase", this::change);
        routes.add("deleteNote", call -> {
            if (!files.deleteNote(call.path("id"), call.path("note"))) {
                throw new Problem(404, "this case has no note " + Refusal.quote(call.path("note")));
            }
            call.reply(find(call));
        });
    }

    private void list(Call call) {
        String cursor = call.query("cursor").orElse("0");
        if (!cursor.matches("\\d{1,9}")) {
            throw new Refusal("cursor", Refusal.quote(cursor) + " is not the \"next\" of a page");
        } else if (Integer.parseInt(cursor) >= MAX_DEPTH) {
            throw new Refusal(
                    "cursor", "only the first " + MAX_DEPTH + " cases can be listed; narrow them by process or reason");
        }
        List<String> states = Choices.many(
                call,
                "state",
                Stream.concat(CaseFiles.STATES.stream(), Stream.of(CaseFiles.RESOLVED))
                        .toList());
        if (states.size() > 1 && states.contains(CaseFiles.RESOLVED)) {
            throw new Refusal("state", "resolved cases have no events to be ordered by, so ask for them alone");
        }
        var wanted = new Cases.Wanted(
                Filter.names(call, "process"),
                Choices.many(call, "reason", Filter.REASONS),
                states,
                call.query("assignee").orElse(null));
        call.reply(cases.list(wanted, Integer.parseInt(cursor), call.limit(25, MAX_LIMIT)));
    }

    private void change(Call call) throws IOException {
        ObjectNode change = TextFields.read(call.json(), List.of("state", "assignee", "note"));
        if (change.isEmpty()) {
            throw new Refusal("the body changes nothing; give a state, an assignee or a note");
        } else if (change.has("state")
                && !CaseFiles.STATES.contains(change.get("state").asText())) {
            throw new Refusal(
                    "state", Refusal.quote(change.get("state").asText()) + " is not one of " + CaseFiles.STATES);
        }
        String key = call.header("Idempotency-Key");
        UUID changeId = key.isBlank()
                ? UUID.randomUUID()
                : UUID.nameUUIDFromBytes((call.caller().signature() + "\n" + key + "\n" + change).getBytes(UTF_8));
        files.change(
                find(call).path("id").asText(),
                changeId.toString(),
                change,
                call.caller().signature());
        if (change.has("state")) {
            watch.count();
        }
        call.reply(find(call));
    }

    private ObjectNode find(Call call) {
        String id = call.path("id");
        return cases.get(id)
                .<ObjectNode>map(Json.MAPPER::valueToTree)
                .orElseThrow(() -> new Problem(404, "there is no case " + Refusal.quote(id)));
    }
}
