package licet.transparency.export;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import licet.policy.Engine;
import licet.policy.json.Json;
import licet.policy.json.ResultWriter;
import licet.policy.language.Language;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Erasures;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import licet.runtime.service.ServiceContext;
import licet.subjects.Subjects;
import licet.transparency.index.Documents;
import licet.transparency.ledger.Prover;
import licet.transparency.query.Choices;
import licet.transparency.query.Filter;
import licet.transparency.store.People;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Scan;
import licet.transparency.store.StoredDocument;

/** The routes that hand out data of any length as a file. */
public final class ExportRoutes {
    /** How long an export may wait for a slow client. */
    static final Duration SCAN_LIFE = Duration.ofMinutes(10);

    private final Engine engine;
    private final Secret secret;
    private final Erasures erasures;
    private final String subjectPrefix;
    private final ResultStore store;
    private final Subjects subjects;
    private final Documents documents;
    private final Prover prover;
    private final Clock clock;
    private final Function<String, List<ObjectNode>> requests;

    public ExportRoutes(
            ServiceContext context,
            ResultStore store,
            Subjects subjects,
            Documents documents,
            Prover prover,
            Function<String, List<ObjectNode>> requests) {
        this.requests = requests;
        this.subjects = subjects;
        this.prover = prover;
        engine = context.engine();
        secret = context.secret();
        erasures = context.erasures();
        subjectPrefix = context.subjectPrefix();
        clock = context.clock();
        this.store = store;
        this.documents = documents;
    }

    public void addTo(Routes routes) {
        routes.add("exportEvents", this::results);
        routes.add("exportSubject", this::subject);
    }

    private void results(Call call) throws IOException {
        ExportFormat format = ExportFormat.of(call);
        Filter filter = Filter.of(call, null, engine.vocabulary(), new People(store, subjects.store(), secret));
        try (Scan scan = store.scan(filter.results(), SCAN_LIFE)) {
            call.download(format.fileName(), format.contentType(), out -> {
                ResultWriter writer = format.writer(out, subjectPrefix);
                for (List<StoredDocument> batch : scan.batches()) {
                    for (StoredDocument result : batch) {
                        writer.write(engine.show(result.content()));
                    }
                }
                writer.finish();
            });
        }
    }

    private void subject(Call call) throws IOException {
        String subject = call.subject();
        ZoneId zone = call.zone().orElse(ZoneOffset.UTC);
        if (Choices.one(call, "format", List.of("json", "html")).orElse("json").equals("json")) {
            call.download(
                    "my-data.json", "application/json", out -> writeCopy(subject, false, zone, call.language(), out));
        } else {
            HtmlPage.send(call, "my-data.html", out -> writeCopy(subject, true, zone, call.language(), out));
        }
    }

    /** Writes all that is held about a subject, as a page or as JSON. */
    public void writeCopy(String subject, boolean asPage, ZoneId zone, Language language, OutputStream out)
            throws IOException {
        SubjectCopy copy = new SubjectCopy(engine, secret, store, documents, subject, subjects, language);
        store.requireAnswering();
        long now = clock.millis();
        if (asPage) {
            new SubjectCopyPage(out, copy, engine.vocabulary(), zone).write(now, requests.apply(subject));
            return;
        }
        new JsonDocument(
                        out,
                        Json.object()
                                .put("userID", copy.subject())
                                .<ObjectNode>set("userIDs", Json.MAPPER.valueToTree(copy.ids()))
                                .put("exportedAt", now)
                                .put("erasureRequestedAt", copy.erasureRequestedAt()),
                        prover.signer())
                .list("consents", copy.consents())
                .list("results", copy.results())
                .list("refused", copy.refused())
                .list("requests", requests.apply(subject))
                .list("accesses", copy.accesses())
                .listFrom(
                        "proofs",
                        items -> copy.forEachCommitted(erasures, document -> items.accept(prover.item(document))))
                .end();
    }
}
