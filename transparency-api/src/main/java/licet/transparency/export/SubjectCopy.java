package licet.transparency.export;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import licet.policy.Engine;
import licet.policy.json.MeaningJson;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.runtime.auth.Secret;
import licet.transparency.index.Documents;
import licet.transparency.index.IndexedConsents;
import licet.transparency.index.Indices;
import licet.transparency.index.Indices.Family;
import licet.transparency.index.Page;
import licet.transparency.index.Queries;
import licet.transparency.index.Scan;
import licet.transparency.index.StoredDocument;
import org.jspecify.annotations.Nullable;

/** Everything that the indices hold about one subject. Each part is read a page at a time, newest first. */
final class SubjectCopy {
    private static final int PAGE = 1_000;

    private final Engine engine;
    private final Indices indices;
    private final Documents documents;
    private final String subject;
    private final String pseudonym;

    SubjectCopy(Engine engine, Secret secret, Indices indices, Documents documents, String subject) {
        this.engine = engine;
        this.indices = indices;
        this.subject = subject;
        this.documents = documents;
        pseudonym = secret.pseudonym(subject);
    }

    String subject() {
        return subject;
    }

    /** Each with its meaning, which takes the whole history. */
    Iterable<ObjectNode> consents() {
        List<Version> versions = new ArrayList<>();
        all(Family.VERSIONS, Queries.is("userID", subject), Documents.routing(subject), document -> document)
                .forEach(document -> versions.add(IndexedConsents.version(document)));
        return Iterables.transform(
                Lists.reverse(engine.judge().meanings(Timeline.of(versions))),
                new MeaningJson(engine.vocabulary())::show);
    }

    Iterable<ObjectNode> results() {
        return all(Family.RESULTS, Queries.is("userID", subject), Documents.routing(subject), engine::show);
    }

    /** Records that name or mention the subject. One that may also be about someone else comes without its content. */
    Iterable<ObjectNode> refused() {
        return all(Family.REJECTED, Documents.refusedAbout(pseudonym), null, document -> {
            boolean own = subject.equals(documents.refusedText(document).owner());
            ObjectNode shown = document.deepCopy()
                    .retain("rejectedAt", "topic", "partition", "offset")
                    .put("withheld", !own);
            return own ? shown.setAll(document.retain("reason", "value")) : shown;
        });
    }

    /** The audit trail's entries that name the subject, without who else they name and who asked. */
    Iterable<ObjectNode> accesses() {
        return all(
                Family.AUDIT,
                Queries.is("subjects", pseudonym),
                null,
                entry -> entry.retain("at", "role", "action", "route"));
    }

    private Iterable<ObjectNode> all(
            Family family, Query query, @Nullable String routing, UnaryOperator<ObjectNode> show) {
        Page.Selection selection = new Page.Selection(family, query, routing, false);
        Function<@Nullable String, Page> fetch = cursor -> Page.fetch(indices, selection, PAGE, cursor);
        return () -> Stream.iterate(
                        fetch.apply(null),
                        Objects::nonNull,
                        page -> page.next() == null ? null : fetch.apply(page.next()))
                .flatMap(page -> page.items().stream())
                .map(show)
                .iterator();
    }

    /** Visits the versions and the results as they are stored, in no order. */
    void forEachCommitted(Consumer<StoredDocument> visitor) {
        for (Family family : List.of(Family.VERSIONS, Family.RESULTS)) {
            try (Scan scan = new Scan(
                    indices,
                    indices.stem(family) + "*",
                    "routing=" + Documents.routing(subject),
                    Queries.is("userID", subject),
                    ExportRoutes.SCAN_LIFE)) {
                scan.forEach(found -> visitor.accept(new StoredDocument(family, found.id(), found.source())));
            }
        }
    }
}
