package licet.transparency.erasure;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Set;
import java.util.function.Supplier;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.model.Measure;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.runtime.auth.Role;
import licet.runtime.http.Audit;
import licet.runtime.http.Call;
import licet.runtime.http.Load;
import licet.runtime.http.Routes;
import licet.runtime.service.ServiceContext;
import licet.transparency.ledger.Prover;

/** {@code DELETE /v1/subjects/{id}}, and the routes of the legal hold that defers it. */
public final class ErasureRoutes {
    private static final String SUBJECT = "/v1/subjects/{subject}";
    private static final String HOLD = SUBJECT + "/hold";
    private static final String REASON = "reason";
    private static final int MAX_REASON_LENGTH = 2_000;

    private final SubjectLog log;
    private final PromptErasure erasure;
    private final Supplier<String> controllerName;

    /** {@code controller} gives the name for receipts, which may be empty. */
    public ErasureRoutes(
            ServiceContext context, SubjectLog log, Eraser eraser, Prover prover, Supplier<String> controller) {
        controllerName = controller;
        this.log = log;
        erasure = new PromptErasure(context.cluster(), context.erasures().period(), log, eraser, prover);
    }

    public void addTo(Routes routes) {
        Set<Role> controller = Set.of(Role.CONTROLLER);
        routes.delete(
                SUBJECT, Set.of(Role.SUBJECT, Role.CONTROLLER), Audit.ERASURE, Load.ORDINARY, Set.of(), this::erase);
        routes.get(HOLD, controller, Audit.READ, Load.ORDINARY, Set.of(), this::show);
        routes.put(HOLD, controller, Audit.HOLD, Load.ORDINARY, Set.of(), this::place);
        routes.delete(HOLD, controller, Audit.HOLD, Load.ORDINARY, Set.of(), this::lift);
    }

    private void erase(Call call) {
        SubjectRecords records = log.read(call.subject());
        if (records.hold() == null) {
            PromptErasure.Prepared prepared = erasure.prepare(records);
            records = log.readForErasure(call.subject());
            if (records.hold() == null) {
                call.reply(prepared.erase(records).put("controller", controllerName.get()));
                return;
            }
        }
        call.reply(202, "application/json", Json.bytes(ErasureReceipt.deferred(log.defer(records))));
    }

    private void show(Call call) {
        call.reply(state(log.read(call.subject())));
    }

    private void place(Call call) throws IOException {
        String reason = reason(call.json());
        log.write(
                log.read(call.subject()),
                new Measure(Measure.Type.HOLD, true, reason),
                call.caller().signature());
        show(call);
    }

    private void lift(Call call) {
        SubjectRecords records = log.read(call.subject());
        if (records.request() != null) {
            // The mark covers the hold too, so one write lifts it and erases.
            ObjectNode receipt = erasure.prepare(records).erase(log.readForErasure(call.subject()));
            call.reply(state(log.read(call.subject())).set("erasure", receipt.put("controller", controllerName.get())));
            return;
        }
        if (records.hold() != null) {
            log.write(
                    records,
                    new Measure(Measure.Type.HOLD, false, null),
                    call.caller().signature());
        }
        show(call);
    }

    private static ObjectNode state(SubjectRecords records) {
        Version hold = records.hold();
        Measure measure = hold == null ? null : hold.measure();
        return Json.object()
                .put("userID", records.subject())
                .put("held", hold != null)
                .put(REASON, measure == null ? null : measure.reason())
                .put("since", hold == null ? null : hold.timestamp())
                .put("erasurePending", records.request() != null);
    }

    /** The reason in the body of a request for a hold. */
    static String reason(JsonNode body) {
        body.fieldNames().forEachRemaining(key -> {
            if (!key.equals(REASON)) {
                throw new Refusal("unknown key " + Refusal.quote(key) + NearMiss.hint(key, Set.of(REASON)));
            }
        });
        String reason =
                body.path(REASON).isTextual() ? Names.strip(body.get(REASON).textValue()) : "";
        if (reason.isEmpty()) {
            throw new Refusal(REASON, "a hold needs one, as text; send a body such as {\"reason\": \"Case 12/345\"}");
        }
        if (reason.length() > MAX_REASON_LENGTH) {
            throw new Refusal(REASON, "is longer than the limit of " + MAX_REASON_LENGTH + " characters");
        }
        return reason;
    }
}
