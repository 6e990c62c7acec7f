package licet.transparency.store;

import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.time.YearMonth;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A store of results without a server, in which every write is searchable at once. {@link ResultStoreContract} holds it to the real one. */
public final class MemoryResultStore implements ResultStore {
    private static final Comparator<StoredDocument> NEWEST_FIRST =
            Comparator.comparing(MemoryResultStore::position).reversed();

    /** The next documents that are written fail in these ways. */
    public final Deque<WriteOutcome.Kind> failures = new ArrayDeque<>();

    /** Is given each document just before it is stored. */
    public Consumer<Document> beforeWrite = document -> {};

    private final Map<List<Object>, StoredDocument> stored = new HashMap<>();

    @Override
    public List<WriteOutcome> put(List<Document> documents) {
        return documents.stream()
                .map(document -> write(document, document.version()))
                .toList();
    }

    @Override
    public List<WriteOutcome> overwrite(List<Document> documents) {
        return documents.stream()
                .map(document -> write(document, document.version() + 1))
                .toList();
    }

    private WriteOutcome write(Document document, long replacesBelow) {
        StoredDocument present = present(document);
        if (!failures.isEmpty()) {
            return new WriteOutcome(failures.remove(), "a test's");
        } else if (present != null && present.version() >= replacesBelow) {
            return new WriteOutcome(WriteOutcome.Kind.OUTDATED, "");
        }
        beforeWrite.accept(document);
        stored.put(key(document.stored()), document.stored());
        return new WriteOutcome(present == null ? WriteOutcome.Kind.CREATED : WriteOutcome.Kind.REPLACED, "");
    }

    private StoredDocument present(Document document) {
        return stored.get(List.of(document.family(), document.id()));
    }

    private static List<Object> key(StoredDocument document) {
        return List.of(document.family(), document.id());
    }

    @Override
    public void amend(Map<StoredDocument, ObjectNode> members) {
        members.forEach((document, changed) -> stored.computeIfPresent(
                key(document),
                (key, old) -> new StoredDocument(
                        old.family(),
                        old.id(),
                        old.version() + 1,
                        old.source().deepCopy().setAll(changed),
                        null)));
    }

    @Override
    public void delete(List<StoredDocument> documents) {
        documents.forEach(document ->
                stored.computeIfPresent(key(document), (key, now) -> now.version() > document.version() ? now : null));
    }

    @Override
    public void refresh(List<Family> families) {}

    @Override
    public void lookUp(List<Document> documents, BiConsumer<Document, StoredDocument> visitor) {
        documents.forEach(document -> visitor.accept(document, present(document)));
    }

    @Override
    public List<Document> missing(List<Document> documents) {
        return documents.stream()
                .filter(document ->
                        present(document) == null || present(document).version() < document.version())
                .toList();
    }

    private Stream<StoredDocument> find(Selection selection) {
        return stored.values().stream()
                .filter(document -> document.family() == selection.family()
                        && selection.condition().test(document));
    }

    @Override
    public List<Counts> count(List<CountRequest> requests) {
        return requests.stream()
                .map(request -> MemoryAggregates.count(
                        find(request.selection())
                                .limit(request.enough() == 0 ? Long.MAX_VALUE : request.enough())
                                .toList(),
                        request.aggregates()))
                .toList();
    }

    @Override
    public List<Optional<StoredDocument>> sample(List<Selection> selections) {
        return selections.stream().map(selection -> find(selection).findAny()).toList();
    }

    @Override
    public Page page(Selection selection, int limit, String cursor, Runnable beforeLarge) {
        List<StoredDocument> rest = find(selection)
                .filter(document -> cursor == null || position(document).compareTo(cursor) < 0)
                .sorted(NEWEST_FIRST)
                .toList();
        return new Page(
                rest.stream().limit(limit).map(StoredDocument::content).toList(),
                find(selection).count(),
                rest.size() > limit ? position(rest.get(limit - 1)) : null);
    }

    private static String position(StoredDocument document) {
        return "%015d %s".formatted(document.time(), document.id());
    }

    @Override
    public Scan scan(Selection selection, Duration idle) {
        Iterator<List<StoredDocument>> batches =
                Lists.partition(find(selection).toList(), 100).iterator();
        return new Scan() {
            @Override
            public List<StoredDocument> next() {
                return batches.hasNext() ? batches.next() : List.of();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public Set<YearMonth> months(Family family) {
        return find(family.where())
                .map(StoredDocument::time)
                .filter(family::hasMonth)
                .map(Family::monthOf)
                .collect(toCollection(TreeSet::new));
    }

    @Override
    public void dropMonth(Family family, YearMonth month) {
        delete(find(family.where(Condition.during(Family.startOf(month), Family.startOf(month.plusMonths(1)))))
                .toList());
    }

    @Override
    public boolean expunge(List<Family> families, long before) {
        return true;
    }

    @Override
    public void requireAnswering() {}
}
