package licet.transparency.reports;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.json.PlainWords;
import licet.policy.model.Refusal;
import licet.policy.model.Spl;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;
import licet.transparency.query.TimeSpan;
import licet.transparency.reports.Report.Figure;
import licet.transparency.requests.RequestDesk;
import licet.transparency.store.Aggregate;
import licet.transparency.store.Condition;
import licet.transparency.store.CountRequest;
import licet.transparency.store.Counts;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.People;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Selection;
import org.jspecify.annotations.Nullable;

/** Counts one {@link Report}. */
final class PeriodReport {
    private static final int MAX_ROWS = 20;
    private static final int MAX_BUCKETS = 200;
    private static final Aggregate.MostFrequent ALL_PLACES = new Aggregate.MostFrequent(Field.STORAGE, 10_000);
    private static final Aggregate.Distinct CASES = new Aggregate.Distinct(Field.CASE);
    private static final Aggregate.MostFrequent RECIPIENTS = new Aggregate.MostFrequent(Field.RECIPIENT, MAX_ROWS);
    private static final Aggregate.MostFrequent PLACES = new Aggregate.MostFrequent(Field.STORAGE, MAX_ROWS);

    private final ResultStore store;
    private final People people;
    private final Vocabulary vocabulary;
    private final TimeSpan period;
    private final ZoneId zone;
    private final Withholding withholding;

    PeriodReport(People people, Vocabulary vocabulary, TimeSpan period, ZoneId zone) {
        this.people = people;
        store = people.results();
        this.vocabulary = vocabulary;
        this.period = period;
        this.zone = zone;
        withholding = new Withholding(people);
    }

    Report count(long casesClosed, long erasures, RequestDesk.Figures asked, String controller) {
        String interval = interval();
        var trend = new Aggregate.Histogram(
                ChronoUnit.valueOf(interval.toUpperCase(Locale.ROOT) + "S"),
                zone,
                period.from(),
                period.to() - 1,
                List.of());
        Selection results = Family.RESULTS.where(period.condition());
        CountRequest events = results.counting(trend);
        CountRequest violations = results.and(Condition.VIOLATION).counting(trend);
        CountRequest transfers = results.and(Condition.SHARING).counting(RECIPIENTS, PLACES);
        CountRequest abroad = results.and(abroad(
                        store.count(results, ALL_PLACES).get(ALL_PLACES).rows().keySet()))
                .counting();
        CountRequest turned = results.and(Condition.TURNED_COMPLIANT).counting();
        CountRequest withdrawals = Family.VERSIONS
                .where(period.condition(), Condition.is(Field.EFFECT, "withdrawal"))
                .counting();
        CountRequest casesAtStart = casesBefore(period.from());
        CountRequest casesAtEnd = casesBefore(period.to());
        List<CountRequest> requests =
                List.of(events, violations, transfers, abroad, turned, withdrawals, casesAtStart, casesAtEnd);
        List<Counts> answers = store.count(requests);
        Function<CountRequest, Counts> answer = request -> answers.get(requests.indexOf(request));
        Function<CountRequest, Figure> total =
                request -> figure(request.selection(), answer.apply(request).total());

        Report report = new Report(
                period.from(),
                period.to(),
                zone.getId(),
                unlessFew(people.countIn(
                        violations.selection(), answer.apply(violations).total())),
                new Report.CaseCounts(
                        Math.max(
                                0,
                                answer.apply(casesAtEnd).get(CASES)
                                        - answer.apply(casesAtStart).get(CASES)),
                        casesClosed),
                interval,
                total.apply(events),
                total.apply(violations),
                buckets(
                        new TreeMap<>(answer.apply(events).get(trend)),
                        answer.apply(violations).get(trend)),
                new Report.Transfers(
                        total.apply(transfers),
                        rows(transfers.selection(), answer.apply(transfers), RECIPIENTS),
                        rows(transfers.selection(), answer.apply(transfers), PLACES),
                        new Report.ThirdCountries(total.apply(abroad))),
                total.apply(turned),
                total.apply(withdrawals),
                unlessFew(erasures),
                asked,
                controller);
        Report.Transfers shared = report.transfers();
        withholding.sum(report.events(), report.trend().stream().map(Report.Bucket::events));
        withholding.sum(report.violations(), report.trend().stream().map(Report.Bucket::violations));
        withholding.sum(shared.events(), shared.byRecipient().stream().map(Report.Row::events));
        withholding.sum(shared.events(), shared.byPlace().stream().map(Report.Row::events));
        withholding.sum(
                shared.thirdCountries().events(),
                shared.byPlace().stream().filter(Report.Row::abroad).map(Report.Row::events));
        withholding.apply();
        return report;
    }

    /** The events that name no place in the EU or the EEA, or that name another one beside it. Whose servers they are says nothing of where. */
    private Condition abroad(Set<String> stated) {
        Map<Boolean, List<String>> within =
                stated.stream().collect(Collectors.partitioningBy(term -> isUnder(term, "svl:EU", "loc:EEA")));
        List<String> outside = requireNonNull(within.get(false)).stream()
                .filter(term -> !isUnder(term, "svl:OurServers", "svl:ThirdParty", "svl:InMemory", Spl.ANY_DURATION))
                .toList();
        return Condition.not(Condition.all(
                Condition.anyOf(Field.STORAGE, requireNonNull(within.get(true))),
                Condition.not(Condition.anyOf(Field.STORAGE, outside))));
    }

    private boolean isUnder(String term, String... classes) {
        return Stream.of(classes)
                .map(Spelling::iri)
                .anyMatch(vocabulary.hierarchy().ancestors(Spelling.iri(term))::contains);
    }

    private String interval() {
        long days = Duration.ofMillis(period.to() - period.from()).toDays();
        if (days > 365L * MAX_BUCKETS) {
            throw new Refusal("from", "a report can cover at most " + MAX_BUCKETS + " years");
        }
        return days <= 45 ? "day" : days <= 200 ? "week" : days <= 5 * 366 ? "month" : "year";
    }

    /** A case opens with its first violation. */
    private static CountRequest casesBefore(long time) {
        return Family.RESULTS
                .where(Condition.VIOLATION, Condition.during(null, time))
                .counting(CASES);
    }

    private List<Report.Bucket> buckets(NavigableMap<Long, Counts> events, Map<Long, Counts> violations) {
        List<Report.Bucket> buckets = new ArrayList<>();
        events.forEach((key, counts) -> {
            long start = Math.max(period.from(), key);
            Selection within = Family.RESULTS.where(
                    Condition.during(start, Objects.requireNonNullElse(events.higherKey(key), period.to())));
            Counts failed = violations.get(key);
            buckets.add(new Report.Bucket(
                    start,
                    figure(within, counts.total()),
                    figure(within.and(Condition.VIOLATION), failed == null ? 0 : failed.total())));
        });
        return buckets;
    }

    /** A term that no vocabulary has is an application's free text, and could name somebody. Such terms share one row. */
    private List<Report.Row> rows(Selection transfers, Counts counts, Aggregate.MostFrequent terms) {
        Aggregate.Ranking ranking = counts.get(terms);
        List<Report.Row> rows = new ArrayList<>();
        List<String> unknown = new ArrayList<>();
        PlainWords words = new PlainWords(vocabulary);
        for (String term : ranking.rows().keySet()) {
            if (!vocabulary.hierarchy().classes().contains(Spelling.iri(term))) {
                unknown.add(term);
            } else if (!vocabulary.hierarchy().descendants(Spl.ANY_DURATION).contains(Spelling.iri(term))) {
                rows.add(new Report.Row(
                        words.label(term),
                        figure(transfers.and(Condition.is(terms.field(), term)), ranking.totalOf(term)),
                        !isUnder(term, "svl:EU", "loc:EEA")));
            }
        }
        if (!unknown.isEmpty()) {
            rows.add(new Report.Row(
                    "Not in the vocabulary",
                    figure(
                            transfers.and(Condition.anyOf(terms.field(), unknown)),
                            unknown.stream().mapToLong(ranking::totalOf).sum()),
                    true));
        }
        return rows;
    }

    private Figure figure(Selection documents, long count) {
        return withholding.figure(documents, count);
    }

    private static @Nullable Long unlessFew(long people) {
        return people > 0 && people < Report.FEWEST_PEOPLE ? null : people;
    }
}
