package licet.transparency.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.Base64;
import java.util.List;
import licet.ledger.Ledger;
import licet.ledger.LedgerTree;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.transparency.store.Family;
import licet.transparency.store.Migration;

/** The routes below {@code /v1/ledger}, except that of an event's evidence. */
public final class LedgerRoutes {
    private static final String TEXT = "text/plain; charset=utf-8";

    private final LedgerTree tree;
    private final Ledger ledger;
    private final Prover prover;
    private final Migration migrations;

    public LedgerRoutes(LedgerTree tree, Ledger ledger, Prover prover, Migration migrations) {
        this.tree = tree;
        this.ledger = ledger;
        this.prover = prover;
        this.migrations = migrations;
    }

    public void addTo(Routes routes) {
        routes.open(HandlerType.GET, "/v1/ledger/key", context -> reply(context, TEXT, tree.key() + "\n"));
        routes.open(
                HandlerType.GET,
                "/v1/ledger/checkpoint",
                context -> reply(context, TEXT, tree.head(0).signed()));
        routes.open(HandlerType.GET, "/v1/ledger/consistency", this::consistency);
        routes.add("getLedger", this::state);
        routes.add("getProof", this::proof);
    }

    private static void reply(Context context, String type, String body) {
        context.contentType(type).header("Cache-Control", "no-store").result(body.getBytes(UTF_8));
    }

    /** Anybody may ask, so it waits for nothing. */
    private void consistency(Context context) {
        long size = tree.head(0).checkpoint().size();
        long from = size(context, "from");
        long to = context.queryParam("to") == null ? size : size(context, "to");
        if (from > to) {
            throw new Refusal("from", "is larger than the later tree, which has " + to + " entries");
        }
        if (to > size) {
            throw new Refusal(
                    "to",
                    "is larger than the ledger, which has " + size
                            + " entries here; if a checkpoint of a moment ago has more, ask again");
        }
        ObjectNode proof = Json.object();
        ArrayNode hashes = proof.putArray("hashes");
        if (from > 0) {
            tree.consistency(from, to)
                    .forEach(hash -> hashes.add(Base64.getEncoder().encodeToString(hash)));
        }
        reply(context, "application/json", proof.toString());
    }

    private static long size(Context context, String name) {
        List<String> values = context.queryParams(name);
        if (values.size() != 1 || !values.get(0).matches("\\d{1,18}")) {
            throw new Refusal(name, "must be given once, as the size in a checkpoint's second line");
        }
        return Long.parseLong(values.get(0));
    }

    private void state(Call call) {
        LedgerTree.Head head = tree.head(ledger.size());
        call.reply(Json.object()
                .put("state", migrations.isLedgerComplete() ? "complete" : "upgrading")
                .put("origin", head.checkpoint().origin())
                .put("size", head.checkpoint().size())
                .put("lastEntryAt", head.time() == 0 ? null : Long.valueOf(head.time()))
                .put("key", tree.key().toString())
                .put("checkpoint", head.signed()));
    }

    private void proof(Call call) {
        String identity = call.query("identity").orElse("");
        List<String> subject =
                call.caller().role() == Role.SUBJECT ? call.idsOf(call.caller().name()) : null;
        call.reply(prover.require(prover.find(Family.COMMITTED, identity, subject)
                        .orElseThrow(() -> new Problem(404, "there is no record " + Refusal.quote(identity))))
                .json());
    }
}
