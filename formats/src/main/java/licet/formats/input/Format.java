package licet.formats.input;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The formats in which records arrive. */
public enum Format {
    /** One object, a list of objects, or one object a line. */
    JSON(
            "application/json",
            "application/x-ndjson",
            "application/jsonl",
            "application/cloudevents+json",
            "application/cloudevents-batch+json"),
    /** OpenTelemetry's logs in Protobuf. In JSON they are an envelope like the others. */
    OTLP("application/x-protobuf"),
    /** A table, whose header shows whether commas, semicolons, tabs or bars part its cells. */
    CSV("text/csv", "text/tab-separated-values"),
    TURTLE("text/turtle", "application/n-triples"),
    JSON_LD("application/ld+json"),
    /** A document that defines one policy, in any syntax of OWL. */
    OWL(
            "text/owl-functional",
            "application/owl+xml",
            "application/rdf+xml",
            "text/owl-manchester",
            "application/x-binary-rdf");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> mediaTypes;

    Format(String... mediaTypes) {
        this.mediaTypes = List.of(mediaTypes);
    }

    /** The format of a {@code Content-Type}, whose parameters are ignored. */
    public static Optional<Format> ofMediaType(String contentType) {
        String type = contentType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
        return Arrays.stream(values())
                .filter(format -> format.mediaTypes.contains(type))
                .findFirst();
    }

    public static List<String> allMediaTypes() {
        return Arrays.stream(values())
                .flatMap(format -> format.mediaTypes.stream())
                .toList();
    }
}
