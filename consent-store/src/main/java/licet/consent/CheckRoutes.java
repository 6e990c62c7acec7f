package licet.consent;

import com.fasterxml.jackson.databind.JsonNode;
import io.micrometer.core.instrument.Counter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import licet.policy.input.InputOptions;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.json.PolicyJson;
import licet.policy.model.Event;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import licet.policy.model.Version.Kind;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Reason;
import licet.policy.verdict.Result;
import licet.runtime.Node;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.intake.EventHandler;
import licet.runtime.intake.HttpIntake;

/** The routes that applications ask before they use data. Nothing that they are asked is stored. */
final class CheckRoutes {
    private static final int MAX_BATCH = 10_000;

    private final Node node;
    private final Replica replica;
    private final Freshness freshness;
    private final Counter checks;

    CheckRoutes(Node node, Replica replica, Freshness freshness) {
        this.node = node;
        this.replica = replica;
        this.freshness = freshness;
        checks = node.metrics().counter("licet.checks");
    }

    void addTo(Routes routes) {
        routes.post("/v1/check", Set.of(Role.APPLICATION, Role.CONTROLLER), InputOptions.PARAMETERS, this::check);
        routes.post("/v1/audience", Set.of(Role.CONTROLLER), Set.of(), this::audience);
    }

    private void check(Call call) throws IOException {
        HttpIntake intake = new HttpIntake(call, InputOptions.Content.EVENTS, node);
        List<Event> events = new ArrayList<>();
        JsonNode warnings = intake.requireAll(
                intake.arrival().forCheck(), new EventHandler(node.engine(), (event, json, at, warn) -> {
                    if (events.size() == MAX_BATCH) {
                        throw new Problem(413, "one request can check at most " + MAX_BATCH + " events");
                    }
                    events.add(event);
                }));
        freshness.await();
        checks.increment(events.size());
        if (!intake.isOneObject()) {
            ByteArrayOutputStream list = new ByteArrayOutputStream();
            list.write('[');
            for (Event event : events) {
                list.writeBytes(list.size() > 1 ? new byte[] {','} : new byte[0]);
                list.writeBytes(node.engine().showAsJson(judge(event)));
            }
            list.write(']');
            call.reply(200, "application/json", list.toByteArray());
        } else if (warnings.isEmpty()) {
            call.reply(200, "application/json", node.engine().showAsJson(judge(events.get(0))));
        } else {
            call.reply(node.engine().show(judge(events.get(0))).set("warnings", warnings));
        }
    }

    private Result judge(Event event) {
        return judge(event, replica.timeline(Kind.CONSENT, event.subject()));
    }

    private Result judge(Event event, CompiledTimeline consent) {
        CompiledTimeline application = replica.timeline(Kind.APPLICATION, event.application());
        long now = System.currentTimeMillis();
        // An event that gives no time is judged as of the moment of its verdict.
        long at = event.timestamp() != Arrival.UNTIMED
                ? event.timestamp()
                : consent.timeline().now(application.timeline().now(now));
        return node.engine().judge().judge(event.at(at), consent, application, now);
    }

    private void audience(Call call) throws IOException {
        JsonNode body = Json.parse(call.body().readNBytes(Limits.RECORD_BYTES + 1));
        Event use = new Event(Arrival.UNTIMED, null, "", null, null, PolicyJson.readUse(body));
        Reason reason = judge(use, replica.timeline(Kind.CONSENT, null)).reason();
        if (reason != Reason.NO_CONSENT) {
            throw new Refusal(
                    reason == Reason.CONTRADICTORY
                            ? "the policy contradicts itself, so nobody can permit it"
                            : "the policy is too complex for the reasoner's limits");
        }
        freshness.await();
        call.stream(
                "application/x-ndjson",
                out -> replica.forEach(Kind.CONSENT, (subject, consent) -> {
                    if (judge(use, consent).reason().hasConsent()) {
                        out.write(Json.bytes(Json.object().put("userID", subject)));
                        out.write('\n');
                    }
                }));
    }
}
