package licet.policy.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Memo;
import licet.policy.model.Storage;
import licet.policy.model.Terms;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;

/** Writes the values of attributes as {@link ValueReader} reads them. */
@SuppressWarnings("ImmutableEnumChecker") // The memos change no result.
enum ValueWriter {
    /** With full IRIs, as SPECIAL's consumers expect. */
    FULL,
    /** With prefixed names, for explanations. */
    SHORT;

    private static final List<String> KEYS = Attribute.ALL.stream()
            .map(attribute -> '"' + attribute.key() + "\":")
            .toList();

    private final Memo<Expression, byte[]> values = memo();
    private final Memo<Expression, byte[]> storages = memo();

    /** Writes the fields of an object that is open. With {@code dataAsList}, the data is a list however short. */
    void terms(JsonBytes out, Terms terms, boolean dataAsList) {
        for (int i = 0; i < KEYS.size(); i++) {
            Attribute attribute = Attribute.ALL.get(i);
            Expression value = terms.get(attribute);
            if (value == null) {
                continue;
            }
            out.next().raw(KEYS.get(i));
            if (attribute != Attribute.STORAGE
                    && (value instanceof Expression.AnyOf || (dataAsList && attribute == Attribute.DATA))) {
                out.raw('[');
                for (Expression member : value.alternatives()) {
                    out.next().raw(encoded(member));
                }
                out.raw(']');
            } else {
                out.raw(encoded(attribute, value));
            }
        }
        Expression also = terms.also();
        if (also != null) {
            out.next().raw("\"also\":").raw(encoded(also));
        }
    }

    /** One value of an attribute. The array must not be changed. */
    byte[] encoded(Attribute attribute, Expression value) {
        return attribute == Attribute.STORAGE
                ? storages.get(value, place -> Json.write(json -> storage(json, place)))
                : encoded(value);
    }

    private byte[] encoded(Expression value) {
        return values.get(value, key -> Json.write(out -> value(out, key)));
    }

    private static Memo<Expression, byte[]> memo() {
        return new Memo<>(4 << 20, (value, json) -> value.weight() + json.length);
    }

    private void value(JsonGenerator out, Expression value) throws IOException {
        if (value instanceof Expression.Term term) {
            out.writeString(name(term.name()));
            return;
        }
        if (value instanceof Expression.AnyOf any) {
            list(out, any.parts());
            return;
        }
        out.writeStartObject();
        if (value instanceof Expression.AllOf all) {
            out.writeFieldName("allOf");
            list(out, all.parts());
        } else if (value instanceof Expression.Some some) {
            out.writeStringField("property", name(some.property()));
            out.writeFieldName("some");
            value(out, some.filler());
        } else if (value instanceof Expression.Interval interval) {
            out.writeStringField("property", name(interval.property()));
            ends(out, interval, interval.min() != Long.MIN_VALUE);
        } else {
            out.writeStringField("owl", ((Expression.Opaque) value).owl());
        }
        out.writeEndObject();
    }

    private void list(JsonGenerator out, List<Expression> members) throws IOException {
        out.writeStartArray();
        for (Expression member : members) {
            value(out, member);
        }
        out.writeEndArray();
    }

    private void storage(JsonGenerator out, Expression value) throws IOException {
        if (value instanceof Expression.AnyOf any && Storage.anyOf(any.parts()).equals(value)) {
            out.writeStartArray();
            for (Expression part : any.parts()) {
                storage(out, part);
            }
            out.writeEndArray();
            return;
        }
        Storage storage = Storage.of(value);
        if (storage != null && storage.duration() == null && storage.days() == null) {
            value(out, storage.location());
            return;
        }
        out.writeStartObject();
        if (storage == null) {
            out.writeFieldName("value");
            value(out, value);
        } else {
            details(out, storage);
        }
        out.writeEndObject();
    }

    private void details(JsonGenerator out, Storage storage) throws IOException {
        out.writeFieldName("location");
        value(out, storage.location());
        if (storage.duration() != null) {
            out.writeFieldName("duration");
            value(out, storage.duration());
        }
        Expression.Interval days = storage.days();
        if (days != null && days.min() == 1 && days.max() != Long.MAX_VALUE) {
            out.writeNumberField("days", days.max());
        } else if (days != null) {
            out.writeObjectFieldStart("days");
            ends(out, days, true);
            out.writeEndObject();
        }
    }

    private static void ends(JsonGenerator out, Expression.Interval interval, boolean withMin) throws IOException {
        if (withMin) {
            out.writeNumberField("min", interval.min());
        }
        if (interval.max() != Long.MAX_VALUE) {
            out.writeNumberField("max", interval.max());
        }
    }

    private String name(String iri) {
        return this == SHORT ? Spelling.shorten(Vocabulary.asWritten(iri)) : iri;
    }
}
