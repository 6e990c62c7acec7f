package licet.transparency.store;

import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A figure about many documents, of type {@code T}. */
@SuppressWarnings("UnusedTypeParameter") // It types the answer in Counts.
public sealed interface Aggregate<T> {
    Matching VIOLATIONS = new Matching(Condition.VIOLATION);
    Distinct PEOPLE = new Distinct(Field.SUBJECT, 10_000);
    Minimum FIRST = new Minimum(Field.TIME);
    Maximum LAST = new Maximum(Field.TIME);

    /** One that divides documents into groups. */
    sealed interface Grouping {
        /** What to work out for each group. */
        List<Aggregate<?>> within();
    }

    /** Those that meet a condition. */
    record Matching(Condition condition, @Override List<Aggregate<?>> within) implements Aggregate<Counts>, Grouping {
        public Matching(Condition condition, Aggregate<?>... within) {
            this(condition, List.of(within));
        }
    }

    /** The number of a field's different values. It is exact up to about a limit, and beyond that to within one in a hundred. */
    record Distinct(Field field, int exactUpTo) implements Aggregate<Long> {
        public Distinct(Field field) {
            this(field, 40_000);
        }
    }

    /** It is 0 if there are no documents. */
    record Minimum(Field field) implements Aggregate<Long> {}

    /** It is 0 if there are no documents. */
    record Maximum(Field field) implements Aggregate<Long> {}

    /** A field's most frequent values. The store looks at up to so many {@code candidates} to find them. */
    record MostFrequent(
            Field field,
            int limit,
            int candidates,
            @Override List<Aggregate<?>> within) implements Aggregate<Ranking>, Grouping {
        public MostFrequent(Field field, int limit, Aggregate<?>... within) {
            this(field, limit, 2 * limit + 1_000, List.of(within));
        }
    }

    /**
     * Values with their documents, the most frequent first.
     *
     * @param others how often the remaining values occur
     * @param exact false if there were too many candidates, so that a count may be too low
     */
    record Ranking(Map<String, Counts> rows, long others, boolean exact) {
        public long totalOf(String value) {
            Counts row = rows.get(value);
            return row == null ? 0 : row.total();
        }
    }

    /** A field's next values, in the order of their UTF-8. It cannot lie within another aggregate. */
    record InOrder(
            Field field,
            int limit,
            @Nullable String after,
            @Override List<Aggregate<?>> within) implements Aggregate<Map<String, Counts>>, Grouping {}

    /** By its start, each calendar unit from one time to another, both inclusive. It is empty if the family has never had a document. */
    record Histogram(
            ChronoUnit unit,
            ZoneId zone,
            long first,
            long last,
            @Override List<Aggregate<?>> within) implements Aggregate<Map<Long, Counts>>, Grouping {}
}
