package licet.transparency.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import licet.policy.json.PolicyJson;
import licet.policy.json.ResultJson;
import licet.policy.json.Wording;
import licet.policy.model.Terms;
import licet.policy.vocabulary.Vocabulary;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** Writes a {@link SubjectCopy} as a page that needs no other file. All its text passes through {@link #element}. */
final class SubjectCopyPage {
    private static final String STYLE = """
            :root{color-scheme:light dark}
            body{font:1rem/1.5 system-ui,sans-serif;max-width:70rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}
            table{border-collapse:collapse;width:100%}
            th,td{text-align:left;vertical-align:top;padding:.4rem .6rem;border-bottom:1px solid #8886;white-space:pre-line}
            th,td:first-child{overflow-wrap:normal}
            """;

    /** Lets a browser apply the page's style, and nothing else. */
    static final String CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'sha256-" + hash(STYLE) + "'";

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("d MMM uuuu, HH:mm:ss", Locale.ENGLISH).withZone(ZoneOffset.UTC);

    private final Writer out;
    private final Wording wording;

    SubjectCopyPage(OutputStream out, Vocabulary vocabulary) {
        this.out = new OutputStreamWriter(out, UTF_8);
        wording = new Wording(vocabulary);
    }

    void write(SubjectCopy copy, long now) throws IOException {
        out.write("""
                <!doctype html>
                <html lang="en"><head><meta charset="utf-8">
                <meta name="viewport" content="width=device-width,initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="%s">
                <title>Your data</title><style>%s</style></head><body>
                """.formatted(CONTENT_SECURITY_POLICY, STYLE));
        element("h1", "Data held about " + copy.subject());
        element("p", "Exported on " + TIME.format(Instant.ofEpochMilli(now)) + ". All times are in UTC, newest first.");
        table("Your consents", List.of("From", "What you decided", "Details"), copy.consents(), this::consent);
        table(
                "What was done with your data",
                List.of("When", "Application", "What", "Verdict"),
                copy.results(),
                this::result);
        table(
                "Records that could not be accepted",
                List.of("When", "Why", "Record"),
                copy.refused(),
                SubjectCopyPage::refused);
        table(
                "Requests for your data",
                List.of("When", "By", "Kind", "Request"),
                copy.accesses(),
                SubjectCopyPage::access);
        element("p", "End of the export.");
        out.write("</body></html>\n");
        out.flush();
    }

    private List<String> consent(JsonNode version) {
        List<String> decisions = new ArrayList<>();
        version.path("simplePolicies").forEach(policy -> decisions.add("Allowed " + words(policy)));
        version.path("objections").forEach(objection -> decisions.add("Objected to " + words(objection)));
        if (version.path("unreadable").asBoolean()) {
            decisions.add("A consent that could not be read, and so allows nothing");
        }
        version.path("withdraws").forEach(scope -> decisions.add("Withdrew consent to " + words(scope)));
        measure(version.get("restriction"), "Processing was restricted", "The restriction was lifted", decisions);
        measure(version.get("hold"), "A legal hold was placed on the records", "The legal hold was lifted", decisions);
        if (decisions.isEmpty()) {
            decisions.add("Withdrew consent");
        }
        StringJoiner details = new StringJoiner("\n");
        if (version.has("consentID")) {
            details.add("Consent: " + version.get("consentID").asText());
        }
        if (version.has("expires")) {
            details.add("Until " + time(version.get("expires")));
        }
        details.add("Recorded on " + time(version.path("recordedAt")) + " by "
                + version.path("recordedBy").asText());
        if (version.has("importedAt")) {
            details.add("That is as stated in an import on " + time(version.get("importedAt")) + " by "
                    + version.path("importedBy").asText());
        }
        if (version.has("evidence")) {
            details.add("Evidence: " + version.get("evidence"));
        }
        return List.of(time(version.path("timestamp")), String.join("\n", decisions), details.toString());
    }

    private static void measure(@Nullable JsonNode measure, String placed, String lifted, List<String> decisions) {
        if (measure != null) {
            decisions.add((measure.path("stands").asBoolean() ? placed : lifted)
                    + (measure.has("reason") ? ": " + measure.get("reason").asText() : ""));
        }
    }

    private List<String> result(JsonNode result) {
        Terms stated = ResultJson.terms(result);
        return List.of(
                time(result.path("timestamp")),
                result.path("process").asText("Not named"),
                StringUtils.capitalize(result.path("type").asText())
                        + (stated.equals(Terms.NONE) ? "" : " " + wording.wordsOfUse(stated)),
                (result.path("compliant").asBoolean() ? "Allowed. " : "Not allowed. ")
                        + result.path("explanation").path("text").asText());
    }

    private static List<String> refused(JsonNode record) {
        String place = "%s, partition %s, offset %s"
                .formatted(record.path("topic").asText(), record.path("partition"), record.path("offset"));
        return List.of(
                time(record.path("rejectedAt")),
                record.path("reason").asText("Not shown"),
                record.path("value")
                        .asText("It may be about other people too. Ask the controller for your part of " + place
                                + "."));
    }

    private static List<String> access(JsonNode entry) {
        return List.of(
                time(entry.path("at")),
                entry.path("role").asText(),
                entry.path("action").asText(),
                entry.path("route").asText());
    }

    private void table(
            String title, List<String> columns, Iterable<ObjectNode> items, Function<JsonNode, List<String>> cells)
            throws IOException {
        element("h2", title);
        Iterator<ObjectNode> rows = items.iterator();
        if (!rows.hasNext()) {
            element("p", "None.");
            return;
        }
        out.write("<table><thead>");
        row("th", columns);
        out.write("</thead><tbody>");
        while (rows.hasNext()) {
            row("td", cells.apply(rows.next()));
        }
        out.write("</tbody></table>\n");
    }

    private void row(String tag, List<String> cells) throws IOException {
        out.write("<tr>");
        for (String cell : cells) {
            element(tag, cell);
        }
        out.write("</tr>\n");
    }

    private void element(String tag, String text) throws IOException {
        out.write("<" + tag + ">" + StringEscapeUtils.escapeHtml4(text) + "</" + tag + ">");
    }

    private String words(JsonNode policy) {
        return wording.words(PolicyJson.readTerms(policy));
    }

    /** A time far from the present is stored in ISO 8601. */
    private static String time(JsonNode time) {
        return time.isNumber() ? TIME.format(Instant.ofEpochMilli(time.asLong())) : time.asText();
    }

    private static String hash(String text) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
