package licet.transparency.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import licet.policy.model.Event;
import licet.policy.verdict.Reason;
import org.jspecify.annotations.Nullable;

/** Something that a document must be. The store answers it for all documents, and {@link #test} for one in hand. */
public sealed interface Condition {
    Condition VIOLATION = is(Field.COMPLIANT, "false");

    Condition SHARING = is(Field.TYPE, Event.Type.SHARING.key());

    /** The first verdict was a violation, and the current one is not. */
    Condition TURNED_COMPLIANT = all(
            is(Field.COMPLIANT, "true"),
            anyOf(
                    Field.FIRST_REASON,
                    Stream.of(Reason.values())
                            .filter(reason -> !reason.compliant())
                            .map(Reason::key)
                            .toList()));

    boolean test(StoredDocument document);

    static Condition is(Field field, String value) {
        return new AnyOf(field, Set.of(value));
    }

    static Condition anyOf(Field field, Collection<String> values) {
        return new AnyOf(field, new TreeSet<>(values));
    }

    /** The result has one of some causes. */
    static Condition causedBy(Collection<String> causes) {
        return new Either(
                List.of(anyOf(Field.CAUSE, causes), all(not(new Stated(Field.CAUSE)), anyOf(Field.REASON, causes))));
    }

    /** From inclusive, to exclusive; either may be open. */
    static Condition during(@Nullable Long from, @Nullable Long to) {
        return new Between(Field.TIME, from, to);
    }

    static Condition all(Condition... parts) {
        return new AllOf(List.of(parts));
    }

    static Condition not(Condition negated) {
        return new Not(negated);
    }

    /** The field has one of some values. */
    record AnyOf(Field field, Set<String> values) implements Condition {
        @Override
        public boolean test(StoredDocument document) {
            return field.valuesIn(document).anyMatch(value -> values.contains(value.asText()));
        }
    }

    /** The field has a value that differs from this one at most in the case of its Latin letters. */
    record Resembling(Field field, String value) implements Condition {
        @Override
        public boolean test(StoredDocument document) {
            return field.valuesIn(document).anyMatch(found -> Ascii.equalsIgnoreCase(found.asText(), value));
        }
    }

    /** The field has a value that sorts before this one. */
    record Before(Field field, String bound) implements Condition {
        @Override
        public boolean test(StoredDocument document) {
            return field.valuesIn(document).anyMatch(found -> found.asText().compareTo(bound) < 0);
        }
    }

    /** The field has a value. */
    record Stated(Field field) implements Condition {
        @Override
        public boolean test(StoredDocument document) {
            return field.valuesIn(document).findAny().isPresent();
        }
    }

    /** The field has a time from one up to, but not including, another. */
    record Between(
            Field field, @Nullable Long from, @Nullable Long to) implements Condition {
        @Override
        public boolean test(StoredDocument document) {
            return field.valuesIn(document)
                    .mapToLong(JsonNode::asLong)
                    .anyMatch(time -> (from == null || time >= from) && (to == null || time < to));
        }
    }

    /** Every part holds. */
    record AllOf(List<Condition> parts) implements Condition {
        @Override
        public boolean test(StoredDocument document) {
            return parts.stream().allMatch(part -> part.test(document));
        }
    }

    /** At least one part holds. */
    record Either(List<Condition> parts) implements Condition {
        @Override
        public boolean test(StoredDocument document) {
            return parts.stream().anyMatch(part -> part.test(document));
        }
    }

    /** The other condition does not hold. */
    record Not(Condition negated) implements Condition {
        @Override
        public boolean test(StoredDocument document) {
            return !negated.test(document);
        }
    }
}
