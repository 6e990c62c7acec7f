package licet.transparency.applications;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import licet.policy.Engine;
import licet.policy.PolicyPreview;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.model.Event;
import licet.policy.model.Version;
import licet.runtime.auth.Role;
import licet.runtime.census.Census;
import licet.runtime.census.Survey;
import licet.runtime.http.Audit;
import licet.runtime.http.Call;
import licet.runtime.http.Load;
import licet.runtime.http.Routes;
import licet.transparency.index.Counting;
import licet.transparency.index.IndexedConsents;
import licet.transparency.index.Indices;
import licet.transparency.index.Indices.Family;
import licet.transparency.index.Queries;
import licet.transparency.index.Scan;

/** {@code POST /v1/applications/{id}/policy/preview}. It needs the events, so it is served here and not by the consent store. */
public final class PreviewRoute {
    private static final int MAX_EVENTS = 200_000;

    private final Indices indices;
    private final Engine engine;
    private final Declarations declarations;
    private final IndexedHistories histories;
    private final Census census;

    public PreviewRoute(
            Indices indices, Engine engine, Declarations declarations, IndexedHistories histories, Census census) {
        this.indices = indices;
        this.engine = engine;
        this.declarations = declarations;
        this.histories = histories;
        this.census = census;
    }

    public void addTo(Routes routes) {
        routes.post(
                "/v1/applications/{application}/policy/preview",
                Set.of(Role.CONTROLLER),
                Audit.READ,
                Load.LONG_READ,
                Set.of(),
                this::preview);
    }

    private void preview(Call call) throws IOException {
        String application = call.path("application");
        long now = System.currentTimeMillis();
        ArrayNode warnings = Json.MAPPER.createArrayNode();
        Version proposal = PolicyPreview.proposal(
                engine,
                application,
                call.json(),
                now,
                warning -> warnings.addObject().put("line", 1).put("warning", warning));
        PolicyPreview preview =
                new PolicyPreview(engine.judge(), declarations.of(declarations.all(), application), proposal, now);
        Query events = Queries.all(
                List.of(Queries.is("process", application), Queries.during(now - PolicyPreview.PAST.toMillis(), null)));
        indices.requireAnswering();
        Predicate<String> asked;
        try (Survey survey = census.survey()) {
            asked = CoverageQuestion.put(survey, preview);
        }
        // Under another legal basis, an application also has subjects who have never been asked for consent.
        new IndexedConsents(indices)
                .forEachSubject(
                        Family.RESULTS,
                        events,
                        batch -> batch.keySet().stream()
                                .filter(asked.negate())
                                .forEach(subject ->
                                        preview.addSubject(subject, histories.timeline(subject, List.of()))));
        long total = Counting.total(Counting.results(events).ask(indices));
        long shown = addEvents(events, preview);
        call.reply(preview.json(shown < MAX_EVENTS ? 0 : Math.max(0, total - shown))
                .set("warnings", warnings));
    }

    private long addEvents(Query events, PolicyPreview preview) {
        long shown = 0;
        try (Scan scan = new Scan(indices, indices.stem(Family.RESULTS) + "*", null, events, "5m")) {
            for (List<Scan.Found> batch = scan.next(); !batch.isEmpty() && shown < MAX_EVENTS; batch = scan.next()) {
                Map<String, List<Event>> bySubject = batch.stream()
                        .map(found -> EventJson.within(found.source()))
                        .collect(Collectors.groupingBy(Event::subject));
                histories.load(
                        List.copyOf(bySubject.keySet()),
                        (subject, consent) -> requireNonNull(bySubject.get(subject))
                                .forEach(event -> preview.addEvent(event, consent)));
                shown += batch.size();
            }
        }
        return shown;
    }
}
