package licet.transparency.query;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import licet.policy.json.PlainWords;
import licet.policy.json.PolicyJson;
import licet.policy.model.Event;
import licet.policy.model.Refusal;
import licet.policy.verdict.Reason;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.http.Call;
import licet.transparency.store.Aggregate;
import licet.transparency.store.Aggregate.Histogram;
import licet.transparency.store.Aggregate.Matching;
import licet.transparency.store.Aggregate.MostFrequent;
import licet.transparency.store.Aggregate.Ranking;
import licet.transparency.store.Condition;
import licet.transparency.store.CountRequest;
import licet.transparency.store.Counts;
import licet.transparency.store.Field;
import licet.transparency.store.People;
import licet.transparency.store.ResultStore;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The statistics that one request asks for. All counts of results come from one search, so they agree. */
final class StatisticsQuery {
    private static final List<String> DIMENSIONS =
            List.of("process", "purpose", "data", "processing", "recipient", "storage", "reason");
    private static final List<String> INTERVALS = List.of("minute", "hour", "day", "week", "month", "year");
    private static final int MAX_ROWS = 100;
    private static final int MAX_BUCKETS = 5_000;

    /** A breakdown is exact as long as a field has no more values than this. */
    private static final int MAX_VALUES = 100_000;

    private static final MostFrequent REASONS = new MostFrequent(Field.REASON, MAX_ROWS);
    private static final MostFrequent CAUSES = new MostFrequent(Field.CAUSE, MAX_ROWS);
    private static final Matching CAUSED = new Matching(new Condition.Stated(Field.CAUSE), REASONS, CAUSES);
    private static final MostFrequent TYPES = new MostFrequent(Field.TYPE, MAX_ROWS);
    private static final MostFrequent EFFECTS = new MostFrequent(Field.EFFECT, MAX_ROWS);
    private static final Matching TURNED = new Matching(Condition.TURNED_COMPLIANT);
    private static final Matching PASSED = new Matching(Condition.is(Field.COMPLIANT, "true"));

    private final ResultStore store;
    private final People counter;
    private final Vocabulary vocabulary;
    private final Filter filter;
    private final boolean people;
    private final @Nullable String interval;
    private final @Nullable Histogram series;
    private final Map<String, MostFrequent> breakdowns = new LinkedHashMap<>();

    /** Looks in the store for an end of the series that the request leaves open. */
    StatisticsQuery(Call call, Filter filter, People counter, Vocabulary vocabulary) {
        this.counter = counter;
        store = counter.results();
        this.vocabulary = vocabulary;
        this.filter = filter;
        people = call.flag("people");
        // Counting the compliant events of each row doubles the cost, and among violations there are none.
        List<Aggregate<?>> within = call.queries("compliant").equals(List.of("false")) ? List.of() : List.of(PASSED);
        for (String by : Choices.many(call, "by", DIMENSIONS)) {
            Field field = by.equals("process") ? Field.APPLICATION : Field.valueOf(by.toUpperCase(Locale.ROOT));
            breakdowns.put(by, new MostFrequent(field, MAX_ROWS, MAX_VALUES, within));
        }
        interval = Choices.one(call, "interval", INTERVALS).orElse(null);
        series = interval == null ? null : series(call, interval);
    }

    /** Null if there is no time to show. */
    private @Nullable Histogram series(Call call, String interval) {
        Long first = call.time("from").orElse(null);
        Long last = call.time("to").map(to -> to - 1).orElse(null);
        if (first == null || last == null) {
            Counts times = store.count(filter.results(), Aggregate.FIRST, Aggregate.LAST);
            if (times.total() == 0) {
                return null;
            }
            first = Objects.requireNonNullElse(first, times.get(Aggregate.FIRST));
            last = Objects.requireNonNullElse(last, times.get(Aggregate.LAST));
        }
        ChronoUnit unit = ChronoUnit.valueOf(interval.toUpperCase(Locale.ROOT) + "S");
        if ((last - first) / unit.getDuration().toMillis() >= MAX_BUCKETS) {
            throw new Refusal(
                    "interval",
                    "%s to %s is more than %d %ss; choose a longer interval, or narrow \"from\" and \"to\""
                            .formatted(Instant.ofEpochMilli(first), Instant.ofEpochMilli(last), MAX_BUCKETS, interval));
        }
        return first > last
                ? null
                : new Histogram(unit, call.zone().orElse(ZoneOffset.UTC), first, last, List.of(PASSED));
    }

    Statistics count() {
        List<Aggregate<?>> wanted = new ArrayList<>(List.of(REASONS, CAUSED, TYPES, TURNED));
        breakdowns.values().forEach(values -> wanted.addAll(List.of(values, unstated(values))));
        Optional.ofNullable(series).ifPresent(wanted::add);
        List<Counts> answers = store.count(List.of(
                new CountRequest(filter.results(), wanted, 0), filter.versions().counting(EFFECTS)));
        Counts results = answers.get(0);
        Ranking effects = answers.get(1).get(EFFECTS);

        Map<String, Long> reasons = new LinkedHashMap<>();
        Map<String, Long> causes = new LinkedHashMap<>();
        Counts caused = results.get(CAUSED);
        long events = 0;
        long passed = 0;
        for (Reason reason : Reason.values()) {
            long count = results.get(REASONS).totalOf(reason.key());
            reasons.put(reason.key(), count);
            causes.put(
                    reason.key(),
                    count
                            - caused.get(REASONS).totalOf(reason.key())
                            + caused.get(CAUSES).totalOf(reason.key()));
            events += count;
            passed += reason.compliant() ? count : 0;
        }
        Long subjects = null;
        Long affected = null;
        if (people) {
            subjects = counter.countIn(filter.results(), events);
            affected = Math.min(subjects, counter.countIn(filter.results().and(Condition.VIOLATION), events - passed));
        }
        return new Statistics(
                events,
                passed,
                events - passed,
                percent(passed, events),
                percent(events - passed, events),
                results.get(REASONS).totalOf(Reason.OTHER_BASIS.key()),
                reasons,
                causes,
                results.get(TURNED).total(),
                results.get(TYPES).totalOf(Event.Type.PROCESSING.key()),
                results.get(TYPES).totalOf(Event.Type.SHARING.key()),
                effects.totalOf("grant"),
                effects.totalOf("withdrawal"),
                ImmutableMap.copyOf(Maps.transformEntries(breakdowns, (by, values) -> rows(by, results.get(values)))),
                Maps.transformValues(
                        breakdowns,
                        values -> new Statistics.Remainder(
                                results.get(values).others(),
                                results.get(unstated(values)).total())),
                subjects,
                affected,
                interval == null ? null : buckets(series == null ? Map.of() : results.get(series)));
    }

    private static Matching unstated(MostFrequent values) {
        return new Matching(Condition.not(new Condition.Stated(values.field())));
    }

    /** An event counts under each term that it states. */
    private List<Statistics.Row> rows(String by, Ranking values) {
        if (!values.exact()) {
            throw new Refusal(
                    "by",
                    by + " has more than " + MAX_VALUES + " values, too many to count exactly; narrow the filters");
        }
        boolean term = PolicyJson.isAttribute(by);
        PlainWords words = new PlainWords(vocabulary);
        List<Statistics.Row> rows = new ArrayList<>();
        values.rows()
                .forEach((value, counts) -> rows.add(new Statistics.Row(
                        term ? vocabulary.shortName(Spelling.iri(value)) : value,
                        term
                                ? words.label(value)
                                : by.equals("reason") ? StringUtils.capitalize(value.replace('-', ' ')) : value,
                        counts.total(),
                        passed(counts),
                        counts.total() - passed(counts))));
        return rows;
    }

    private static List<Statistics.Bucket> buckets(Map<Long, Counts> histogram) {
        List<Statistics.Bucket> buckets = new ArrayList<>();
        histogram.forEach((start, counts) -> buckets.add(
                new Statistics.Bucket(start, counts.total(), passed(counts), counts.total() - passed(counts))));
        return buckets;
    }

    private static long passed(Counts counts) {
        return counts.aggregates().isEmpty() ? 0 : counts.get(PASSED).total();
    }

    private static @Nullable Double percent(long part, long whole) {
        return whole == 0 ? null : 100.0 * part / whole;
    }
}
