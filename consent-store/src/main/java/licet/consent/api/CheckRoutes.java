package licet.consent.api;

import licet.policy.model.Terms;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import licet.consent.replica.ConsentView;
import licet.formats.input.InputOptions;
import licet.policy.Engine;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.json.PolicyJson;
import licet.policy.model.Event;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import licet.policy.model.Version.Kind;
import licet.policy.reasoner.Patience;
import licet.policy.verdict.Reason;
import licet.policy.verdict.Result;
import licet.runtime.auth.Role;
import licet.runtime.http.Audit;
import licet.runtime.http.Call;
import licet.runtime.http.Load;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.intake.EventParser;
import licet.runtime.intake.HttpIntake;
import licet.runtime.intake.Intake;

/** The routes that applications ask before they use data. Nothing that they are asked is stored. */
public final class CheckRoutes {
    private static final int MAX_BATCH = 10_000;
    private static final int MAX_LONG_WAITS = 8;

    private final Engine engine;
    private final Intake<EventParser.Parsed> intake;
    private final ConsentView view;
    private final Counter checks;
    private final Counter leftOut;
    private final Semaphore longWaits = new Semaphore(MAX_LONG_WAITS);

    public CheckRoutes(Engine engine, Intake<EventParser.Parsed> intake, ConsentView view) {
        this.engine = engine;
        this.intake = intake;
        this.view = view;
        checks = intake.metrics().counter("licet.checks");
        leftOut = intake.metrics().counter("licet.audience.undecided");
    }

    public void addTo(Routes routes) {
        routes.post(
                "/v1/check",
                Set.of(Role.APPLICATION, Role.CONTROLLER),
                Audit.CHECK,
                Load.ORDINARY,
                InputOptions.PARAMETERS,
                this::check);
        routes.post("/v1/audience", Set.of(Role.CONTROLLER), Audit.READ, Load.LONG_READ, Set.of("missing"), this::audience);
    }

    private void check(Call call) throws IOException {
        HttpIntake<EventParser.Parsed> body = intake.of(call);
        List<Event> events = new ArrayList<>();
        JsonNode warnings = body.requireAll(body.arrival().forCheck(), (parsed, arrival, warn) -> {
            if (events.size() == MAX_BATCH) {
                throw new Problem(413, "one request can check at most " + MAX_BATCH + " events");
            }
            call.caller().requireOwn(parsed.event().application());
            events.add(parsed.event());
        });
        view.awaitFreshFor(events.stream().map(Event::subject).toList());
        checks.increment(events.size());
        CheckJudge judge = new CheckJudge(engine, view, longWaits);
        if (!body.isOneObject()) {
            // Results quote policies, so they may be far larger than their events.
            call.stream("application/json", list -> {
                list.write('[');
                for (int i = 0; i < events.size(); i++) {
                    if (i > 0) {
                        list.write(',');
                    }
                    list.write(engine.showAsJson(judge.judge(events.get(i))));
                }
                list.write(']');
            });
        } else if (warnings.isEmpty()) {
            call.reply(200, "application/json", engine.showAsJson(judge.judge(events.get(0))));
        } else {
            call.reply(engine.show(judge.judge(events.get(0))).set("warnings", warnings));
        }
    }

    private void audience(Call call) throws IOException {
        JsonNode body = call.json();
        Event use = new Event(Arrival.UNTIMED, null, "", null, null, PolicyJson.readUse(body));
        CheckJudge judge = new CheckJudge(engine, view, longWaits);
        Result nobody = judge.within(Patience.endless(), use, view.timeline(Kind.CONSENT, null));
        Reason reason = requireNonNull(nobody).reason();
        if (reason != Reason.NO_CONSENT) {
            throw new Refusal(
                    reason == Reason.CONTRADICTORY
                            ? "the policy contradicts itself, so nobody can permit it"
                            : "the policy is too complex for the reasoner's limits");
        }
        String missing = call.query("missing").orElse("any");
 if (!missing.equals("any") && !missing.equals("some")) { throw new Refusal("missing", Refusal.quote(missing) + " is neither any nor some"); }
 Terms stated = missing.equals("some") ? PolicyJson.readTerms(body) : null;
 Set<String> waiting = view.awaitFresh(any -> true);
        call.stream(
                "application/x-ndjson", out -> leftOut.increment(new Audience(judge, view, use, stated, waiting).writeTo(out)));
    }
}
