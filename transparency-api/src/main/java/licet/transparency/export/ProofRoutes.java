package licet.transparency.export;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import licet.formats.receipt.ConsentReceipt;
import licet.formats.tlog.FileSignature;
import licet.formats.tlog.Proof;
import licet.policy.Engine;
import licet.policy.json.Json;
import licet.policy.json.VersionJson;
import licet.policy.model.Refusal;
import licet.policy.notice.NoticeBook;
import licet.policy.notice.ShownNotice;
import licet.policy.timeline.Meaning;
import licet.policy.timeline.Person;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.consentlog.KeptObjection;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.transparency.index.LedgerFields;
import licet.transparency.ledger.Prover;
import licet.transparency.store.Family;
import licet.transparency.store.StoredDocument;

/**
 * The routes that hand out records together with their proofs: a consent's receipt, and the evidence for an event.
 *
 * @param consents gives a subject's versions as the consent log has them now
 * @param controller gives the controller's own details
 */
public record ProofRoutes(
        Engine engine,
        Prover prover,
        Function<String, CompiledTimeline> consents,
        Supplier<NoticeBook> notices,
        Supplier<ObjectNode> controller,
        InstantSource clock) {
    public void addTo(Routes routes) {
        routes.add("getConsentReceipt", this::receipt);
        routes.add("getEvidence", this::evidence);
    }

    private void receipt(Call call) {
        Optional<String> wanted = call.query("version");
        Meaning meaning = Lists.reverse(
                        engine.judge().meanings(consents.apply(call.subject()).timeline()))
                .stream()
                .filter(found -> found.entry().version().measure() == null
                        && !KeptObjection.isKept(found.entry().version())
                        && found.entry().version().links() == null
                        && !Person.isInherited(found.entry().version()))
                .filter(found -> wanted.map(found.entry().identity()::equals).orElse(true))
                .findFirst()
                .orElseThrow(() -> new Problem(
                        404,
                        "this subject has no "
                                + wanted.map(identity -> "version " + Refusal.quote(identity) + " of a consent")
                                        .orElse("consent")));
        Proof proof = prover.await(meaning.entry().version());
        ObjectNode receipt = ConsentReceipt.write(
                VersionJson.readOwn(proof.record(), 0, proof.record().length),
                meaning,
                controller.get(),
                clock.millis(),
                proof.json());
        ShownNotice shown = ShownNotice.of(meaning.entry().version(), notices.get());
        if (shown != null) {
            ConsentReceipt.addNotice(receipt, shown);
        }
        call.replyHeader("Content-Disposition", "attachment; filename=\"consent-receipt.jsonld\"");
        call.reply(200, "application/ld+json", Json.bytes(FileSignature.signed(receipt, prover.signer())));
    }

    private void evidence(Call call) throws IOException {
        String identity = call.query("identity").orElse("");
        StoredDocument result = prover.find(List.of(Family.RESULTS), identity, null)
                .orElseThrow(() -> new Problem(404, "there is no result " + Refusal.quote(identity)));
        ObjectNode proof = Json.object()
                .put("identity", identity)
                .setAll(prover.require(result).json());
        ObjectNode head = Json.object()
                .put("exportedAt", clock.millis())
                .set("result", engine.show(result.content().deepCopy()));
        NoticeBook book = notices.get();
        Set<String> published = new LinkedHashSet<>();
        for (Timeline.Entry entry : consents.apply(
                        result.source().path("userID").asText())
                .timeline()
                .entries()) {
            ShownNotice shown = result.source()
                            .path("consents")
                            .valueStream()
                            .anyMatch(named -> named.asText().equals(entry.identity()))
                    ? ShownNotice.of(entry.version(), book)
                    : null;
            if (shown != null) {
                head.withArrayProperty("shown")
                        .add(Json.MAPPER.<ObjectNode>valueToTree(shown).put("version", entry.identity()));
                published.add(requireNonNull(book.edition(shown.notice(), shown.noticeVersion()))
                        .first()
                        .identity());
            }
        }
        List<ObjectNode> missing = new ArrayList<>();
        call.download(
                "evidence.json",
                "application/json",
                out -> new JsonDocument(out, head, prover.signer())
                        .listFrom(
                                "versions",
                                items -> forEachGround(
                                        result,
                                        document ->
                                                items.accept((ObjectNode) Json.parseOwn(LedgerFields.record(document))),
                                        version -> {}))
                        .listFrom("proofs", items -> {
                            items.accept(proof);
                            published.forEach(notice -> prover.find(List.of(Family.CHANGES), notice, null)
                                    .map(prover::item)
                                    .ifPresent(items));
                            forEachGround(
                                    result,
                                    document -> items.accept(prover.item(document)),
                                    version -> missing.add(Json.object().put("version", version)));
                        })
                        .list("missing", missing)
                        .end());
    }

    /** Visits, one at a time, the versions that a result names. What outlived an erasure or a link is not stored as one. */
    private void forEachGround(StoredDocument result, Consumer<StoredDocument> found, Consumer<String> missing) {
        for (JsonNode version : result.source().path("consents")) {
            prover.find(List.of(Family.VERSIONS), version.asText(), null)
                    .ifPresentOrElse(found, () -> missing.accept(version.asText()));
        }
        for (JsonNode version : result.source().path("applicationPolicies")) {
            prover.find(List.of(Family.CHANGES), version.asText(), null)
                    .ifPresentOrElse(found, () -> missing.accept(version.asText()));
        }
    }
}
