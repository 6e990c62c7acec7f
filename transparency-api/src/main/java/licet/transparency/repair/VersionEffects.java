package licet.transparency.repair;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import licet.policy.json.Json;
import licet.policy.model.Version;
import licet.policy.timeline.Meaning;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.Judge;
import licet.runtime.consentlog.Change;
import licet.transparency.index.Documents;
import licet.transparency.index.IndexedConsents;
import licet.transparency.index.Indices;
import licet.transparency.index.Queries;
import licet.transparency.index.Scan;

/**
 * Keeps what the statistics count each version as in step with its {@link Meaning}. The indexer sees a version alone, and so
 * takes one that drops a policy for a grant, and one that lifts an objection for a withdrawal.
 */
public final class VersionEffects {
    /** Each new version has its whole history read again, on a thread that all share. So a longer one stays as it was indexed. */
    private static final int MAX_VERSIONS = 1_000;

    private final Indices indices;
    private final IndexedConsents consents;
    private final Judge judge;

    public VersionEffects(Indices indices, Judge judge) {
        this.indices = indices;
        this.judge = judge;
        consents = new IndexedConsents(indices);
    }

    /** For the subjects of some changes that have been indexed. A request to judge all results again is for everybody. */
    void revise(Collection<Change> changes, boolean everybody) {
        Set<String> subjects = new HashSet<>();
        for (Change change : changes) {
            if (change instanceof Change.NewVersion added && added.version().kind() == Version.Kind.CONSENT) {
                subjects.add(added.version().owner());
            }
        }
        if (everybody) {
            reviseAll();
        } else if (!subjects.isEmpty()) {
            revise(Queries.anyOf("userID", subjects));
        }
    }

    public void reviseAll() {
        revise(Queries.all(List.of()));
    }

    private void revise(Query versions) {
        List<String> pattern = List.of(indices.stem(Indices.Family.VERSIONS) + "*");
        indices.refresh(pattern);
        consents.forEachSubject(
                Indices.Family.VERSIONS,
                versions,
                batch -> consents.read(
                        batch.entrySet().stream()
                                .filter(subject -> subject.getValue() > 1 && subject.getValue() <= MAX_VERSIONS)
                                .map(Map.Entry::getKey)
                                .toList(),
                        this::revise));
        indices.refresh(pattern);
    }

    private void revise(String subject, List<Scan.Found> history) {
        Map<String, JsonNode> documents =
                history.stream().collect(Collectors.toMap(Scan.Found::id, Scan.Found::source, (first, same) -> first));
        Timeline timeline = Timeline.of(
                documents.values().stream().map(IndexedConsents::version).toList());
        Map<String, ObjectNode> updates = new HashMap<>();
        for (Meaning meaning : judge.meanings(timeline)) {
            JsonNode document = documents.get(meaning.entry().identity());
            String effect = Documents.effect(meaning);
            if (document != null && !effect.equals(document.path("effect").asText())) {
                updates.put(
                        meaning.entry().identity(),
                        Json.object()
                                .put("revision", document.path("revision").asInt(1) + 1)
                                .put("effect", effect));
            }
        }
        indices.edits().update(indices.name(Indices.Family.VERSIONS, 0), Documents.routing(subject), updates);
    }
}
