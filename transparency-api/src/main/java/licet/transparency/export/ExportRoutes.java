package licet.transparency.export;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import licet.policy.Engine;
import licet.policy.json.Json;
import licet.policy.json.ResultWriter;
import licet.runtime.auth.Secret;
import licet.runtime.http.Audit;
import licet.runtime.http.Call;
import licet.runtime.http.Load;
import licet.runtime.http.Routes;
import licet.transparency.index.Documents;
import licet.transparency.index.Indices;
import licet.transparency.index.Scan;
import licet.transparency.ledger.Prover;
import licet.transparency.query.Choices;
import licet.transparency.query.Filter;
import licet.transparency.query.QueryRoutes;

/** The routes that hand out data of any length as a file. */
public final class ExportRoutes {
    /** How long an export may wait for a slow client. */
    static final String SCAN_LIFE = "10m";

    private final Engine engine;
    private final Secret secret;
    private final String subjectPrefix;
    private final Indices indices;
    private final Documents documents;
    private final Prover prover;

    public ExportRoutes(
            Engine engine, Secret secret, String subjectPrefix, Indices indices, Documents documents, Prover prover) {
        this.prover = prover;
        this.engine = engine;
        this.secret = secret;
        this.subjectPrefix = subjectPrefix;
        this.indices = indices;
        this.documents = documents;
    }

    public void addTo(Routes routes) {
        routes.get(
                "/v1/export",
                QueryRoutes.READERS,
                Audit.EXPORT,
                Load.LONG_READ,
                Filter.parametersAnd("format"),
                this::results);
        routes.get(
                "/v1/subjects/{subject}/export",
                QueryRoutes.READERS,
                Audit.EXPORT,
                Load.LONG_READ,
                Set.of("format", "timeZone"),
                this::subject);
    }

    private void results(Call call) throws IOException {
        ExportFormat format = ExportFormat.of(call);
        Filter filter = Filter.of(call, null, engine.vocabulary());
        String shards = filter.routing() == null ? null : "routing=" + filter.routing();
        indices.requireAnswering();
        try (Scan scan =
                new Scan(indices, indices.stem(Indices.Family.RESULTS) + "*", shards, filter.results(), SCAN_LIFE)) {
            call.download(format.fileName(), format.contentType(), out -> {
                ResultWriter writer = format.writer(out, subjectPrefix);
                for (List<Scan.Found> batch = scan.next(); !batch.isEmpty(); batch = scan.next()) {
                    for (Scan.Found result : batch) {
                        writer.write(engine.show(result.source().<ObjectNode>without(Documents.SEARCH)));
                    }
                }
                writer.finish();
            });
        }
    }

    private void subject(Call call) throws IOException {
        SubjectCopy copy = new SubjectCopy(engine, secret, indices, documents, call.subject());
        indices.requireAnswering();
        long now = System.currentTimeMillis();
        if (Choices.one(call, "format", List.of("json", "html")).orElse("json").equals("json")) {
            call.download(
                    "my-data.json",
                    "application/json",
                    out -> new JsonDocument(
                                    out,
                                    Json.object().put("userID", copy.subject()).put("exportedAt", now))
                            .list("consents", copy.consents())
                            .list("results", copy.results())
                            .list("refused", copy.refused())
                            .list("accesses", copy.accesses())
                            .listFrom(
                                    "proofs",
                                    items -> copy.forEachCommitted(document -> items.accept(prover.item(document))))
                            .end());
        } else {
            ZoneId zone = call.zone().orElse(ZoneOffset.UTC);
            HtmlPage.send(
                    call, "my-data.html", out -> new SubjectCopyPage(out, copy, engine.vocabulary(), zone).write(now));
        }
    }
}
