package licet.transparency.query;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import licet.transparency.index.Queries;
import org.jspecify.annotations.Nullable;

/** One thing that a result must be: as a query on the index, and as the same test of a document in hand. */
record ResultCondition(Query query, Predicate<JsonNode> test) {
    static ResultCondition anyOf(String field, Collection<String> values) {
        Set<String> wanted = Set.copyOf(values);
        JsonPointer place = pointer(field);
        return new ResultCondition(Queries.anyOf(field, values), document -> {
            JsonNode found = document.at(place);
            return (found.isArray() ? found.valueStream() : Stream.of(found))
                    .anyMatch(value -> wanted.contains(value.asText()));
        });
    }

    /** For a field that holds a list. */
    static ResultCondition stated(String field) {
        JsonPointer place = pointer(field);
        return new ResultCondition(
                Queries.has(field), document -> !document.at(place).isEmpty());
    }

    /** From inclusive, to exclusive; either may be open. */
    static ResultCondition during(@Nullable Long from, @Nullable Long to) {
        JsonPointer place = pointer(Queries.TIME);
        return new ResultCondition(Queries.during(from, to), document -> {
            long time = document.at(place).asLong();
            return (from == null || time >= from) && (to == null || time < to);
        });
    }

    static ResultCondition all(List<ResultCondition> parts) {
        return new ResultCondition(
                Queries.all(parts.stream().map(ResultCondition::query).toList()),
                document -> parts.stream().allMatch(part -> part.test.test(document)));
    }

    static ResultCondition any(List<ResultCondition> parts) {
        return new ResultCondition(
                Queries.any(parts.stream().map(ResultCondition::query).toList()),
                document -> parts.stream().anyMatch(part -> part.test.test(document)));
    }

    private static JsonPointer pointer(String field) {
        return JsonPointer.compile("/" + field.replace('.', '/'));
    }
}
