package licet.formats.rdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import licet.formats.input.BufferLimit;
import licet.formats.input.InputOptions;
import licet.formats.input.InputText;
import licet.formats.input.RecordSink;
import licet.policy.json.Json;
import licet.policy.json.PolicyJson;
import licet.policy.model.Expression;
import licet.policy.model.Limits;
import licet.policy.model.Policy;
import licet.policy.model.Refusal;
import licet.policy.model.Terms;
import licet.policy.owl.PolicyDocument;

/** Reads an OWL policy document as one version, whose policies are the alternatives of its union. */
public final class OwlRecord {
    /** What the document cannot say about itself. */
    public static final List<String> PARAMETERS = List.of("subject", "application", "timestamp", "consentID");

    private OwlRecord() {}

    public static void read(InputText text, InputOptions options, RecordSink sink) throws IOException {
        StringWriter document = new StringWriter();
        new BufferLimit(text, Limits.RECORD_BYTES, Json.tooLarge().reason()).transferTo(document);
        if (text.undecodableLine() > 0) {
            sink.refused(text.undecodableLine(), InputText.UNDECODABLE_REASON);
            return;
        }
        // The text has been decoded, so an XML declaration may no longer be true of it.
        read(
                document.toString()
                        .replaceFirst("\\A(<\\?xml[^>]*encoding=[\"'])[^\"']*", "$1UTF-8")
                        .getBytes(UTF_8),
                options,
                sink);
    }

    public static void read(byte[] document, InputOptions options, RecordSink sink) {
        if (options.content() == InputOptions.Content.EVENTS) {
            sink.refused(
                    1, "this is an OWL document, which can be a consent or an application's policy, but not an event");
            return;
        }
        Expression policy;
        try {
            policy = PolicyDocument.read(document);
        } catch (Refusal e) {
            sink.refused(1, e.reason());
            return;
        }
        ObjectNode record = Json.object();
        options.parameters().forEach((name, value) -> {
            if (PARAMETERS.contains(name)) {
                record.put(name.equals("subject") ? "userID" : name.equals("application") ? "process" : name, value);
            }
        });
        ArrayNode policies = record.putArray("simplePolicies");
        for (Expression alternative : policy.alternatives()) {
            policies.add(PolicyJson.tree(Policy.of(Terms.of(alternative))));
        }
        sink.record(1, record);
    }
}
