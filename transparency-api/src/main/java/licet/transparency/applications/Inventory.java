package licet.transparency.applications;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.Engine;
import licet.policy.json.EventJson;
import licet.policy.json.FilledIn;
import licet.policy.json.PlainWords;
import licet.policy.json.PolicyJson;
import licet.policy.json.ResultJson;
import licet.policy.model.Attribute;
import licet.policy.model.Event;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.reasoner.WaitBudget;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.subjects.Subjects;
import licet.transparency.store.Aggregate;
import licet.transparency.store.Condition;
import licet.transparency.store.Counts;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Selection;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Lists every application that has a policy, a description or an event, and sets what it declares beside what it was seen to do. */
public final class Inventory {
    private static final int MAX_TERMS = 200;
    private static final int MAX_USES = 5_000;
    private static final int MAX_UNDECLARED = 100;
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Aggregate.Matching TRANSFERS = new Aggregate.Matching(Condition.SHARING);

    /** The store's order. */
    private static final Comparator<String> ORDER =
            Comparator.comparing(name -> name.getBytes(UTF_8), Arrays::compareUnsigned);

    private final ResultStore store;
    private final Judge judge;
    private final Subjects subjects;
    private final Descriptions descriptions;
    private final PlainWords words;
    private final InstantSource clock;

    public Inventory(
            ResultStore store, Engine engine, Subjects subjects, Descriptions descriptions, InstantSource clock) {
        this.store = store;
        this.subjects = subjects;
        this.descriptions = descriptions;
        this.clock = clock;
        judge = engine.judge();
        words = new PlainWords(engine.vocabulary());
    }

    /** The applications that come after a name, each with its description, its policies and the counts of its events in a period. */
    List<ApplicationEntry> page(@Nullable String after, int limit, Condition period) {
        var applications = new Aggregate.InOrder(Field.APPLICATION, limit, after, List.of(Aggregate.VIOLATIONS));
        Map<String, Counts> seen =
                store.count(Family.RESULTS.where(period), applications).get(applications);
        subjects.awaitLog();
        return Stream.of(seen.keySet().stream(), subjects.store().applications().stream(), descriptions.applications())
                .flatMap(names -> names)
                .filter(name -> after == null || ORDER.compare(name, after) > 0)
                .distinct()
                .sorted(ORDER)
                .limit(limit)
                .map(name -> entry(name, seen.get(name), null))
                .toList();
    }

    /** About how many there are. */
    long total() {
        Set<String> known = Stream.concat(subjects.store().applications().stream(), descriptions.applications())
                .collect(Collectors.toSet());
        var others = new Aggregate.Distinct(Field.APPLICATION);
        return known.size()
                + store.count(Family.RESULTS.where(Condition.not(Condition.anyOf(Field.APPLICATION, known))), others)
                        .get(others);
    }

    /** One application with what was observed or, for null, the events that name none. */
    ApplicationEntry one(@Nullable String name, Condition period) {
        subjects.awaitLog();
        Selection events = Family.RESULTS.where(
                name == null
                        ? Condition.not(new Condition.Stated(Field.APPLICATION))
                        : Condition.is(Field.APPLICATION, name),
                period);
        List<Aggregate<?>> wanted = new ArrayList<>(List.of(Aggregate.VIOLATIONS, TRANSFERS));
        Attribute.ALL.forEach(attribute -> wanted.add(terms(attribute)));
        Counts counts = store.count(events, wanted.toArray(Aggregate<?>[]::new));
        Map<String, List<ApplicationEntry.Term>> observed = new LinkedHashMap<>();
        for (Attribute attribute : Attribute.ALL) {
            observed.put(
                    attribute.key(),
                    counts.get(terms(attribute)).rows().entrySet().stream()
                            .map(term -> new ApplicationEntry.Term(
                                    term.getKey(),
                                    words.label(term.getKey()),
                                    term.getValue().total()))
                            .toList());
        }
        return entry(
                name,
                counts,
                observe(
                        subjects.store().application(name),
                        events,
                        counts.get(TRANSFERS).total(),
                        observed));
    }

    private ApplicationEntry entry(
            @Nullable String name, @Nullable Counts counts, ApplicationEntry.@Nullable Observation observation) {
        List<Policy> policies = policies(subjects.store().application(name));
        Map<String, List<String>> declared = new LinkedHashMap<>();
        for (Attribute attribute : Attribute.ALL) {
            declared.put(
                    attribute.key(),
                    policies.stream()
                            .flatMap(one -> words.members(one.terms(), attribute).stream())
                            .distinct()
                            .toList());
        }
        declared.put(
                "legalBasis",
                policies.stream()
                        .map(one -> StringUtils.capitalize(PlainWords.basis(one)))
                        .distinct()
                        .toList());
        Map<String, String> details = new LinkedHashMap<>();
        descriptions
                .application(Objects.toString(name, ""))
                .forEachEntry((field, text) -> details.put(field, text.asText()));
        return new ApplicationEntry(
                name,
                details,
                counts == null ? 0 : counts.total(),
                counts == null ? 0 : counts.get(Aggregate.VIOLATIONS).total(),
                policies.stream().map(PolicyJson::tree).toList(),
                declared,
                observation);
    }

    private List<Policy> policies(CompiledTimeline application) {
        return judge.policiesAtOnce(application, application.timeline().now(clock.millis()));
    }

    private static Aggregate.MostFrequent terms(Attribute attribute) {
        return new Aggregate.MostFrequent(Field.of(attribute), MAX_TERMS);
    }

    /** An event that several policies cover between them counts under each. */
    private ApplicationEntry.Observation observe(
            CompiledTimeline application,
            Selection events,
            long transfers,
            Map<String, List<ApplicationEntry.Term>> observed) {
        Map<Policy, Uses.Tally> declared = new LinkedHashMap<>();
        policies(application).forEach(policy -> declared.put(policy, Uses.Tally.NONE));
        List<ApplicationEntry.Use> undeclared = new ArrayList<>();
        AtomicLong outside = new AtomicLong();
        WaitBudget patience = WaitBudget.of(PATIENCE);
        // Without a policy every use is undeclared, and only those that are listed need a look.
        boolean declares = !application.timeline().entries().isEmpty();
        long rest = Uses.visit(store, events, declares ? MAX_USES : MAX_UNDECLARED, use -> {
            List<Policy> covering = declaring(use.sample(), application, patience);
            covering.stream().distinct().forEach(policy -> declared.merge(policy, use.tally(), Uses.Tally::plus));
            if (covering.isEmpty()) {
                outside.addAndGet(use.tally().events());
                if (undeclared.size() < MAX_UNDECLARED) {
                    undeclared.add(row(use.id(), Policy.of(ResultJson.terms(use.sample())), use.tally()));
                }
            }
        });
        List<ApplicationEntry.Use> all = Stream.concat(
                        declared.entrySet().stream().map(policy -> row(null, policy.getKey(), policy.getValue())),
                        undeclared.stream())
                .toList();
        return new ApplicationEntry.Observation(
                transfers, observed, all, outside.get() + (declares ? 0 : rest), undeclared, declares ? rest : 0);
    }

    /** What a policy filled in is what the application did, whatever it declares now. */
    private List<Policy> declaring(JsonNode result, CompiledTimeline application, WaitBudget patience) {
        Event event = EventJson.within(result);
        long now = application.timeline().now(clock.millis());
        try {
            return judge.declaring(
                    event.terms(), result.has(FilledIn.KEY) ? event.timestamp() : now, application, now, patience);
        } catch (WaitBudget.Exhausted e) {
            return List.of();
        }
    }

    private ApplicationEntry.Use row(@Nullable String id, Policy policy, Uses.Tally tally) {
        Terms terms = policy.terms();
        Function<Attribute, String> listed = attribute -> String.join("; ", words.members(terms, attribute));
        return new ApplicationEntry.Use(
                id,
                id == null,
                StringUtils.capitalize(id == null ? words.policy(terms) : words.use(terms)),
                words.conditions(terms, id != null),
                listed.apply(Attribute.PURPOSE),
                listed.apply(Attribute.DATA),
                listed.apply(Attribute.PROCESSING),
                listed.apply(Attribute.RECIPIENT),
                words.places(terms),
                words.periods(terms),
                id == null ? StringUtils.capitalize(PlainWords.basis(policy)) : "",
                tally.events(),
                tally.violations(),
                tally.last());
    }
}
