package licet.transparency;

import co.elastic.clients.elasticsearch.core.SearchRequest;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.json.Times;
import licet.policy.model.Refusal;
import licet.policy.verdict.Reason;
import licet.runtime.Node;
import licet.runtime.Unavailable;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import licet.runtime.kafka.Change;
import licet.runtime.kafka.ChangeLog;
import org.jspecify.annotations.Nullable;

/** The routes that read results and refused records, and the one that asks for a recheck. */
final class QueryRoutes {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1_000;
    private static final Set<String> PAGING = Set.of("limit", "cursor");

    private final Node node;
    private final Indices indices;
    private final Repair repair;
    private final Statistics statistics;

    QueryRoutes(Node node, Indices indices, Repair repair) {
        this.node = node;
        this.indices = indices;
        this.repair = repair;
        statistics = new Statistics(indices);
    }

    void addTo(Routes routes) {
        Set<Role> readers = Set.of(Role.SUBJECT, Role.CONTROLLER);
        Set<String> paged =
                Stream.concat(Filter.PARAMETERS.stream(), PAGING.stream()).collect(Collectors.toSet());
        routes.get("/v1/events", readers, paged, call -> events(call, null));
        routes.get("/v1/subjects/{subject}/events", readers, paged, call -> events(call, call.subject()));
        routes.get("/v1/stats", readers, Filter.PARAMETERS, call -> stats(call, null));
        routes.get("/v1/subjects/{subject}/stats", readers, Filter.PARAMETERS, call -> stats(call, call.subject()));
        routes.get(
                "/v1/rejected",
                Set.of(Role.CONTROLLER),
                PAGING,
                call -> reply(call, page(call, Indices.Family.REJECTED, search -> search)));
        routes.post("/v1/rechecks", Set.of(Role.CONTROLLER), Set.of("from", "to", "reason", "timeZone"), this::recheck);
        routes.get(
                "/v1/rechecks/{position}",
                Set.of(Role.CONTROLLER),
                Set.of(),
                call -> call.reply(Json.object().put("done", repair.hasPassed(call.path("position")))));
    }

    private void events(Call call, @Nullable String subject) {
        Filter filter = Filter.of(call, subject, node.engine().vocabulary());
        Page page = page(
                call,
                Indices.Family.RESULTS,
                search -> search.query(filter.results()).routing(filter.routing()));
        page.items().forEach(node.engine()::show);
        reply(call, page);
    }

    private void stats(Call call, @Nullable String subject) {
        Filter filter = Filter.of(call, subject, node.engine().vocabulary());
        // Read first: a count of 0 then vouches for the figures that follow.
        Long pending = pendingRechecks();
        call.reply(statistics.of(filter).put("pendingRechecks", pending));
    }

    /** Null if Kafka cannot say, which is no reason to withhold what the index knows. */
    private @Nullable Long pendingRechecks() {
        try {
            return repair.pending();
        } catch (Unavailable e) {
            return null;
        }
    }

    private void recheck(Call call) {
        long from = call.time("from").orElse(Times.EARLIEST);
        long to = call.time("to").orElse(Times.LATEST);
        String reason = call.query("reason").orElse(null);
        if (from >= to) {
            throw new Refusal("to", "must be after \"from\"");
        }
        if (reason != null && Reason.ofKey(reason).isEmpty()) {
            throw new Refusal("reason", Refusal.quote(reason) + " is not one of " + Filter.REASONS);
        }
        new ChangeLog(node.cluster(), node.secret()).broadcast(new Change.Recheck(from, to, reason));
        call.reply(
                202,
                "application/json",
                Json.bytes(Json.object().put("progress", "/v1/rechecks/" + repair.position())));
    }

    private Page page(Call call, Indices.Family family, UnaryOperator<SearchRequest.Builder> request) {
        String limit = call.query("limit").orElse(Integer.toString(DEFAULT_LIMIT));
        if (!limit.matches("[1-9]\\d{0,3}") || Integer.parseInt(limit) > MAX_LIMIT) {
            throw new Refusal("limit", Refusal.quote(limit) + " is not a number from 1 to " + MAX_LIMIT);
        }
        return Page.fetch(
                indices,
                family,
                Integer.parseInt(limit),
                call.query("cursor").orElse(null),
                search -> request.apply(search).trackTotalHits(total -> total.enabled(true)));
    }

    private static void reply(Call call, Page page) {
        ObjectNode reply = Json.object();
        reply.putArray("items").addAll(page.items());
        call.reply(reply.put("total", page.total()).put("next", page.next()));
    }
}
