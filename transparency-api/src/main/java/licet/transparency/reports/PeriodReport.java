package licet.transparency.reports;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import licet.policy.json.Json;
import licet.policy.json.PlainWords;
import licet.policy.model.Attribute;
import licet.policy.model.Event;
import licet.policy.model.Refusal;
import licet.policy.model.Spl;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;
import licet.transparency.index.Counting;
import licet.transparency.index.Documents;
import licet.transparency.index.Indices;
import licet.transparency.index.Indices.Family;
import licet.transparency.index.Queries;
import licet.transparency.query.TimeSpan;
import org.jspecify.annotations.Nullable;

/**
 * Counts what happened in a period. A count that is about one to four people is null.
 *
 * <p>To count the people behind every figure would read every result several times. So each figure is first probed: if
 * its first few hundred documents have five people, that is enough. For one request.
 */
final class PeriodReport {
    static final int FEWEST_PEOPLE = 5;

    private static final int PROBE = 200;
    private static final int MAX_ROWS = 20;
    private static final int MAX_BUCKETS = 200;

    /** A figure in the report, and the documents that it counts. */
    private record Figure(ObjectNode in, String field, Family family, Query documents) {
        Counting people() {
            ObjectNode people = Counting.of("cardinality", "userID");
            people.withObjectProperty("cardinality")
                    .put("execution_hint", "direct")
                    .put("precision_threshold", 100);
            return new Counting(family, documents).with("people", people);
        }
    }

    private final Indices indices;
    private final Vocabulary vocabulary;
    private final TimeSpan period;
    private final ZoneId zone;
    private final Query during;
    private final List<Figure> figures = new ArrayList<>();

    PeriodReport(Indices indices, Vocabulary vocabulary, TimeSpan period, ZoneId zone) {
        this.indices = indices;
        this.vocabulary = vocabulary;
        this.period = period;
        this.zone = zone;
        during = period.query();
    }

    ObjectNode count(long casesClosed, long erasures) {
        String interval = interval();
        Query violations = and(during, Queries.VIOLATIONS);
        Query transfers = and(during, Queries.is("type", Event.Type.SHARING.key()));
        Query turned = and(during, Queries.TURNED_COMPLIANT);
        Query withdrawals = and(during, Queries.is("effect", "withdrawal"));
        Iterator<JsonNode> replies = Counting.askAll(
                        indices,
                        List.of(
                                Counting.results(violations).with("people", Counting.distinct("userID")),
                                casesBefore(period.to()),
                                casesBefore(period.from()),
                                Counting.results(during).with("trend", trend(interval)),
                                Counting.results(violations).with("trend", trend(interval)),
                                Counting.results(transfers)
                                        .with("terms", Counting.terms(Documents.SEARCH + ".recipient", MAX_ROWS)),
                                Counting.results(transfers)
                                        .with("terms", Counting.terms(Documents.SEARCH + ".storage", MAX_ROWS)),
                                Counting.results(turned),
                                new Counting(Family.VERSIONS, withdrawals)))
                .iterator();

        ObjectNode report =
                Json.object().put("from", period.from()).put("to", period.to()).put("timeZone", zone.getId());
        report.put("subjectsAffected", unlessFew(Counting.value(replies.next(), "people")));
        long casesByTheEnd = Counting.value(replies.next(), "cases");
        long opened = casesByTheEnd - Counting.value(replies.next(), "cases");
        report.putObject("cases").put("opened", Math.max(0, opened)).put("closed", casesClosed);
        addTrend(report.put("interval", interval), replies.next(), replies.next());
        JsonNode recipients = replies.next();
        ObjectNode shared = report.putObject("transfers");
        add(shared, "events", Counting.total(recipients), Family.RESULTS, transfers);
        addTerms(shared.putArray("byRecipient"), recipients, Attribute.RECIPIENT, transfers);
        addTerms(shared.putArray("byPlace"), replies.next(), Attribute.STORAGE, transfers);
        add(report, "turnedCompliant", Counting.total(replies.next()), Family.RESULTS, turned);
        add(report, "withdrawals", Counting.total(replies.next()), Family.VERSIONS, withdrawals);
        report.put("erasures", unlessFew(erasures));
        suppress();
        return report;
    }

    private String interval() {
        long days = Duration.ofMillis(period.to() - period.from()).toDays();
        if (days > 365L * MAX_BUCKETS) {
            throw new Refusal("from", "a report can cover at most " + MAX_BUCKETS + " years");
        }
        return days <= 45 ? "day" : days <= 200 ? "week" : days <= 5 * 366 ? "month" : "year";
    }

    /** A case opens with its first violation. */
    private static Counting casesBefore(long time) {
        return Counting.results(Queries.VIOLATIONS, Queries.during(null, time))
                .with("cases", Counting.distinct(Documents.CASE));
    }

    private ObjectNode trend(String interval) {
        ObjectNode trend = Counting.of("date_histogram", Queries.TIME);
        trend.withObjectProperty("date_histogram")
                .put("calendar_interval", interval)
                .put("time_zone", zone.getId())
                .put("min_doc_count", 0)
                .putObject("extended_bounds")
                .put("min", period.from())
                .put("max", period.to() - 1);
        return trend;
    }

    private void addTrend(ObjectNode report, JsonNode events, JsonNode violations) {
        add(report, "events", Counting.total(events), Family.RESULTS, during);
        add(report, "violations", Counting.total(violations), Family.RESULTS, and(during, Queries.VIOLATIONS));
        ArrayNode trend = report.putArray("trend");
        JsonNode buckets = Counting.buckets(events, "trend");
        for (int i = 0; i < buckets.size(); i++) {
            long start = Math.max(period.from(), buckets.get(i).path("key").asLong());
            Query within = Queries.during(start, buckets.path(i + 1).path("key").asLong(period.to()));
            ObjectNode bucket = trend.addObject().put("start", start);
            add(bucket, "events", buckets.get(i).path("doc_count").asLong(), Family.RESULTS, within);
            add(
                    bucket,
                    "violations",
                    Counting.buckets(violations, "trend")
                            .path(i)
                            .path("doc_count")
                            .asLong(),
                    Family.RESULTS,
                    and(within, Queries.VIOLATIONS));
        }
    }

    /** A term that no vocabulary has is an application's free text, and could name somebody. Such terms share one row. */
    private void addTerms(ArrayNode rows, JsonNode reply, Attribute attribute, Query transfers) {
        String field = Documents.SEARCH + "." + attribute.key();
        PlainWords words = new PlainWords(vocabulary);
        List<String> unknown = new ArrayList<>();
        long events = 0;
        for (JsonNode term : Counting.buckets(reply, "terms")) {
            String key = term.path("key").asText();
            if (!vocabulary.hierarchy().classes().contains(Spelling.iri(key))) {
                unknown.add(key);
                events += term.path("doc_count").asLong();
            } else if (!vocabulary.hierarchy().descendants(Spl.ANY_DURATION).contains(Spelling.iri(key))) {
                add(
                        rows.addObject().put("label", words.label(key)),
                        "events",
                        term.path("doc_count").asLong(),
                        Family.RESULTS,
                        and(transfers, Queries.is(field, key)));
            }
        }
        if (!unknown.isEmpty()) {
            add(
                    rows.addObject().put("label", "Not in the vocabulary"),
                    "events",
                    events,
                    Family.RESULTS,
                    and(transfers, Queries.anyOf(field, unknown)));
        }
    }

    private void add(ObjectNode in, String field, long count, Family family, Query documents) {
        in.put(field, count);
        if (count > 0) {
            figures.add(new Figure(in, field, family, documents));
        }
    }

    private void suppress() {
        List<Figure> doubtful = withFew(figures, figure -> figure.people().stoppingAfter(PROBE));
        withFew(doubtful, Figure::people).forEach(figure -> figure.in.putNull(figure.field));
    }

    private List<Figure> withFew(List<Figure> some, Function<Figure, Counting> people) {
        List<JsonNode> replies =
                Counting.askAll(indices, some.stream().map(people).toList());
        return IntStream.range(0, some.size())
                .filter(i -> Counting.value(replies.get(i), "people") < FEWEST_PEOPLE)
                .mapToObj(some::get)
                .toList();
    }

    private static @Nullable Long unlessFew(long people) {
        return people > 0 && people < FEWEST_PEOPLE ? null : people;
    }

    private static Query and(Query a, Query b) {
        return Queries.all(List.of(a, b));
    }
}
