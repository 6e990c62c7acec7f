package licet.consent.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import licet.consent.notifications.ChangeItems;
import licet.policy.Engine;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.json.PolicyJson;
import licet.policy.model.Event;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import licet.policy.model.Spl;
import licet.policy.model.Terms;
import licet.policy.reasoner.WaitBudget;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Reason;
import licet.policy.verdict.Result;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.intake.EventParser;
import licet.runtime.intake.HttpIntake;
import licet.runtime.intake.Intake;
import licet.subjects.Subjects;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** The routes that applications ask before they use data. Nothing that they are asked is stored. */
public final class CheckRoutes {
    private static final int MAX_BATCH = 10_000;
    private static final int MAX_LONG_WAITS = 8;
    private static final String BRIEF = "brief";

    /**
     * What a cache needs of a result.
     *
     * @param cacheable it holds until {@code validUntil}, unless the caller's feed says otherwise
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Brief(
            String userID,
            boolean compliant,
            String reason,
            long checkedAt,
            @Nullable Long validUntil,
            boolean cacheable) {}

    private final Engine engine;
    private final Intake<EventParser.Parsed> intake;
    private final Subjects subjects;
    private final InstantSource clock;
    private final Counter checks;
    private final Counter leftOut;
    private final Semaphore longWaits = new Semaphore(MAX_LONG_WAITS);

    public CheckRoutes(Engine engine, Intake<EventParser.Parsed> intake, Subjects subjects, InstantSource clock) {
        this.clock = clock;
        this.engine = engine;
        this.intake = intake;
        this.subjects = subjects;
        checks = intake.metrics().counter("licet.checks");
        leftOut = intake.metrics().counter("licet.audience.undecided");
    }

    public void addTo(Routes routes) {
        routes.add("check", this::check);
        new FilterRoute(engine, subjects, this::newJudge, checks).addTo(routes);
        routes.add("getAudience", this::audience);
    }

    private CheckJudge newJudge() {
        return new CheckJudge(engine, subjects.store(), longWaits, clock);
    }

    private void check(Call call) throws IOException {
        boolean brief = call.flag(BRIEF);
        HttpIntake<EventParser.Parsed> body = intake.of(call);
        List<Event> events = new ArrayList<>();
        JsonNode warnings = body.requireAll(body.arrival().forCheck(), (parsed, arrival, warn) -> {
            if (events.size() == MAX_BATCH) {
                throw new Problem(413, "one request can check at most " + MAX_BATCH + " events");
            }
            call.caller().requireOwn(parsed.event().application());
            events.add(parsed.event());
        });
        subjects.awaitFreshFor(events.stream().map(Event::subject).toList());
        subjects.requireNoGap();
        checks.increment(events.size());
        CheckJudge judge = newJudge();
        Map<List<?>, Boolean> announced = new HashMap<>();
        Function<Event, byte[]> answer = event -> !brief
                ? whole(judge.check(event))
                : brief(
                        judge.check(event),
                        event.timestamp() == Arrival.UNTIMED
                                && (ChangeItems.seesAll(call.caller())
                                        || announced.computeIfAbsent(
                                                Arrays.asList(event.application(), event.terms()),
                                                use -> judge.isAnnounced(event))));
        if (!body.isOneObject()) {
            // Results quote policies, so they may be far larger than their events.
            call.stream("application/json", list -> {
                list.write('[');
                for (int i = 0; i < events.size(); i++) {
                    if (i > 0) {
                        list.write(',');
                    }
                    list.write(answer.apply(events.get(i)));
                }
                list.write(']');
            });
        } else if (warnings.isEmpty()) {
            call.reply(200, "application/json", answer.apply(events.get(0)));
        } else {
            call.reply(((ObjectNode) Json.parseOwn(answer.apply(events.get(0)))).set("warnings", warnings));
        }
    }

    private byte[] whole(CheckJudge.Checked checked) {
        byte[] result = engine.showAsJson(checked.result());
        return checked.validUntil() == null
                ? result
                : ArrayUtils.insert(
                        result.length - 1, result, (",\"validUntil\":" + checked.validUntil()).getBytes(UTF_8));
    }

    private static byte[] brief(CheckJudge.Checked checked, boolean announced) {
        Result result = checked.result();
        Reason reason = result.reason();
        return Json.write(out -> out.writePOJO(new Brief(
                result.event().subject(),
                reason.compliant(),
                reason.key(),
                result.checkedAt(),
                checked.validUntil(),
                announced && reason != Reason.UNDECIDED)));
    }

    /** Otherwise an application could learn what people have agreed to with others, such as the use of their health data. */
    private void requireDeclared(Call call, Event use) {
        if (call.caller().role() == Role.APPLICATION) {
            CompiledTimeline policy = subjects.store().application(use.application());
            if (!engine.judge()
                    .isDeclared(use.terms(), policy, policy.timeline().now(clock.millis()), WaitBudget.endless())) {
                throw new Problem(
                        403, "an application's token may ask only about what that application's policy declares");
            }
        }
    }

    private void audience(Call call) throws IOException {
        byte[] bytes = call.body().readNBytes(Limits.RECORD_BYTES + 1);
        Optional<String> asked = call.query("process");
        JsonNode body = bytes.length == 0 && asked.isPresent() ? Json.object() : Json.parse(bytes);
        String named = body instanceof ObjectNode policy ? Names.optional("process", policy.remove("process")) : null;
        String application = asked.map(name -> Names.of("process", name)).orElse(named);
        call.caller().requireOwn(application);
        String missing = call.query("missing").orElse("any");
        if (!missing.equals("any") && !(missing.equals("some") && application == null)) {
            throw new Refusal("missing", "is any or, without a process, some");
        }
        Set<String> waiting = subjects.awaitFresh(any -> true);
        subjects.requireNoGap();
        boolean somePlace = missing.equals("some")
                && body.path("storage") instanceof ObjectNode storage
                && storage.putIfAbsent("location", storage.textNode(Spl.ANY_LOCATION)) == null;
        String only = call.query("subject").map(id -> Names.of("subject", id)).orElse(null);
        Terms whole = PolicyJson.readUse(body);
        Terms stated = PolicyJson.readTerms(body);
        Event use = new Event(Arrival.UNTIMED, null, "", application, null, application == null ? whole : stated);
        requireDeclared(call, use);
        CheckJudge judge = newJudge();
        Result nobody = judge.within(WaitBudget.endless(), use, engine.judge().compile(Timeline.EMPTY));
        Reason reason = requireNonNull(nobody).reason();
        if (reason != Reason.NO_CONSENT) {
            throw new Refusal(
                    switch (reason) {
                        case CONTRADICTORY -> "the policy contradicts itself, so nobody can permit it";
                        case OTHER_BASIS ->
                            "process: this use rests on another legal basis than consent, so those who have consented are not its audience; ask POST /v1/check about the people whom you have, which also heeds their objections";
                        case UNKNOWN_APPLICATION -> "process: that application has no policy in force";
                        default -> "the policy is too complex for the reasoner's limits";
                    });
        }
        call.stream(
                "application/x-ndjson",
                out -> leftOut.increment(new Audience(
                                judge,
                                subjects.store(),
                                use,
                                missing.equals("some") ? new Audience.Open(stated, somePlace) : null,
                                waiting,
                                out)
                        .write(engine.judge(), only)));
    }
}
