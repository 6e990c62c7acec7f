package licet.transparency.index;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.json.JsonpMapper;
import co.elastic.clients.json.JsonpUtils;
import co.elastic.clients.json.jackson.JacksonJsonpMapper;
import com.fasterxml.jackson.databind.util.RawValue;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import licet.policy.json.Json;
import licet.policy.verdict.Reason;
import org.jspecify.annotations.Nullable;

/** Shorthands for Elasticsearch's queries. */
public final class Queries {
    public static final String TIME = Documents.SEARCH + ".time";

    public static final Query VIOLATIONS = is("compliant", "false");

    /** The results whose first verdict was a violation, and whose current one is not. */
    public static final Query TURNED_COMPLIANT = all(List.of(
            is("compliant", "true"),
            anyOf(
                    "firstVerdict.reason",
                    Arrays.stream(Reason.values())
                            .filter(reason -> !reason.compliant())
                            .map(Reason::key)
                            .toList())));

    private static final JsonpMapper MAPPER = new JacksonJsonpMapper(Json.ownMapper());

    private Queries() {}

    /** A query as part of a request that is written by hand. */
    static RawValue json(Query query) {
        return new RawValue(JsonpUtils.toJsonString(query, MAPPER));
    }

    /** Elasticsearch knows how many documents have one term, but counts those of a list one by one, however short it is. */
    public static Query anyOf(String field, Collection<String> values) {
        if (values.size() == 1) {
            return is(field, values.iterator().next());
        }
        return Query.of(query -> query.terms(terms -> terms.field(field)
                .terms(list -> list.value(values.stream().map(FieldValue::of).toList()))));
    }

    public static Query is(String field, String value) {
        return Query.of(query -> query.term(term -> term.field(field).value(value)));
    }

    public static Query has(String field) {
        return Query.of(query -> query.exists(exists -> exists.field(field)));
    }

    /** From inclusive, to exclusive; either may be open. */
    public static Query during(@Nullable Long from, @Nullable Long to) {
        return Query.of(query -> query.range(range -> range.date(date ->
                date.field(TIME).gte(from == null ? null : from.toString()).lt(to == null ? null : to.toString()))));
    }

    public static Query all(List<Query> queries) {
        return Query.of(query -> query.bool(bool -> bool.filter(queries)));
    }

    public static Query any(List<Query> queries) {
        return Query.of(query -> query.bool(bool -> bool.should(queries).minimumShouldMatch("1")));
    }

    public static Query not(Query negated) {
        return Query.of(query -> query.bool(bool -> bool.mustNot(negated)));
    }
}
