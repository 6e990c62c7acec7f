package licet.transparency.applications;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import licet.policy.Engine;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.json.PolicyJson;
import licet.policy.json.ResultJson;
import licet.policy.model.Attribute;
import licet.policy.model.Event;
import licet.policy.model.Policy;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import licet.subjects.Subjects;
import licet.transparency.query.Filter;
import licet.transparency.store.Family;
import licet.transparency.store.People;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Selection;

/** {@code GET /v1/subjects/{id}/summary}: who used which of a subject's data for what, and whether they may go on. */
public final class SummaryRoute {
    private static final int MAX_USES = 100;
    private static final int MAX_BYTES = 4 << 20;

    private final ResultStore store;
    private final People people;
    private final Engine engine;
    private final Subjects subjects;
    private final InstantSource clock;

    public SummaryRoute(People people, Engine engine, Subjects subjects, InstantSource clock) {
        this.people = people;
        store = people.results();
        this.engine = engine;
        this.subjects = subjects;
        this.clock = clock;
    }

    public void addTo(Routes routes) {
        routes.add("getSummary", this::summary);
    }

    private void summary(Call call) {
        String subject = call.subject();
        Selection events = Family.RESULTS.where(people.under(call.idsOf(subject)), Filter.period(call));
        CompiledTimeline consent = subjects.latest(subject);
        CompiledTimeline unrestricted = engine.judge()
                .compile(Timeline.of(consent.timeline().entries().stream()
                        .map(Timeline.Entry::version)
                        .filter(version -> version.measure() == null || version.isErasure())
                        .toList()));
        boolean restricted = engine.judge()
                        .standingAtOnce(consent, consent.timeline().now(clock.millis()))
                        .restriction()
                != null;
        ObjectNode reply = Json.object().put("userID", subject).put("restricted", restricted);
        ArrayNode uses = reply.putArray("uses");
        AtomicLong bytes = new AtomicLong();
        AtomicLong tooLarge = new AtomicLong();
        long others = Uses.visit(store, events, MAX_USES, use -> {
            if (bytes.addAndGet(Json.bytes(use.sample()).length) > MAX_BYTES) {
                tooLarge.addAndGet(use.tally().events());
                return;
            }
            Event event = EventJson.within(use.sample());
            CompiledTimeline policy = subjects.store().application(event.application());
            long now = consent.timeline().now(policy.timeline().now(clock.millis()));
            ObjectNode item = uses.addObject()
                    .put("id", use.id())
                    .put("process", event.application())
                    .setAll(Json.MAPPER.<ObjectNode>valueToTree(use.tally()));
            item.set("use", PolicyJson.tree(Policy.of(ResultJson.terms(use.sample()))));
            // What a policy filled in then is what the line is about, whatever the application declares now.
            Event again = event.at(now).with(ResultJson.terms(use.sample()));
            Function<CompiledTimeline, JsonNode> verdict = history -> engine.show(
                            engine.judge().judgeAtOnce(isPlain(again) ? again : event.at(now), history, policy, now))
                    .retain("compliant", "reason", "explanation");
            item.set("now", verdict.apply(consent));
            if (restricted) {
                item.set("unrestricted", verdict.apply(unrestricted));
            }
        });
        call.reply(reply.put("otherEvents", others + tooLarge.get()));
    }

    /** Whether it has at most one list. Several that were filled in may join policies, and so state more than those did. */
    private static boolean isPlain(Event event) {
        return Attribute.ALL.stream()
                        .filter(attribute ->
                                event.terms().getOrAny(attribute).alternatives().size() > 1)
                        .count()
                <= 1;
    }
}
