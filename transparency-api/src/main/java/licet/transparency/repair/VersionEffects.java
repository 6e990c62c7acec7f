package licet.transparency.repair;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import licet.policy.json.Json;
import licet.policy.json.Times;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.Judge;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.service.ServiceContext;
import licet.subjects.Subjects;
import licet.transparency.index.Documents;
import licet.transparency.store.Condition;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Scan;
import licet.transparency.store.Selection;
import licet.transparency.store.StoredDocument;

/**
 * Keeps what the statistics count each version as in step with its {@link Meaning}. The indexer sees a version alone, and so
 * takes one that drops a policy for a grant, one that lifts an objection for a withdrawal, and a repeated write for a new one.
 */
public final class VersionEffects {
    private static final int CACHED_VERSIONS = 200_000;

    /** Elasticsearch takes no more terms in a query. */
    private static final int MAX_IDS = 65_536;

    private final ResultStore results;
    private final Subjects subjects;
    private final Judge judge;

    public VersionEffects(ResultStore results, Subjects subjects, Judge judge) {
        this.results = results;
        this.subjects = subjects;
        this.judge = judge;
    }

    /** By its identity, the effect of each version of a history. */
    public static Map<String, String> of(Judge judge, Timeline history) {
        return judge.meanings(history).stream()
                .collect(Collectors.toMap(meaning -> meaning.entry().identity(), Documents::effect));
    }

    /** Has the services go through every version. That is a part of judging everything again, here asked for no event's time. */
    public static void request(ServiceContext context) {
        new ChangeLog(context.cluster(), context.secret())
                .store(new Change.Recheck(Times.EARLIEST, Times.EARLIEST, null), context.cluster());
    }

    /** For some changes that have been indexed. A request to judge all results again is for everybody. */
    void revise(Collection<Change> changes, boolean everybody) {
        if (everybody) {
            revise(Family.VERSIONS.where());
            return;
        }
        subjects.awaitLog();
        Map<String, List<Version>> added = changes.stream()
                .filter(Change.NewVersion.class::isInstance)
                .map(change -> ((Change.NewVersion) change).version())
                .filter(version -> version.kind() == Version.Kind.CONSENT)
                .collect(Collectors.groupingBy(Version::owner));
        // A subject's only version means what it does alone.
        added.values()
                .removeIf(versions -> versions.size() == 1 && subjects.store().isOnlyVersion(versions.get(0)));
        // A version changes the meaning of none before it, unless it is a link.
        added.values().stream()
                .flatMap(List::stream)
                .mapToLong(version -> version.links() == null ? version.timestamp() : Times.EARLIEST)
                .min()
                .ifPresent(from -> revise(Family.VERSIONS.where(
                        Condition.anyOf(
                                Field.SUBJECT,
                                added.keySet().stream()
                                        .flatMap(subject -> subjects.store().persons().reachedBy(subject).stream())
                                        .limit(MAX_IDS)
                                        .toList()),
                        Condition.during(from, null))));
    }

    private void revise(Selection versions) {
        LoadingCache<String, Map<String, String>> effects = Caffeine.newBuilder()
                .maximumWeight(CACHED_VERSIONS)
                .<String, Map<String, String>>weigher((subject, own) -> Math.min(1 + own.size(), CACHED_VERSIONS / 2))
                .executor(Runnable::run)
                .build(subject -> of(judge, subjects.store().history(subject)));
        results.refresh(List.of(Family.VERSIONS));
        try (Scan scan = results.scan(versions)) {
            // The store then has every version that the scan can find.
            subjects.awaitLog();
            for (List<StoredDocument> batch : scan.batches()) {
                Map<StoredDocument, ObjectNode> updates = new HashMap<>();
                for (StoredDocument document : batch) {
                    String effect = effects.get(document.source().path("userID").asText())
                            .getOrDefault(document.id(), Documents.NO_EFFECT);
                    if (!Condition.is(Field.EFFECT, effect).test(document)) {
                        updates.put(
                                document,
                                Json.object()
                                        .put(
                                                "revision",
                                                document.source()
                                                                .path("revision")
                                                                .asInt(1)
                                                        + 1)
                                        .put("effect", effect));
                    }
                }
                results.amend(updates);
            }
        }
        results.refresh(List.of(Family.VERSIONS));
    }
}
