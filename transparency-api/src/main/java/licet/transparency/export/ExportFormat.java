package licet.transparency.export;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import licet.formats.csv.ResultCsv;
import licet.formats.rdf.ResultDocument;
import licet.formats.rdf.VersionWriter;
import licet.policy.json.ResultWriter;
import licet.runtime.http.Call;
import licet.transparency.query.Choices;

/** The forms in which results are exported. */
enum ExportFormat {
    JSONL("jsonl", "application/x-ndjson"),
    CSV("csv", "text/csv; charset=utf-8"),
    TURTLE("ttl", "text/turtle; charset=utf-8"),
    JSONLD("jsonld", "application/ld+json");

    private final String extension;
    private final String contentType;

    ExportFormat(String extension, String contentType) {
        this.extension = extension;
        this.contentType = contentType;
    }

    static ExportFormat of(Call call) {
        List<String> keys = Arrays.stream(values())
                .map(format -> format.name().toLowerCase(Locale.ROOT))
                .toList();
        return Choices.one(call, "format", keys)
                .map(key -> valueOf(key.toUpperCase(Locale.ROOT)))
                .orElse(JSONL);
    }

    String fileName() {
        return "events." + extension;
    }

    String contentType() {
        return contentType;
    }

    ResultWriter writer(OutputStream out, String subjectPrefix) throws IOException {
        return switch (this) {
            case JSONL -> new ResultDocument(out, VersionWriter.Syntax.JSON_LINES, subjectPrefix);
            case CSV -> new ResultCsv(out);
            case TURTLE -> new ResultDocument(out, VersionWriter.Syntax.TURTLE, subjectPrefix);
            case JSONLD -> new ResultDocument(out, VersionWriter.Syntax.JSON_LD, subjectPrefix);
        };
    }
}
