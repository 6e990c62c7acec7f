package licet.transparency.maintenance;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import java.util.List;
import java.util.function.Consumer;
import licet.transparency.index.Indices;
import licet.transparency.index.Indices.Family;
import licet.transparency.index.Queries;
import licet.transparency.index.Scan;
import licet.transparency.index.StoredDocument;
import org.jspecify.annotations.Nullable;

/** Reads whole documents as they were at one moment, in the order of storage, with little memory however large they are. */
final class IndexDump {
    /** How long a view lasts unused. One that a killed command leaves holds up the next reindex for so long. */
    static final String LIFE = "90s";

    private final Indices indices;
    private final Family family;

    IndexDump(Indices indices, Family family) {
        this.indices = indices;
        this.family = family;
    }

    /** All that has been stored in the family. */
    void all(Consumer<StoredDocument> reader) {
        matching(Queries.all(List.of()), reader);
    }

    /** All in which a field does not have a value. */
    void without(String field, String value, Consumer<StoredDocument> reader) {
        matching(Queries.not(Queries.is(field, value)), reader);
    }

    private void matching(Query query, Consumer<StoredDocument> reader) {
        String pattern = indices.stem(family) + "*";
        if (!indices.members(family).isEmpty()) {
            indices.refresh(List.of(pattern));
            read(pattern, null, query, reader);
        }
    }

    /** The searchable documents that one shard has stored after a sequence number. */
    void since(String index, int shard, long sequence, Consumer<StoredDocument> reader) {
        Query later = Query.of(query ->
                query.range(range -> range.term(term -> term.field("_seq_no").gt(Long.toString(sequence)))));
        read(index, "preference=_shards:" + shard, later, reader);
    }

    private void read(String pattern, @Nullable String shards, Query query, Consumer<StoredDocument> reader) {
        try (Scan scan = new Scan(indices, pattern, shards, query, LIFE)) {
            scan.forEach(found -> reader.accept(new StoredDocument(family, found.id(), found.source())));
        }
    }
}
