package licet.policy.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Expression.Interval;
import licet.policy.model.Expression.Some;
import licet.policy.model.Limits;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;
import licet.policy.model.Spl;
import licet.policy.model.Storage;
import licet.policy.owl.OwlExpressions;
import licet.policy.vocabulary.Spelling;

/** Reads the values of attributes, for one record. */
final class ValueReader {
    private static final Set<String> STORAGE_KEYS = Set.of("location", "duration", "days");
    private static final Set<String> ALL_KEYS =
            Set.of("allOf", "property", "some", "min", "max", "owl", "location", "duration", "days");

    /** Each level takes up to two of JSON, and the record around the value some more. */
    private static final int MAX_DEPTH = Limits.DEPTH / 2 - 4;

    /** Licet writes the open end of a span as the least 64-bit number. JavaScript rounds that, and the greatest, to this size. */
    private static final BigInteger OPEN_END_IN_JAVASCRIPT = new BigInteger("9223372036854776000");

    private final boolean limited;
    private final boolean readsOwl;
    private int terms;

    ValueReader() {
        this(true, true);
    }

    private ValueReader(boolean limited, boolean readsOwl) {
        this.readsOwl = readsOwl;
        this.limited = limited;
    }

    /** For a result, which may join the terms of an event and of all its application's policies. */
    static ValueReader withoutLimits() {
        return new ValueReader(false, true);
    }

    /** The same for values that are only put into words, which say no more of OWL than that it is there. */
    static ValueReader forWords() {
        return new ValueReader(false, false);
    }

    /** The number of terms read so far. */
    int terms() {
        return terms;
    }

    /** Counts terms that were read before, and are used again. */
    void count(String field, int more) {
        terms += more;
        if (terms > Limits.TERMS) {
            throw new Refusal(field, "the record has more than the limit of " + Limits.TERMS + " terms");
        }
    }

    Expression attribute(String field, Attribute attribute, JsonNode node) {
        Expression value =
                attribute == Attribute.STORAGE ? storage(field, node) : value(field, attribute.property(), node);
        if (limited) {
            measure(field, value, 1);
        }
        return value;
    }

    /** What a policy demands besides its attributes. */
    Expression also(String field, JsonNode node) {
        Expression value = value(field, "", node);
        measure(field, value, 1);
        return value;
    }

    /** A term, a list, an intersection, or a restriction on another property. */
    private Expression value(String field, String property, JsonNode node) {
        if (node.isTextual()) {

            return Spelling.term(property, Names.of(field, node.textValue()));
        }
        if (node.isArray()) {
            return Expression.anyOf(list(field, node, (at, member) -> value(at, property, member)));
        }
        if (!node.isObject()) {
            throw new Refusal(field, "expected a term, a list or {\"allOf\": [...]}, found " + Names.describe(node));
        }
        if (node.has("allOf")) {
            only(field, node, Set.of("allOf"));
            return Expression.allOf(
                    list(field + ".allOf", node.get("allOf"), (at, member) -> value(at, property, member)));
        }
        return restriction(field, node);
    }

    private Expression restriction(String field, JsonNode node) {

        if (node.has("owl")) {
            only(field, node, Set.of("owl"));
            if (!readsOwl) {
                return new Expression.Opaque(node.get("owl").asText());
            }
            try {
                return OwlExpressions.fromOwl(
                        OwlExpressions.parse(node.get("owl").asText()));
            } catch (Refusal e) {
                throw new Refusal(field + ".owl", e.reason());
            }
        }
        only(field, node, node.has("some") ? Set.of("property", "some") : Set.of("property", "min", "max"));
        String written = Names.optional(field + ".property", node.get("property"));
        if (written == null) {
            throw new Refusal(field, node.isEmpty() ? "is empty" : "has no \"property\"");
        }
        String property = Spelling.iri(written);
        if (property.indexOf(':') < 0 || property.startsWith("http://www.w3.org/2002/07/owl#")) {
            throw new Refusal(
                    field + ".property", Refusal.quote(written) + " is not the IRI of a vocabulary's property");
        }
        return node.has("some")
                ? new Some(property, value(field + ".some", property, node.get("some")))
                : interval(field, property, node, Long.MIN_VALUE);
    }

    private Expression storage(String field, JsonNode node) {
        if (node.isArray()) {
            return Storage.anyOf(list(field, node, this::storage));
        }
        if (node.has("value")) {
            only(field, node, Set.of("value"));
            return value(field + ".value", Attribute.STORAGE.property(), node.get("value"));
        }
        if (!node.isObject() || STORAGE_KEYS.stream().noneMatch(node::has)) {
            return Storage.at(location(field, node));
        }
        only(field, node, STORAGE_KEYS);
        return new Storage(
                        node.hasNonNull("location")
                                ? location(field + ".location", node.get("location"))
                                : new Expression.Term(Spl.ANY_LOCATION),
                        node.hasNonNull("duration")
                                ? value(field + ".duration", Spl.HAS_DURATION, node.get("duration"))
                                : null,
                        node.hasNonNull("days") ? days(field + ".days", node.get("days")) : null)
                .expression();
    }

    /** A writer who means "any storage" says so in either of two ways. */
    private Expression location(String field, JsonNode node) {
        Expression location = value(field, Spl.HAS_LOCATION, node);
        boolean any = location instanceof Expression.Term term
                && (term.name().equals(Spl.ANY_STORAGE) || term.name().equals("anystorage"));
        return any ? new Expression.Term(Spl.ANY_LOCATION) : location;
    }

    private static Interval days(String field, JsonNode node) {
        if (!node.isObject()) {
            return new Interval(Spl.DURATION_IN_DAYS, 1, integer(field, node));
        }
        only(field, node, Set.of("min", "max"));
        if (node.isEmpty()) {
            throw new Refusal(field, "is empty");
        }
        return interval(field, Spl.DURATION_IN_DAYS, node, 1);
    }

    private static Interval interval(String field, String property, JsonNode node, long least) {
        return new Interval(
                property,
                node.has("min") ? integer(field + ".min", node.get("min")) : least,
                node.has("max") ? integer(field + ".max", node.get("max")) : Long.MAX_VALUE);
    }

    private static long integer(String field, JsonNode node) {
        if (node.isNumber() && node.canConvertToExactIntegral() && node.canConvertToLong()) {
            return node.longValue();
        }
        if (node.isBigInteger() && node.bigIntegerValue().abs().equals(OPEN_END_IN_JAVASCRIPT)) {
            return node.bigIntegerValue().signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        if (node.isTextual() && node.textValue().strip().matches("-?\\d{1,18}")) {
            return Long.parseLong(node.textValue().strip());
        }
        throw new Refusal(field, "expected a whole number, found " + (node.isNumber() ? node : Names.describe(node)));
    }

    private List<Expression> list(String field, JsonNode node, BiFunction<String, JsonNode, Expression> member) {
        if (node.isArray() && node.isEmpty()) {
            throw new Refusal(field, "the list is empty");
        }
        return limited
                ? members(field, node, member)
                : node.valueStream().map(each -> member.apply(field, each)).toList();
    }

    /** Reads each member of a list. */
    static <T> List<T> members(String field, JsonNode node, BiFunction<String, JsonNode, T> member) {
        if (!node.isArray()) {
            throw new Refusal(field, "expected a list, found " + Names.describe(node));
        }
        requireListSize(field, node.size());
        List<T> members = new ArrayList<>(node.size());
        for (int i = 0; i < node.size(); i++) {
            members.add(member.apply(field + "[" + i + "]", node.get(i)));
        }
        return members;
    }

    private static void requireListSize(String field, int size) {
        if (size > Limits.LIST_SIZE) {
            throw new Refusal(field, "has more than the limit of " + Limits.LIST_SIZE + " members");
        }
    }

    private static void only(String field, JsonNode node, Set<String> allowed) {
        node.fieldNames().forEachRemaining(key -> {
            if (!allowed.contains(key)) {
                throw new Refusal(
                        field,
                        ALL_KEYS.contains(key)
                                ? "the key \"" + key + "\" does not belong here"
                                : "unknown key " + Refusal.quote(key) + NearMiss.hint(key, ALL_KEYS));
            }
        });
    }

    /** The limits bind the canonical form, which is what gets stored: so what was accepted once can be read again. */
    private void measure(String field, Expression value, int depth) {
        if (depth > MAX_DEPTH) {
            throw new Refusal(field, "is nested more than " + MAX_DEPTH + " levels deep");
        }
        if (value instanceof Expression.AllOf || value instanceof Expression.AnyOf) {
            List<Expression> parts = value instanceof Expression.AllOf ? value.conjuncts() : value.alternatives();
            requireListSize(field, parts.size());
            parts.forEach(part -> measure(field, part, depth + 1));
            return;
        }
        if (value instanceof Some some) {
            Names.of(field, some.property());
            measure(field, some.filler(), depth + 1);
        } else if (value instanceof Interval interval) {
            Names.of(field, interval.property());
        } else if (value instanceof Expression.Term term && term.name().length() > Limits.NAME_LENGTH) {
            Names.of(field, term.name());
        }
        count(field, 1);
    }
}
