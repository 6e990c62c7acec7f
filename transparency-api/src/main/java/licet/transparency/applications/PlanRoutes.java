package licet.transparency.applications;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import licet.policy.Engine;
import licet.policy.PolicyDiff;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.policy.timeline.Standing;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.http.Routes;
import licet.runtime.http.TextFields;
import licet.subjects.Subjects;
import org.jspecify.annotations.Nullable;

/** What {@code licet plan} asks: which applications there are, and what a file would change in one. The replies name nobody. */
public final class PlanRoutes {
    private static final String SAFEGUARDS = "safeguards";

    /**
     * What one application's file would change.
     *
     * @param policy the record to write; null if the policy stays as it is
     * @param details all of them, to write; null if they stay as they are
     * @param detailsTag that of the details with which the file was compared
     * @param edits the other fields that change
     * @param effect a preview's counts; null if the policy stays as it is
     */
    record Plan(
            String process,
            @Nullable JsonNode policy,
            @Nullable JsonNode details,
            String detailsTag,
            List<String> added,
            List<String> removed,
            List<Edit> edits,
            @Nullable JsonNode effect,
            List<PolicyDiff.Stop> stops,
            List<String> warnings) {}

    /** An empty text stands for none. */
    record Edit(String field, String from, String to) {}

    private final PreviewRoute previews;
    private final Descriptions descriptions;
    private final Engine engine;
    private final Subjects subjects;
    private final InstantSource clock;

    public PlanRoutes(
            PreviewRoute previews, Descriptions descriptions, Engine engine, Subjects subjects, InstantSource clock) {
        this.previews = previews;
        this.descriptions = descriptions;
        this.engine = engine;
        this.subjects = subjects;
        this.clock = clock;
    }

    public void addTo(Routes routes) {
        routes.add("listPlanned", call -> {
            subjects.awaitLog();
            call.reply(Map.of(
                    "applications",
                    subjects.store().applications().stream()
                            .filter(name -> !standing(name).grants().isEmpty())
                            .toList()));
        });
        routes.add("plan", call -> call.reply(plan(call.json())));
    }

    private Standing standing(String application) {
        CompiledTimeline history = subjects.store().application(application);
        return engine.judge().standing(history, history.timeline().now(clock.millis()));
    }

    private Plan plan(JsonNode file) {
        if (!(file instanceof ObjectNode record) || !record.has("simplePolicies")) {
            throw new Refusal(
                    "must be a JSON object with \"simplePolicies\"; to end an application's policy, give an empty list");
        }
        List<String> warnings = new ArrayList<>();
        if (record.remove("timestamp") != null) {
            warnings.add("timestamp: a file takes effect when it is applied, so this was not used");
        }
        ObjectNode stated = takeDetails(record);
        Version proposal =
                engine.version(Version.Kind.APPLICATION, record, Arrival.of(clock.millis(), "plan"), warning -> {});
        subjects.awaitLog();
        Standing now = standing(proposal.owner());
        PolicyDiff diff = new PolicyDiff(
                engine, now.grants().stream().map(Standing.Grant::policy).toList(), proposal.policies());
        ObjectNode before = descriptions.application(proposal.owner());
        ObjectNode after = before.deepCopy().setAll(stated);
        List<Edit> edits = new ArrayList<>();
        Edit expiry = new Edit(
                "expires",
                now.granting().isEmpty() ? "" : expiry(now.granting().get(0).version()),
                expiry(proposal));
        if (!expiry.from.equals(expiry.to)) {
            edits.add(expiry);
        }
        boolean changed =
                !(edits.isEmpty() && diff.added().isEmpty() && diff.removed().isEmpty());
        Descriptions.OF_APPLICATION.stream()
                .map(field -> new Edit(
                        field, before.path(field).asText(), after.path(field).asText()))
                .filter(edit -> !edit.from.equals(edit.to))
                .forEach(edits::add);
        List<PolicyDiff.Stop> stops = new ArrayList<>(diff.stops(
                !before.path(SAFEGUARDS).asText().isEmpty(),
                !after.path(SAFEGUARDS).asText().isEmpty()));
        ObjectNode effect = changed ? counts(previews.effect(proposal)) : null;
        if (effect != null
                && effect.at("/subjects/lost").asLong()
                                + effect.at("/events/lost").asLong()
                        > 0) {
            stops.add(
                    0,
                    new PolicyDiff.Stop(
                            PolicyDiff.Concern.LOSS, "some people or past events would no longer be covered"));
        }
        return new Plan(
                proposal.owner(),
                changed ? record : null,
                after.equals(before) ? null : after,
                Descriptions.tag(before),
                diff.added(),
                diff.removed(),
                edits,
                effect,
                stops,
                warnings);
    }

    /** They may stand beside the policy, or under {@code details}. */
    private static ObjectNode takeDetails(ObjectNode record) {
        JsonNode nested = record.remove("details");
        if (nested != null && !nested.isObject()) {
            throw new Refusal("details", "must be an object with some of " + Descriptions.OF_APPLICATION);
        }
        ObjectNode details = nested == null ? Json.object() : (ObjectNode) nested;
        for (String field : Descriptions.OF_APPLICATION) {
            if (record.has(field) && details.replace(field, record.remove(field)) != null) {
                throw new Refusal(field, "is given twice");
            }
        }
        return TextFields.read(details, Descriptions.OF_APPLICATION);
    }

    private static String expiry(Version version) {
        return version.expires() == null
                ? ""
                : Instant.ofEpochMilli(version.expires()).toString();
    }

    private static ObjectNode counts(ObjectNode preview) {
        preview.withObjectProperty("subjects").retain("total", "covered", "lost", "gained");
        return preview.retain("subjects", "events");
    }
}
