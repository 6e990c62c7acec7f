package licet.transparency.erasure;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import licet.formats.tlog.FileSignature;
import licet.ledger.Ledger;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.model.Measure;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.runtime.auth.Role;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.consentlog.WriteKey;
import licet.runtime.failure.Unavailable;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.service.ServiceContext;
import licet.subjects.ErasureDesk;
import licet.subjects.Subjects;
import licet.transparency.ledger.Prover;
import licet.transparency.store.People;

/** {@code DELETE /v1/subjects/{id}}, its receipts, and the routes of the legal hold that defers it. */
public final class ErasureRoutes {

    private static final String KEY = "Idempotency-Key";
    private static final String REASON = "reason";
    private static final int MAX_REASON_LENGTH = 2_000;

    /** What an erasure needs to know of a subject's requests. */
    public interface Requests {
        /** Whether no erasure covers some of them yet. */
        boolean awaitErasure(String subject);

        /** Whether one that is open has the subject's IDs although they have been erased. */
        boolean keepIds(String subject);
    }

    private final Requests requests;
    private final Secret secret;
    private final Erasures erasures;
    private final ErasureDesk desk;
    private final People people;
    private final PromptErasure erasure;
    private final Supplier<String> controllerName;

    /** {@code controller} gives the name for receipts, which may be empty. */
    public ErasureRoutes(
            ServiceContext context,
            Subjects subjects,
            ErasureDesk desk,
            Eraser eraser,
            Prover prover,
            People people,
            Supplier<String> controller,
            Requests requests) {
        this.requests = requests;
        this.people = people;
        controllerName = controller;
        secret = context.secret();
        erasures = context.erasures();
        this.desk = desk;
        erasure = new PromptErasure(context, subjects, desk, eraser, prover, requests::awaitErasure);
    }

    public void addTo(Routes routes) {
        routes.add("eraseSubject", this::erase);
        routes.add("listErasures", this::list);
        routes.add("getHold", this::show);
        routes.add("placeHold", this::place);
        routes.add("liftHold", this::lift);
    }

    private void erase(Call call) {
        String subject = call.subject();
        String key = call.header(KEY);
        WriteKey once = key.isBlank()
                ? null
                : WriteKey.of(
                        secret,
                        String.join("\n", "erasure", call.caller().signature(), Names.of(KEY, key), subject),
                        "");
        Optional<ObjectNode> receipt = desk.madeBefore(subject, once)
                .map(mark -> erasure.again(subject, List.of(mark)).get(0))
                .or(() -> erasure.run(subject, findings -> desk.erase(subject, findings, once)));
        if (receipt.isPresent()) {
            call.reply(signed(receipt.get(), call));
        } else {
            // The hold may have been lifted this very moment, which has erased the subject.
            long requestedAt = desk.state(subject)
                    .erasureRequestedAt()
                    .orElseThrow(() -> new Unavailable("the hold was lifted meanwhile; ask again for the receipt"));
            call.reply(
                    202,
                    "application/json",
                    Json.bytes(
                            ErasureReceipt.translate(ErasureReceipt.deferred(subject, requestedAt), call.language())));
        }
    }

    /** Erases a subject once for each key. Returns false if that waits for a hold. */
    public boolean erase(String subject, WriteKey once) {
        return desk.madeBefore(subject, once).isPresent()
                || erasure.run(subject, findings -> desk.erase(subject, findings, once))
                        .isPresent();
    }

    private ObjectNode signed(ObjectNode receipt, Call call) {
        if (requests.keepIds(receipt.path("userID").asText())) {
            receipt.withArrayProperty("kept").add(ErasureReceipt.OPEN_REQUEST);
        }
        return FileSignature.signed(
                ErasureReceipt.translate(receipt, call.language()).put("controller", controllerName.get()),
                Ledger.signer(secret));
    }

    private void list(Call call) {
        call.queries("subject").forEach(id -> call.permitted(Names.of("subject", id)));
        String own = call.caller().role() == Role.SUBJECT ? call.caller().name() : null;
        String subject = call.query("subject")
                .map(id -> Names.of("subject", id))
                .or(() -> Optional.ofNullable(own))
                .orElseThrow(() -> new Refusal("subject", "is needed, since erasures are kept under pseudonyms"));
        OptionalLong waiting = desk.state(subject).erasureRequestedAt();
        ObjectNode reply = Json.object();
        reply.putArray("items")
                .addAll(erasure.again(subject, erasures.marksOf(secret.pseudonym(subject))).stream()
                        .map(receipt -> signed(receipt, call))
                        .toList());
        call.reply(reply.set(
                "waiting",
                waiting.isPresent()
                        ? ErasureReceipt.translate(
                                ErasureReceipt.deferred(subject, waiting.getAsLong()), call.language())
                        : null));
    }

    private void show(Call call) {
        call.reply(state(call));
    }

    private void place(Call call) throws IOException {
        String reason = reason(call.json());
        requireUnchanged(call);
        desk.placeHold(call.subject(), reason, call.caller().signature());
        show(call);
    }

    private void lift(Call call) {
        String subject = call.subject();
        Function<ErasureDesk.Findings, Optional<Change.Erasure>> lift =
                findings -> desk.liftHold(subject, call.caller().signature(), findings.latest());
        Optional<ObjectNode> receipt = Optional.empty();
        if (requireUnchanged(call).erasureRequestedAt().isPresent()) {
            receipt = erasure.run(subject, lift);
        } else {
            var unused = lift.apply(ErasureDesk.Findings.NONE);
        }
        ObjectNode reply = state(call);
        receipt.ifPresent(given -> reply.set("erasure", signed(given, call)));
        call.reply(reply);
    }

    /** Lifting a hold may erase, so a caller can make sure that nothing has changed since they looked. */
    private ErasureDesk.State requireUnchanged(Call call) {
        ErasureDesk.State state = desk.state(call.subject());
        if (!call.matches(tag(call.subject(), state))) {
            throw new Problem(
                    412,
                    state.erasureRequestedAt().isPresent()
                            ? "this has changed: an erasure waits, and lifting the hold carries it out"
                            : "the hold has changed since it was read");
        }
        return state;
    }

    /** A waiting erasure takes the IDs that are linked by then, so they are a part of the state. */
    private String tag(String subject, ErasureDesk.State state) {
        return (state.hold() == null ? "none" : state.hold().identity()) + "-"
                + state.erasureRequestedAt().orElse(0) + "-"
                + Integer.toHexString(Set.copyOf(desk.idsToErase(subject)).hashCode());
    }

    private ObjectNode state(Call call) {
        String subject = call.subject();
        ErasureDesk.State state = desk.state(subject);
        call.replyTag(tag(subject, state));
        Version hold = state.hold();
        Measure measure = hold == null ? null : hold.measure();
        boolean known = erasure.knows(subject);
        return Json.object()
                .put("userID", subject)
                .put("known", known)
                .<ObjectNode>set("similar", Json.MAPPER.valueToTree(known ? List.of() : people.resembling(subject)))
                .put("held", hold != null)
                .put(REASON, measure == null ? null : measure.reason())
                .put("since", hold == null ? null : hold.timestamp())
                .put("erasurePending", state.erasureRequestedAt().isPresent());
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
