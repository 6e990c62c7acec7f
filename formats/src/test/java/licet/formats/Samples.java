package licet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import licet.formats.csv.EventCsv;
import licet.formats.input.InputOptions;
import licet.formats.rdf.RdfSchema;
import licet.formats.rdf.VersionWriter;
import licet.formats.rdf.VersionWriter.Syntax;
import licet.policy.json.Json;
import licet.policy.model.Event;
import licet.policy.model.Version;

/** One event and one consent, in each format. */
final class Samples {
    static final String EVENT = """
            {"timestamp": 1711786307758, "eventID": "e1", "userID": "jürgen", "process": "coach", "type": "sharing", \
            "data": ["svd:Health", "svd:Location"], "purpose": "svpu:Health", "storage": {"location": "svl:EU", "days": 30}}
            """;
    static final String EVENT_CSV = """
            timestamp,eventID,userID,process,type,data,purpose,storage,days
            1711786307758,e1,jürgen,coach,sharing,svd:Health|svd:Location,svpu:Health,svl:EU,30
            """;
    static final String PREFIXES = RdfSchema.PREFIXES.entrySet().stream()
                    .map(prefix -> "@prefix " + prefix.getKey() + ": <" + prefix.getValue() + "> . ")
                    .collect(Collectors.joining())
            + "@prefix : <http://example.org/> . @prefix user: <http://www.example.com/users/> .\n";
    static final String EVENT_TURTLE = PREFIXES + """
            :e1 a splog:SharingEvent ; splog:dataSubject user:jürgen ; splog:logEntryContent :c ;
                splog:validityTime "2024-03-30T08:11:47.758Z"^^xsd:dateTime ; splog:transactionTime "2025-01-01T00:00:00Z" .
            :c spl:hasData svd:Health, svd:Location ; spl:hasPurpose svpu:Health ;
                spl:hasStorage [ spl:hasLocation svl:EU ; spl:durationInDays 30 ] .
            :log splog:logEntry :e1 ; prov:wasAttributedTo :coach .
            """;
    static final String CONTEXT = Json.MAPPER.valueToTree(RdfSchema.PREFIXES).toString();
    static final String EVENT_JSON_LD = """
            {"@id": "http://example.org/log", "prov:wasAttributedTo": {"@id": "http://example.org/coach"},
             "splog:logEntry": {"@id": "http://example.org/e1", "@type": "splog:SharingEvent",
               "splog:dataSubject": {"@id": "http://www.example.com/users/jürgen"}, "splog:transactionTime": 1711786307758,
               "splog:logEntryContent": {"spl:hasData": [{"@id": "svd:Health"}, "location"], "spl:hasPurpose": "health",
                 "spl:hasStorage": {"spl:hasLocation": {"@id": "svl:EU"}, "spl:durationInDays": 30}}},
             "@context": %s}
            """.formatted(CONTEXT);

    static final String CONSENT = """
            {"timestamp": "2024-03-01T00:00:00Z", "userID": "ana", "simplePolicies": [{"data": "health", \
            "processing": "analyse", "purpose": "news", "recipient": "ours", "storage": "eu"}], "expires": "2025-03-01T00:00:00Z"}
            """;
    static final String CONSENT_CSV = """
            userID,timestamp,data,processing,purpose,recipient,storage,expires
            ana,2024-03-01T00:00:00Z,health,analyse,news,ours,eu,2025-03-01T00:00:00Z
            """;
    static final String POLICY_TURTLE =
            "[ spl:hasData svd:Health ; spl:hasProcessing svpr:Analyse ; spl:hasPurpose svpu:News ;"
                    + " spl:hasRecipient svr:Ours ; spl:hasStorage svl:EU ]";
    static final String CONSENT_TURTLE = PREFIXES + """
            :v a svp:Consent ; dct:created "2024-03-01T00:00:00Z" ; spl:hasDataSubject user:ana ;
                svp:simplePolicy %s ;
                licet:expires "2025-03-01T00:00:00Z" .
            """.formatted(POLICY_TURTLE);

    private Samples() {}

    static List<String> events() {
        return List.of(EVENT, EVENT_CSV, EVENT_TURTLE, EVENT_JSON_LD);
    }

    static List<String> consents() {
        List<String> all =
                new ArrayList<>(List.of(CONSENT, Json.parse(CONSENT).toPrettyString(), CONSENT_CSV, CONSENT_TURTLE));
        for (Syntax syntax : Syntax.values()) {
            all.add(export(Read.consents(CONSENT).versions, syntax, true));
        }
        return all;
    }

    static String export(List<Version> versions, Syntax syntax, boolean closed) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            VersionWriter writer = new VersionWriter(out, syntax, InputOptions.DEFAULT_SUBJECT_PREFIX);
            for (Version version : versions) {
                writer.write(version);
            }
            if (closed) {
                writer.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString(UTF_8);
    }

    static String csv(List<Event> events) {
        return EventCsv.line(EventCsv.COLUMNS)
                + events.stream().map(EventCsv::cells).map(EventCsv::line).collect(Collectors.joining());
    }

    static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(plain);
        }
        return packed.toByteArray();
    }
}
