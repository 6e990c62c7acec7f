package licet.transparency;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import licet.policy.json.Json;
import licet.policy.json.ResultWriter;
import licet.runtime.Node;
import licet.runtime.http.Audit;
import licet.runtime.http.Call;
import licet.runtime.http.Load;
import licet.runtime.http.Routes;

/** The routes that hand out data of any length as a file. */
final class ExportRoutes {
    private final Node node;
    private final Indices indices;

    ExportRoutes(Node node, Indices indices) {
        this.node = node;
        this.indices = indices;
    }

    void addTo(Routes routes) {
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
                Set.of("format"),
                this::subject);
    }

    private void results(Call call) throws IOException {
        ExportFormat format = ExportFormat.of(call);
        try (Scan scan = new Scan(indices, Filter.of(call, null, node.engine().vocabulary()))) {
            call.download(format.fileName(), format.contentType(), out -> {
                ResultWriter writer = format.writer(out, node.subjectPrefix());
                for (List<ObjectNode> batch = scan.next(); !batch.isEmpty(); batch = scan.next()) {
                    for (ObjectNode result : batch) {
                        writer.write(node.engine().show(result));
                    }
                }
                writer.finish();
            });
        }
    }

    private void subject(Call call) throws IOException {
        Dossier dossier = new Dossier(node, indices, call.subject());
        long now = System.currentTimeMillis();
        if (Choices.one(call, "format", List.of("json", "html")).orElse("json").equals("json")) {
            call.download("my-data.json", "application/json", out -> json(dossier, now, out));
        } else {
            call.replyHeader("Content-Security-Policy", DossierPage.CONTENT_SECURITY_POLICY);
            call.download(
                    "my-data.html",
                    "text/html; charset=utf-8",
                    out -> new DossierPage(out, node.engine().vocabulary()).write(dossier, now));
        }
    }

    /** The generator is never closed, since that would complete the document even after a failure. */
    private static void json(Dossier dossier, long now, OutputStream stream) throws IOException {
        JsonGenerator out = Json.ownMapper()
                .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .createGenerator(stream);
        out.writeStartObject();
        out.writeStringField("userID", dossier.subject());
        out.writeNumberField("exportedAt", now);
        list(out, "consents", dossier.consents());
        list(out, "results", dossier.results());
        list(out, "refused", dossier.refused());
        list(out, "accesses", dossier.accesses());
        out.writeEndObject();
        out.flush();
    }

    private static void list(JsonGenerator out, String field, Iterable<ObjectNode> items) throws IOException {
        out.writeArrayFieldStart(field);
        for (ObjectNode item : items) {
            out.writeTree(item);
        }
        out.writeEndArray();
    }
}
