package licet.transparency.applications;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.transparency.export.HtmlPage;
import licet.transparency.export.JsonDocument;
import licet.transparency.query.Choices;
import licet.transparency.query.TimeSpan;
import licet.transparency.store.Condition;

/** The Article 30 record, and the routes that keep its free text. */
public final class RecordRoutes {
    private static final Duration OBSERVED = Duration.ofDays(365);
    private static final int PAGE = 100;

    private final Inventory inventory;
    private final Descriptions descriptions;
    private final Clock clock;

    public RecordRoutes(Inventory inventory, Descriptions descriptions, Clock clock) {
        this.clock = clock;
        this.inventory = inventory;
        this.descriptions = descriptions;
    }

    public void addTo(Routes routes) {

        routes.add("getRecord", this::record);
        routes.add("listApplications", this::list);
        routes.add("getApplication", this::application);
        routes.add("describeApplication", call -> {
            String name = call.path("application");
            replace(
                    call,
                    call.json(),
                    () -> descriptions.application(name),
                    body -> descriptions.setApplication(name, body));
        });
        routes.add("getController", call -> reply(call, descriptions.controller()));
        routes.add(
                "putController",
                call -> replace(call, call.json(), descriptions::controller, descriptions::setController));
        // Somebody whose link has expired has no token, and must still learn whom to ask.
        routes.open(
                HandlerType.GET,
                "/web/contact",
                context -> context.contentType("application/json")
                        .header("Cache-Control", "no-store")
                        .result(Json.bytes(descriptions.controller().retain("name", "contact"))));
    }

    private static void reply(Call call, ObjectNode details) {
        call.replyTag(Descriptions.tag(details));
        call.reply(details);
    }

    /** A write that is sent again finds its own details, and is no conflict. */
    private synchronized void replace(Call call, JsonNode body, Supplier<ObjectNode> stored, Consumer<JsonNode> store) {
        ObjectNode current = stored.get();
        if (!call.matches(Descriptions.tag(current)) && !current.equals(body)) {
            call.replyTag(Descriptions.tag(current));
            throw new Problem(
                    412,
                    "somebody has changed these details since they were read, so nothing was stored",
                    Json.object().set("current", current));
        }
        store.accept(body);
        reply(call, stored.get());
    }

    private void application(Call call) {
        ApplicationEntry entry = inventory.one(
                call.path("application"), TimeSpan.of(call, OBSERVED, clock).condition());
        call.replyTag(Descriptions.tag(Json.MAPPER.valueToTree(entry.details())));
        call.reply(entry);
    }

    private void list(Call call) {
        int limit = call.limit(25, PAGE);
        List<ApplicationEntry> found = inventory.page(call.query("cursor").orElse(null), limit + 1, Condition.all());
        call.reply(Json.object()
                .<ObjectNode>set("items", Json.MAPPER.valueToTree(found.subList(0, Math.min(limit, found.size()))))
                .put("total", inventory.total())
                .put("next", found.size() > limit ? found.get(limit - 1).process() : null));
    }

    private void record(Call call) throws IOException {
        String format =
                Choices.one(call, "format", List.of("json", "csv", "html")).orElse("json");
        TimeSpan period = TimeSpan.of(call, OBSERVED, clock);
        ObjectNode head = Json.object()
                .put("at", clock.millis())
                .put("from", period.from())
                .put("to", period.to())
                .set("controller", descriptions.controller());
        List<ApplicationEntry> first = inventory.page(null, PAGE, period.condition());
        Iterable<ApplicationEntry> applications = () -> Stream.iterate(
                        first,
                        page -> !page.isEmpty(),
                        page -> page.size() < PAGE
                                ? List.of()
                                : inventory.page(page.get(PAGE - 1).process(), PAGE, period.condition()))
                .flatMap(List::stream)
                .map(entry -> inventory.one(entry.process(), period.condition()))
                .iterator();
        ApplicationEntry unnamed = inventory.one(null, period.condition());
        Iterable<ApplicationEntry> all =
                Iterables.concat(applications, unnamed.events() == 0 ? List.of() : List.of(unnamed));
        ZoneId zone = call.zone().orElse(ZoneOffset.UTC);
        switch (format) {
            case "csv" ->
                call.download(
                        "records-of-processing.csv",
                        "text/csv; charset=utf-8",
                        out -> RecordFormats.csv(head, all, out));
            case "html" ->
                HtmlPage.send(call, "records-of-processing.html", out -> RecordFormats.html(head, all, zone, out));
            default ->
                call.stream(
                        "application/json",
                        out -> new JsonDocument(
                                        out, head.set("withoutApplication", Json.MAPPER.valueToTree(unnamed)), null)
                                .list(
                                        "applications",
                                        Iterables.transform(applications, Json.MAPPER::<ObjectNode>valueToTree))
                                .end());
        }
    }
}
