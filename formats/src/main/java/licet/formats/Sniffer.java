package licet.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import licet.formats.csv.Header;
import licet.formats.input.ColumnMapping;
import licet.formats.input.Format;
import licet.formats.input.InputOptions;
import licet.formats.input.InputText;
import licet.formats.receipt.ConsentRecords;
import licet.policy.json.Json;
import licet.policy.owl.PolicyDocument;

/** Tells an input's format from its first characters. */
final class Sniffer {
    private static final Pattern TURTLE = Pattern.compile(
            "@prefix\\s|@base\\s|(?i:prefix\\s+[\\w.-]*:\\s*<|base\\s*<)|<[^\\s<>\"]*>\\s*(?:<|a\\s)|_:\\w|\\[\\s*+]?\\s*+(?:a\\s*)?<");
    private static final Pattern JSON = Pattern.compile("\\{\\s*+(?:[\"'}]|\\z)|\\[\\s*+(?:[{\\[\\]]|null|\\z)");
    private static final Pattern JSON_LINE = Pattern.compile("(?m)^[ \\t]*+\\{(?:\"|$)");
    private static final Pattern RDF_RECORDS =
            Pattern.compile("simplePolicy\\b|hasDataSubject|urn:licet:(?:export|version)");
    private static final Set<String> JSON_LD_KEYS = Set.of("@context", "@graph", "@id");

    private Sniffer() {}

    static Format format(InputText text, InputOptions options) {
        Format declared = options.format();
        if (declared != null && declared != Format.TURTLE && declared != Format.JSON_LD) {
            return declared;
        }
        String head = text.head();
        if (declared != Format.TURTLE && options.content() == InputOptions.Content.CONSENTS && isConsentRecord(head)) {
            return Format.JSON;
        }
        Format format = declared != null ? declared : syntax(head, options);
        boolean rdf = format == Format.TURTLE || format == Format.JSON_LD;
        return rdf && !RDF_RECORDS.matcher(head).find() && PolicyDocument.looksLikeOwl(head) ? Format.OWL : format;
    }

    private static Format syntax(String head, InputOptions options) {
        String start = head.lines()
                .dropWhile(line -> line.isBlank() || line.strip().startsWith("#"))
                .collect(Collectors.joining("\n"))
                .stripLeading();
        if (JSON.matcher(start).lookingAt()) {
            return isJsonLd(start) ? Format.JSON_LD : Format.JSON;
        } else if (TURTLE.matcher(start).lookingAt()) {
            return Format.TURTLE;
        } else if (Header.find(head, new ColumnMapping(options)) != null) {
            return Format.CSV;
        } else if (JSON_LINE.matcher(head).find() || start.startsWith("{")) {
            return Format.JSON;
        }
        return PolicyDocument.looksLikeOwl(head) ? Format.OWL : Format.CSV;
    }

    /** Only the first object's own keys count: a consent's evidence may be JSON-LD too. */
    private static boolean isJsonLd(String start) {
        try (JsonParser parser = Json.MAPPER.createParser(start)) {
            if (parser.nextToken() == JsonToken.START_ARRAY) {
                parser.nextToken();
            }
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                if (JSON_LD_KEYS.contains(parser.currentName())) {
                    return true;
                }
                parser.nextToken();
                parser.skipChildren();
            }
            return false;
        } catch (IOException e) {
            return false;
        }
    }

    /** Whether the first object is a record or receipt of ISO/IEC TS 27560. Those are read as plain JSON, since they often have no context. */
    private static boolean isConsentRecord(String head) {
        try (JsonParser parser = Json.MAPPER.createParser(head)) {
            if (parser.nextToken() == JsonToken.START_ARRAY) {
                parser.nextToken();
            }
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                if (key.equals("@type")) {
                    return ConsentRecords.isOne(
                            Json.object().set(key, Json.ownMapper().readTree(parser)));
                }
                parser.skipChildren();
            }
            return false;
        } catch (IOException e) {
            return false;
        }
    }
}
