package licet.transparency.applications;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import licet.policy.Engine;
import licet.policy.PolicyPreview;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.model.Event;
import licet.policy.model.Links;
import licet.policy.model.Version;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import licet.subjects.Subjects;
import licet.subjects.store.SubjectStore;
import licet.subjects.store.Survey;
import licet.transparency.store.Condition;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Scan;
import licet.transparency.store.Selection;
import licet.transparency.store.StoredDocument;

/** {@code POST /v1/applications/{id}/policy/preview}. It needs the events, so it is served here and not by the consent store. */
public final class PreviewRoute {
    private static final int MAX_EVENTS = 200_000;
    private static final int SUBJECTS_AT_ONCE = 500;

    private final ResultStore store;
    private final Engine engine;
    private final Subjects subjects;
    private final InstantSource clock;

    public PreviewRoute(ResultStore store, Engine engine, Subjects subjects, InstantSource clock) {
        this.store = store;
        this.engine = engine;
        this.subjects = subjects;
        this.clock = clock;
    }

    public void addTo(Routes routes) {
        routes.add("previewPolicy", this::preview);
    }

    private void preview(Call call) throws IOException {
        String application = call.path("application");
        long now = clock.millis();
        ArrayNode warnings = Json.MAPPER.createArrayNode();
        Version proposal = PolicyPreview.proposal(
                engine,
                application,
                call.json(),
                now,
                warning -> warnings.addObject().put("line", 1).put("warning", warning));
        call.reply(effect(proposal).set("warnings", warnings));
    }

    /** What a proposal would change for subjects and for recent events. */
    ObjectNode effect(Version proposal) {
        subjects.awaitLog();
        SubjectStore people = subjects.store();
        String application = proposal.owner();
        long now = clock.millis();
        PolicyPreview preview = new PolicyPreview(engine.judge(), people.application(application), proposal, now);
        Selection events = Family.RESULTS.where(
                Condition.is(Field.APPLICATION, application),
                Condition.during(now - PolicyPreview.PAST.toMillis(), null));
        store.requireAnswering();
        new Survey<>(people, engine.judge(), new CoverageQuestion(preview), preview.sieve()).run(preview::time);
        // Under another legal basis, an application also has subjects who have never been asked for consent.
        Set<String> addresses = new HashSet<>();
        store.forEachValue(
                events,
                Field.SUBJECT,
                SUBJECTS_AT_ONCE,
                batch -> batch.keySet().stream()
                        .map(people.persons()::personOf)
                        .filter(subject ->
                                !people.has(subject) && (!Links.isAddress(subject) || addresses.add(subject)))
                        .forEach(subject ->
                                preview.addSubject(subject, engine.judge().compile(people.history(subject)))));
        long total = store.count(events).total();
        long shown = addEvents(events, preview);
        return preview.json(shown < MAX_EVENTS ? 0 : Math.max(0, total - shown));
    }

    private long addEvents(Selection events, PolicyPreview preview) {
        long shown = 0;
        try (Scan scan = store.scan(events, Duration.ofMinutes(5))) {
            for (List<StoredDocument> batch = scan.next();
                    !batch.isEmpty() && shown < MAX_EVENTS;
                    batch = scan.next()) {
                Map<String, List<Event>> bySubject = batch.stream()
                        .map(found -> EventJson.within(found.source()))
                        .collect(Collectors.groupingBy(Event::subject));
                bySubject.forEach((subject, own) -> {
                    CompiledTimeline consent =
                            engine.judge().compile(subjects.store().history(subject));
                    own.forEach(event -> preview.addEvent(event, consent));
                });
                shown += batch.size();
            }
        }
        return shown;
    }
}
