package licet.transparency.query;

import co.elastic.clients.elasticsearch._types.aggregations.Aggregate;
import co.elastic.clients.elasticsearch._types.aggregations.Aggregation;
import co.elastic.clients.elasticsearch._types.aggregations.CalendarInterval;
import co.elastic.clients.elasticsearch._types.aggregations.FieldDateMath;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import licet.policy.model.Refusal;
import licet.runtime.http.Call;
import licet.transparency.index.Indices;
import licet.transparency.index.Queries;
import org.jspecify.annotations.Nullable;

/**
 * Results over time, by the calendar of a time zone.
 *
 * @param span null if there is no time to show
 */
record Series(Interval interval, ZoneId zone, @Nullable Span span) implements StatisticsSection {
    private static final int MAX_BUCKETS = 5_000;
    private static final String NAME = "series";
    private static final List<String> INTERVALS =
            Arrays.stream(Interval.values()).map(Interval::key).toList();

    /** The length of a bucket. */
    enum Interval {
        MINUTE(CalendarInterval.Minute, ChronoUnit.MINUTES),
        HOUR(CalendarInterval.Hour, ChronoUnit.HOURS),
        DAY(CalendarInterval.Day, ChronoUnit.DAYS),
        WEEK(CalendarInterval.Week, ChronoUnit.WEEKS),
        MONTH(CalendarInterval.Month, ChronoUnit.MONTHS),
        YEAR(CalendarInterval.Year, ChronoUnit.YEARS);

        private final CalendarInterval calendar;
        private final ChronoUnit unit;

        Interval(CalendarInterval calendar, ChronoUnit unit) {
            this.calendar = calendar;
            this.unit = unit;
        }

        String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** In epoch milliseconds, both inclusive. */
    record Span(long first, long last) {}

    /** The series that a request asks for. An end that the request leaves open is that of its results. */
    static Optional<StatisticsSection> of(Call call, Filter filter, Indices indices) {
        return Choices.one(call, "interval", INTERVALS).map(key -> {
            Interval interval = Interval.valueOf(key.toUpperCase(Locale.ROOT));
            Span span = span(call, filter, indices);
            if (span != null
                    && (span.last - span.first) / interval.unit.getDuration().toMillis() >= MAX_BUCKETS) {
                throw new Refusal(
                        "interval",
                        "%s to %s is more than %d %ss; choose a longer interval, or narrow \"from\" and \"to\""
                                .formatted(
                                        Instant.ofEpochMilli(span.first),
                                        Instant.ofEpochMilli(span.last),
                                        MAX_BUCKETS,
                                        key));
            }
            return new Series(interval, call.zone().orElse(ZoneOffset.UTC), span);
        });
    }

    private static @Nullable Span span(Call call, Filter filter, Indices indices) {
        Long first = call.time("from").orElse(null);
        Long last = call.time("to").map(to -> to - 1).orElse(null);
        if (first == null || last == null) {
            Aggregate times = indices.search(
                            Indices.Family.RESULTS,
                            search -> search.size(0)
                                    .query(filter.results())
                                    .routing(filter.routing())
                                    .aggregations(
                                            "times",
                                            aggregation -> aggregation.stats(stats -> stats.field(Queries.TIME))))
                    .aggregations()
                    .get("times");
            if (times == null || times.stats().count() == 0) {
                return null;
            }
            first = Objects.requireNonNullElse(first, Math.round(times.stats().min()));
            last = Objects.requireNonNullElse(last, Math.round(times.stats().max()));
        }
        return first > last ? null : new Span(first, last);
    }

    @Override
    public Map<String, Aggregation> aggregations() {
        if (span == null) {
            return Map.of();
        }
        FieldDateMath first = FieldDateMath.of(time -> time.value(span.first));
        FieldDateMath last = FieldDateMath.of(time -> time.value(span.last));
        return Map.of(
                NAME,
                Aggregation.of(aggregation -> aggregation
                        .dateHistogram(histogram -> histogram
                                .field(Queries.TIME)
                                .calendarInterval(interval.calendar)
                                .timeZone(zone.getId())
                                .minDocCount(0)
                                .extendedBounds(bounds -> bounds.min(first).max(last)))
                        .aggregations(StatisticsSection.passed())));
    }

    @Override
    public void addTo(ObjectNode statistics, Map<String, Aggregate> found) {
        ArrayNode series = statistics.putArray(NAME);
        Aggregate histogram = found.get(NAME);
        if (histogram != null) {
            histogram
                    .dateHistogram()
                    .buckets()
                    .array()
                    .forEach(bucket ->
                            StatisticsSection.count(bucket, series.addObject().put("start", bucket.key())));
        }
    }
}
