package licet.generator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import licet.formats.input.InputOptions;
import licet.generator.Dimension.Spelled;
import licet.generator.Identifiers.Use;
import licet.policy.model.Spl;
import licet.policy.vocabulary.Vocabulary;

/** The original's Turtle, except that it spells {@code hasProcessing}'s namespace right. */
final class TurtleShape implements Shape {
    private static final String TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>";
    private static final String SPL = "<" + Spl.NAMESPACE;
    private static final String SPLOG = "<http://www.specialprivacy.eu/langs/splog#";
    private static final String SVP = "<http://www.specialprivacy.eu/vocabs/policy#";
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final Scenario scenario;
    private final List<Dimension> dimensions;

    TurtleShape(Scenario scenario) {
        this.scenario = scenario;
        dimensions = scenario.dimensions;
    }

    /** A name that cannot be an IRI is written as a string, which Licet reads as a term too. */
    static String term(String iri) {
        String name = Vocabulary.asWritten(iri);
        return name.matches("(https?://|urn:)[\\w.~:/?#@!$&'()*+,;=-]+") ? "<" + name + ">" : JsonShape.quote(name);
    }

    @Override
    public String event(Occurrence event, long timestamp) {
        String application = encode(event.application);
        String entry =
                "<http://example.com/logEntries/" + scenario.identifiers().event(event.number) + ">";
        String content =
                "<http://example.com/logEntryContents/" + scenario.identifiers().uuid(Use.NODE, event.number) + ">";
        StringBuilder out = new StringBuilder(2_000)
                .append("<http://example.com/logs/" + application + ">" + TYPE + SPLOG + "Log>;")
                .append("<http://www.w3.org/ns/prov#wasAttributedTo><http://example.com/applications/")
                .append(application + ">;" + SPLOG + "logEntry>" + entry + ".")
                .append(entry + TYPE + SPLOG + "LogEntry>;" + SPLOG + "transactionTime>" + time(timestamp) + ";")
                .append(SPLOG + "dataSubject>" + user(event.user) + ";" + SPLOG + "logEntryContent>" + content + ".")
                .append(content + TYPE + SPLOG + "LogEntryContent>;");
        attributes(out, part -> dimensions.get(part).stated(event.values[part]));
        for (int category : event.data) {
            out.append(";" + SPL + "hasData>")
                    .append(dimensions.get(Dimensions.DATA).stated(category).turtle());
        }
        return out.append('.').toString();
    }

    @Override
    public String consent(int user, long version, long timestamp) {
        long name = scenario.identifiers().hash(Use.NODE, (version << 32) + user) + timestamp;
        String node = "<http://www.example.com/policy/" + scenario.identifiers().uuid(Use.NODE, name) + ">";
        StringBuilder out = new StringBuilder(4_000)
                .append(user(user) + SPL + "hasPolicy>" + node + "." + node + TYPE + SVP + "Consent>;")
                .append("<http://purl.org/dc/terms/created>" + time(timestamp) + ";")
                .append(SPL + "hasDataSubject>" + user(user));
        for (int[] policy : scenario.consent(user, version)) {
            IntFunction<Spelled> grants = part -> dimensions.get(part).granted(policy[part]);
            attributes(out.append(";" + SVP + "simplePolicy>["), grants);
            out.append(";" + SPL + "hasData>")
                    .append(grants.apply(Dimensions.DATA).turtle())
                    .append(']');
        }
        return out.append('.').toString();
    }

    private void attributes(StringBuilder out, IntFunction<Spelled> values) {
        out.append(SPL + "hasPurpose>").append(values.apply(Dimensions.PURPOSE).turtle());
        out.append(";" + SPL + "hasProcessing>")
                .append(values.apply(Dimensions.PROCESSING).turtle());
        out.append(";" + SPL + "hasStorage>");
        if (dimensions.size() > Dimensions.DAYS) {
            out.append("[" + SPL + "hasLocation>")
                    .append(values.apply(Dimensions.LOCATION).turtle());
            out.append(";" + SPL + "hasDuration>")
                    .append(values.apply(Dimensions.DURATION).turtle());
            out.append(';').append(values.apply(Dimensions.DAYS).turtle()).append(']');
        } else {
            out.append(values.apply(Dimensions.LOCATION).turtle());
        }
        out.append(";" + SPL + "hasRecipient>")
                .append(values.apply(Dimensions.RECIPIENT).turtle());
    }

    private String user(int user) {
        return "<" + InputOptions.DEFAULT_SUBJECT_PREFIX + encode(scenario.subject(user)) + ">";
    }

    private static String time(long timestamp) {
        return '"' + TIME.format(Instant.ofEpochMilli(timestamp)) + "\"^^<http://www.w3.org/2001/XMLSchema#dateTime>";
    }

    private static String encode(String id) {
        return URLEncoder.encode(id, UTF_8).replace("+", "%20");
    }
}
