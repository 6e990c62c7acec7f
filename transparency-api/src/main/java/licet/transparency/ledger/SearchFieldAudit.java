package licet.transparency.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.json.Violation;
import licet.policy.model.Memo;
import licet.policy.model.Version;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.registry.RegistryView;
import licet.runtime.service.ServiceContext;
import licet.subjects.store.SubjectStore;
import licet.transparency.index.Documents;
import licet.transparency.index.LedgerFields;
import licet.transparency.repair.VersionEffects;
import licet.transparency.store.Condition;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.StoredDocument;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Works out again what documents are found and counted by, which the ledger does not commit. A result's fields follow from its record and
 * its vocabulary, and a version's effect from its subject's history, for which the consent log is read into a temporary store.
 */
final class SearchFieldAudit implements AutoCloseable {
    /** These say where a document is in the ledger, or only size a page. */
    private static final List<String> UNSEARCHED = List.of("salt", "leaf", "bytes");

    private final ServiceContext context;
    private final RegistryView facts;
    private final Documents current;
    private final Map<String, Documents> byVocabulary = new HashMap<>();
    private final Path folder = Files.createTempDirectory("licet-verify");
    private final SubjectStore subjects;
    private final Memo<String, Map<String, String>> effects = new Memo<>(200_000, (subject, own) -> 1 + own.size());
    private final Offsets repaired;

    /** By subject, the findings on versions whose effect is wrong, unless a change is still on its way. */
    private final Multimap<String, String> miscounted = ArrayListMultimap.create();

    SearchFieldAudit(ServiceContext context, RegistryView facts) throws IOException {
        this.context = context;
        this.facts = facts;
        current = Documents.of(context);
        byVocabulary.put(context.engine().vocabulary().version(), current);
        repaired = context.cluster().committed(Group.REPAIR);
        subjects = new SubjectStore(
                folder.resolve("subjects"),
                "",
                context.cluster().partitions(),
                context.secret(),
                context.erasures(),
                context.engine(),
                1);
    }

    /** Takes each record of the consent log, before any document is checked. */
    void apply(ConsumerRecord<byte[], byte[]> record) {
        subjects.apply(new SubjectStore.LogRecord(
                record.partition(), record.offset(), ChangeLog.keyOf(record), record.value()));
    }

    /** The search fields of a document, whose record is the committed one, that are not as they follow from it. */
    List<String> changedIn(StoredDocument document, String name) throws IOException {
        if (document.family() == Family.VERSIONS) {
            Version version = LedgerFields.consent(document.source());
            String effect = effects.get(
                            version.owner(),
                            subject -> VersionEffects.of(context.engine().judge(), subjects.history(subject)))
                    .get(document.id());
            if (effect != null && !Condition.is(Field.EFFECT, effect).test(document)) {
                miscounted.put(
                        version.owner(),
                        "changed: " + name + " is not counted as what it did; 'licet recheck' mends that");
            }
            List<String> also =
                    Field.ALSO.valuesIn(document).map(JsonNode::asText).toList();
            return document.search().path("earliest").asLong() != version.earliest()
                    ? List.of(Field.EARLIEST.path())
                    : also.equals(Documents.alsoAbout(version, context.secret()))
                                    || (also.isEmpty() && version.links() == null)
                            ? List.of()
                            : List.of(Field.ALSO.path());
        } else if (document.family() != Family.RESULTS) {
            return List.of();
        }
        List<String> changed = differences(document, current);
        return changed.isEmpty()
                        || differences(
                                        document,
                                        of(document.source().path("vocabulary").asText()))
                                .isEmpty()
                ? List.of()
                : changed;
    }

    private static List<String> differences(StoredDocument result, Documents documents) {
        JsonNode expected = documents.searchable(Json.bytes(result.content())).search();
        int rules = result.source().path("rules").asInt();
        Set<String> notYet = rules >= Violation.CAUSE_RULES
                ? Set.of()
                : rules > 0 ? Set.of("cause", "also") : Set.of("cause", "also", "case", "use");
        return Stream.of(expected, result.search())
                .flatMap(JsonNode::propertyStream)
                .map(Map.Entry::getKey)
                .distinct()
                .filter(field -> !UNSEARCHED.contains(field) && (result.search().has(field) || !notYet.contains(field)))
                .filter(field -> !expected.path(field)
                        .toString()
                        .equals(result.search().path(field).toString()))
                .map(field -> StoredDocument.SEARCH + "." + field.replaceAll("\\W", "?"))
                .toList();
    }

    /** The vocabulary says how terms are indexed, and a result stays indexed by the one that judged it. */
    private Documents of(String vocabulary) throws IOException {
        if (!byVocabulary.containsKey(vocabulary)) {
            Vocabulary earlier = Vocabulary.load(
                    facts.unpackVocabulary(vocabulary, folder.resolve("vocabulary-" + byVocabulary.size())));
            byVocabulary.put(
                    vocabulary,
                    new Documents(
                            context.cluster(),
                            context.secret(),
                            context.erasures(),
                            earlier,
                            context.subjectPrefix(),
                            UTF_8));
        }
        return requireNonNull(byVocabulary.get(vocabulary));
    }

    /** Once every document has been checked, the findings on effects that no unfinished repair explains. */
    Collection<String> miscounted() {
        Cluster cluster = context.cluster();
        if (!miscounted.isEmpty()) {
            cluster.read(Topic.CONSENTS, repaired, cluster.ends(Topic.CONSENTS), record -> {
                Change change = Change.read(record.value());
                if (change instanceof Change.NewVersion added) {
                    Stream.concat(
                                    subjects.persons().reachedBy(added.version().owner()).stream(),
                                    added.version().linked().stream())
                            .forEach(miscounted::removeAll);
                } else if (change instanceof Change.Recheck) {
                    miscounted.clear();
                }
            });
        }
        return miscounted.values();
    }

    @Override
    public void close() throws IOException {
        subjects.close();
        FileUtils.deleteDirectory(folder.toFile());
    }
}
