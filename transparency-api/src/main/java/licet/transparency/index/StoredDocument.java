package licet.transparency.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import licet.runtime.consentlog.Erasures;
import licet.transparency.index.Indices.Family;

/** A document apart from its place, which follows from its content. */
public record StoredDocument(Family family, String id, ObjectNode source) {
    /** The pseudonyms of those whose erasure removes it, in order. */
    public List<String> subjects() {
        return switch (family) {
            case RESULTS, VERSIONS -> List.of(search().path("subject").asText());
            case REJECTED ->
                Stream.of(source.path("subject"), search().path("mentions"))
                        .flatMap(JsonNode::valueStream)
                        .map(JsonNode::asText)
                        .distinct()
                        .sorted()
                        .toList();
            case AUDIT -> List.of();
        };
    }

    public boolean isErased(Erasures erasures) {
        long time = family == Family.REJECTED
                ? time() - Documents.IN_FLIGHT_MILLIS
                : search().path("earliest").asLong();
        return subjects().stream()
                .anyMatch(subject -> family == Family.VERSIONS
                        ? erasures.coversVersion(subject, time)
                        : erasures.coversPseudonym(subject, time));
    }

    public long time() {
        return search().path("time").asLong();
    }

    public Document in(String index) {
        return in(index, source.path("revision").asInt(1));
    }

    public Document in(String index, long version) {
        boolean routed = family == Family.RESULTS || family == Family.VERSIONS;
        return new Document(
                index,
                id,
                routed ? Documents.routing(source.path("userID").asText()) : null,
                version,
                Documents.sized(source));
    }

    private JsonNode search() {
        return source.path(Documents.SEARCH);
    }
}
