package licet.transparency.export;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import licet.policy.Engine;
import licet.policy.json.MeaningJson;
import licet.policy.language.Language;
import licet.policy.model.Links;
import licet.policy.notice.NoticeBook;
import licet.policy.notice.ShownNotice;
import licet.policy.timeline.Timeline;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Erasures;
import licet.subjects.Subjects;
import licet.transparency.index.Documents;
import licet.transparency.index.ErasedDocuments;
import licet.transparency.store.Condition;
import licet.transparency.store.Family;
import licet.transparency.store.Page;
import licet.transparency.store.People;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Scan;
import licet.transparency.store.Selection;
import licet.transparency.store.StoredDocument;
import org.jspecify.annotations.Nullable;

/** Everything that Licet holds about one subject. Each part is read a page at a time, newest first. */
final class SubjectCopy {
    private static final int PAGE = 1_000;

    private final Engine engine;
    private final ResultStore store;
    private final Documents documents;
    private final String subject;
    private final List<String> ids;
    private final List<String> pseudonyms;
    private final Condition own;
    private final Timeline history;
    private final NoticeBook notices;
    final Language language;
    private final OptionalLong waiting;

    SubjectCopy(
            Engine engine,
            Secret secret,
            ResultStore store,
            Documents documents,
            String subject,
            Subjects subjects,
            Language language) {
        this.language = language;
        history = subjects.latest(subject).timeline();
        notices = subjects.store().notices();
        ids = subjects.store().persons().idsOf(subject);
        pseudonyms = ids.stream().map(secret::pseudonym).toList();
        own = new People(store, subjects.store(), secret).under(ids);
        waiting = pseudonyms.stream()
                .flatMapToLong(pseudonym -> subjects.store().erasing().waitingSince(pseudonym).stream())
                .min();
        this.engine = engine;
        this.store = store;
        this.subject = subject;
        this.documents = documents;
    }

    String subject() {
        return subject;
    }

    List<String> ids() {
        return ids;
    }

    /** Null unless an erasure waits for a hold. */
    @Nullable
    Long erasureRequestedAt() {
        return waiting.isPresent() ? waiting.getAsLong() : null;
    }

    /** Each with its meaning, which takes the whole history. */
    Iterable<ObjectNode> consents() {

        MeaningJson words = new MeaningJson(engine.vocabulary(), language);
        return Iterables.transform(
                Lists.reverse(engine.judge().meanings(history)),
                meaning ->
                        ShownNotice.addTo(words.show(meaning), meaning.entry().version(), notices));
    }

    Iterable<ObjectNode> results() {
        return all(own(Family.RESULTS), engine::show);
    }

    /** Records that name or mention the subject. One that may also be about someone else comes without its content. */
    Iterable<ObjectNode> refused() {
        return all(Family.REJECTED.where(ErasedDocuments.about(Family.REJECTED, pseudonyms)), document -> {
            boolean alone = ids.contains(Links.folded(
                    Objects.toString(documents.refusedText(document).owner(), "")));
            ObjectNode shown = document.deepCopy()
                    .retain("rejectedAt", "topic", "partition", "offset")
                    .put("withheld", !alone);
            return alone ? shown.setAll(document.retain("reason", "value")) : shown;
        });
    }

    /** The audit trail's entries that name the subject, without who else they name and who asked. */
    Iterable<ObjectNode> accesses() {
        return all(
                Family.AUDIT.where(ErasedDocuments.about(Family.AUDIT, pseudonyms)),
                entry -> entry.retain("at", "role", "action", "route"));
    }

    private Selection own(Family family) {
        return family.where(own);
    }

    private Iterable<ObjectNode> all(Selection selection, UnaryOperator<ObjectNode> show) {
        Function<@Nullable String, Page> fetch = cursor -> store.page(selection, PAGE, cursor, () -> {});
        return () -> Stream.iterate(
                        fetch.apply(null),
                        Objects::nonNull,
                        page -> page.next() == null ? null : fetch.apply(page.next()))
                .flatMap(page -> page.items().stream())
                .map(show)
                .iterator();
    }

    /** Visits the versions and the results as they are stored, in no order. The index may not have deleted the erased ones yet. */
    void forEachCommitted(Erasures erasures, Consumer<StoredDocument> visitor) {
        for (Family family : List.of(Family.VERSIONS, Family.RESULTS)) {
            try (Scan scan = store.scan(own(family), ExportRoutes.SCAN_LIFE)) {
                scan.batches()
                        .forEach(batch -> batch.stream()
                                .filter(document -> !document.isErased(erasures)
                                        && ids.contains(Links.folded(
                                                document.source().path("userID").asText())))
                                .forEach(visitor));
            }
        }
    }
}
