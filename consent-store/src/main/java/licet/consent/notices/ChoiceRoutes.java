package licet.consent.notices;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.model.Links;
import licet.policy.model.Refusal;
import licet.policy.notice.ChoiceHistory;
import licet.policy.notice.ChoiceHistory.State;
import licet.policy.notice.NoticeBook;
import licet.policy.notice.NoticeVersion;
import licet.policy.notice.Widening;
import licet.policy.timeline.Timeline;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.service.ServiceContext;
import licet.subjects.Subjects;

/** The routes that say where one person stands on a notice's choices, and that make their link to withdraw one. */
public final class ChoiceRoutes {

    private final Subjects subjects;
    private final ServiceContext service;
    private final ActionLinks links;

    public ChoiceRoutes(Subjects subjects, ServiceContext service) {
        this.subjects = subjects;
        this.service = service;
        links = new ActionLinks(service.secret());
    }

    public void addTo(Routes routes) {
        routes.add("listChoices", this::all);

        routes.add("getChoices", this::one);
        routes.add("makeUnsubscribeLink", this::unsubscribe);
    }

    private void all(Call call) {
        Timeline timeline = timeline(call);
        NoticeBook book = subjects.store().notices();
        ObjectNode reply = Json.object();
        ArrayNode items = reply.putArray("items");
        for (String id : book.ids()) {
            NoticeBook.Edition edition = book.current(id);
            if (edition != null) {
                items.add(standing(call, edition.notice(), timeline)
                        .put("language", edition.notice().languageFor(call.header("Accept-Language")))
                        .set("content", edition.notice().content()));
            }
        }
        call.reply(reply);
    }

    private void one(Call call) {
        String id = permitted(call, call.path("notice"));
        Timeline timeline = timeline(call);
        call.reply(standing(
                call,
                Optional.ofNullable(subjects.store().notices().current(id))
                        .orElseThrow(() -> NoticeRoutes.missing(id, null))
                        .notice(),
                timeline));
    }

    private Timeline timeline(Call call) {
        subjects.awaitFreshFor(List.of(call.subject()));
        return subjects.store().consent(call.subject()).timeline();
    }

    private ObjectNode standing(Call call, NoticeVersion notice, Timeline timeline) {
        ChoiceHistory history =
                new ChoiceHistory(service.engine().judge(), subjects.store().notices(), timeline);
        long now = timeline.now(service.clock().millis());
        Map<String, State> states = history.states(notice, new Widening(service.engine()), now);
        ObjectNode reply = Json.object()
                .put("notice", notice.id())
                .put("version", notice.version())
                .put("ask", states.containsValue(State.UNASKED) || states.containsValue(State.OUTDATED));
        states.forEach((choice, state) -> reply.withObjectProperty("choices").put(choice, state.key()));
        // A banner's token must not be able to confirm what somebody else has asked for.
        if (call.caller().notices().isEmpty()) {
            history.pending(notice.id(), now).stream()
                    // Nor may an application learn a person's other IDs here.
                    .filter(pending -> call.caller().role() != Role.APPLICATION
                            || Links.folded(pending.owner()).equals(Links.folded(call.subject())))
                    .forEach(pending ->
                            reply.withArrayProperty("pending").add(links.confirming(pending, call.siteUrl())));
        }
        return reply;
    }

    private void unsubscribe(Call call) throws IOException {
        String subject = call.subject();
        JsonNode body = call.json();
        String notice = Names.optional("notice", body.get("notice"));
        String choice = Names.optional("choice", body.get("choice"));
        if (notice == null || choice == null || body.size() != 2) {
            throw new Refusal("the body must be an object with a \"notice\" and a \"choice\", and nothing else");
        }
        if (subjects.store().notices().lastWith(permitted(call, notice), choice) == null) {
            subjects.awaitLog();
        }
        if (subjects.store().notices().lastWith(notice, choice) == null) {
            throw new Problem(
                    404,
                    "no version of the notice " + Refusal.quote(notice) + " has the choice " + Refusal.quote(choice));
        }
        call.reply(Json.object().put("url", links.unsubscribing(subject, notice, choice, call.siteUrl())));
    }

    private static String permitted(Call call, String notice) {
        if (!call.caller().mayUse(notice)) {
            throw new Problem(
                    403,
                    "this token is only for the notices "
                            + new TreeSet<>(call.caller().notices()));
        }
        return notice;
    }
}
