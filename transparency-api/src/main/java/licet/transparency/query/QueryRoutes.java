package licet.transparency.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import licet.policy.Engine;
import licet.policy.json.Json;
import licet.policy.json.Times;
import licet.policy.model.Refusal;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import licet.runtime.kafka.Cluster;
import licet.transparency.repair.RepairBacklog;
import licet.transparency.repair.RepairProgress;
import licet.transparency.store.Condition;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.Page;
import licet.transparency.store.People;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Selection;
import org.jspecify.annotations.Nullable;

/** The routes that list and count what is stored, and the one that asks for a recheck. */
public final class QueryRoutes {

    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1_000;

    private final Cluster cluster;
    private final Secret secret;
    private final Engine engine;
    private final ResultStore store;
    private final People people;
    private final RepairProgress progress;
    private final RepairBacklog backlog;

    private final QueryCapacity capacity =
            new QueryCapacity(Runtime.getRuntime().maxMemory(), Duration.ofSeconds(5));

    public QueryRoutes(Cluster cluster, Secret secret, Engine engine, People people, RepairProgress progress) {
        this.people = people;
        this.progress = progress;
        this.cluster = cluster;
        this.secret = secret;
        this.engine = engine;
        store = people.results();
        backlog = new RepairBacklog(cluster);
    }

    public void addTo(Routes routes) {
        routes.add("listEvents", call -> events(call, null));
        routes.add("listSubjectEvents", call -> events(call, call.subject()));
        routes.add("getStatistics", call -> stats(call, null));
        routes.add("getSubjectStatistics", call -> stats(call, call.subject()));
        routes.add("listRejected", this::rejected);
        routes.add("listAudit", this::audit);
        routes.add("recheck", this::recheck);
        routes.add(
                "getRecheck", call -> call.reply(Json.object().put("done", progress.hasPassed(call.path("position")))));
    }

    private void events(Call call, @Nullable String subject) throws IOException {
        Filter filter = Filter.of(call, subject, engine.vocabulary(), people);
        list(call, filter.results(), engine::show);
    }

    private void stats(Call call, @Nullable String subject) {
        Filter filter = Filter.of(call, subject, engine.vocabulary(), people);
        try (var unused = admit(call)) {
            StatisticsQuery query = new StatisticsQuery(call, filter, people, engine.vocabulary());
            call.reply(backlog.beside(() -> Json.MAPPER.valueToTree(query.count())));
        }
    }

    private void rejected(Call call) throws IOException {
        list(call, Family.REJECTED.where(), record -> record.remove("subject"));
    }

    private void audit(Call call) throws IOException {
        Selection entries = Family.AUDIT.where(Filter.period(call));
        List<String> named = Filter.names(call, "subject").stream()
                .flatMap(id -> call.idsOf(id).stream())
                .map(secret::pseudonym)
                .toList();
        list(call, named.isEmpty() ? entries : entries.and(Condition.anyOf(Field.AUDITED, named)), entry -> {});
    }

    private void recheck(Call call) {
        long from = call.time("from").orElse(Times.EARLIEST);
        long to = call.time("to").orElse(Times.LATEST);
        String reason = Choices.one(call, "reason", Filter.REASONS).orElse(null);
        if (from >= to) {
            throw new Refusal("to", "must be after \"from\"");
        }
        new ChangeLog(cluster, secret).store(new Change.Recheck(from, to, reason), cluster);
        call.reply(
                202,
                "application/json",
                Json.bytes(Json.object().put("progress", "/v1/rechecks/" + progress.position())));
    }

    private void list(Call call, Selection selection, Consumer<ObjectNode> show) throws IOException {
        int limit = call.limit(DEFAULT_LIMIT, MAX_LIMIT);
        try (QueryCapacity.Ticket ticket = admit(call)) {
            Page page = store.page(selection, limit, call.query("cursor").orElse(null), ticket::enlarge);
            page.items().forEach(show);
            ObjectNode reply = Json.object();
            reply.putArray("items").addAll(page.items());
            reply.put("total", page.total()).put("next", page.next());
            if (ticket.isLarge()) {
                // Its room stays taken until the client has read it.
                call.stream("application/json", out -> out.write(Json.bytes(reply)));
            } else {
                call.reply(reply);
            }
        }
    }

    private QueryCapacity.Ticket admit(Call call) {
        store.requireAnswering();
        return capacity.admit(call.caller());
    }
}
