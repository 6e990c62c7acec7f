package licet.transparency.requests;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.model.Refusal;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import licet.runtime.http.TextFields;
import licet.transparency.query.Choices;

/** The routes that make, list, extend and refuse requests. */
record RequestRoutes(RequestDesk desk, RequestIntake intake, FollowUp followUp) {

    void addTo(Routes routes) {
        routes.add("openRequest", this::open);
        routes.add("listRequests", this::list);
        routes.add("getRequest", call -> call.reply(show(call, desk.require(call))));
        routes.add("decideRequest", this::decide);
    }

    private void open(Call call) throws IOException {
        SubjectRequest request = followUp.attempt(intake.take(call));
        call.replyHeader("Location", "/v1/requests/" + request.id());
        call.reply(201, "application/json", Json.bytes(show(call, request)));
    }

    private void list(Call call) {
        call.queries("subject").forEach(id -> call.permitted(Names.of("subject", id)));
        String subject = call.caller().role() == Role.SUBJECT
                ? call.caller().name()
                : call.query("subject").map(id -> Names.of("subject", id)).orElse(null);
        long now = desk.now();
        Predicate<SubjectRequest> wanted = subject == null ? any -> true : desk.of(subject);
        List<String> booleans = List.of("true", "false");
        wanted = wanted.and(filter(
                        call,
                        "state",
                        Keyed.keys(SubjectRequest.State.values()),
                        request -> request.state().key()))
                .and(filter(
                        call,
                        "type",
                        Keyed.keys(Right.values()),
                        request -> request.type().key()))
                .and(filter(
                        call,
                        "overdue",
                        booleans,
                        request -> request.waits() && request.deadline().hasPassed(now)))
                .and(filter(
                        call,
                        "dueSoon",
                        booleans,
                        request -> request.waits() && request.deadline().isNear(now)));
        Listing.reply(call, 100, desk.all(wanted), Listing::placeOf, request -> show(call, request));
    }

    private static Predicate<SubjectRequest> filter(
            Call call, String parameter, List<String> allowed, Function<SubjectRequest, Object> value) {
        List<String> chosen = Choices.many(call, parameter, allowed);
        return request ->
                chosen.isEmpty() || chosen.contains(value.apply(request).toString());
    }

    private void decide(Call call) throws IOException {
        ObjectNode body = TextFields.read(call.json(), List.of("extend", "refuse"));
        if (body.size() != 1) {
            throw new Refusal("the body needs either \"extend\" or \"refuse\", with the reason as its value");
        }
        String decision = body.fieldNames().next();
        String reason = body.path(decision).asText();
        if (reason.isEmpty()) {
            throw new Refusal(decision, "needs a reason, which the person will read");
        }
        String by = call.caller().signature();
        long now = desk.now();
        call.reply(show(
                call,
                followUp.attempt(desk.change(
                        call.path("id"),
                        request -> decision.equals("extend")
                                ? request.extended(reason, by, now)
                                : request.refused(reason, by, now)))));
    }

    private ObjectNode show(Call call, SubjectRequest request) {
        return RequestView.of(request, desk.now(), call.caller().role() != Role.SUBJECT);
    }
}
