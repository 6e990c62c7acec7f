package licet.transparency.cases;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import licet.policy.json.Json;
import licet.policy.json.PlainWords;
import licet.policy.json.PolicyJson;
import licet.policy.json.Violation;
import licet.policy.model.Expression;
import licet.policy.model.Policy;
import licet.policy.model.Spl;
import licet.policy.vocabulary.Vocabulary;
import licet.transparency.cases.CaseFiles.CaseFile;
import licet.transparency.store.Aggregate;
import licet.transparency.store.Condition;
import licet.transparency.store.Counts;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.People;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Selection;
import licet.transparency.store.StoredDocument;
import org.jspecify.annotations.Nullable;

/** Finds the cases among the results, and joins them with what controllers have noted. */
public final class Cases {
    /** One result may have a megabyte. */
    private static final int SAMPLES_AT_ONCE = 10;

    private static final int IDS_AT_ONCE = 20_000;
    private static final Aggregate.Distinct CASES = new Aggregate.Distinct(Field.CASE);
    private static final Selection VIOLATIONS = Family.RESULTS.where(Condition.VIOLATION);

    /**
     * The cases that are wanted.
     *
     * @param states empty for any but {@code resolved}; the other lists are empty for any
     */
    record Wanted(
            List<String> applications,
            List<String> reasons,
            List<String> states,
            @Nullable String assignee) {
        boolean isAssigned(CaseFile file) {
            return assignee == null || assignee.strip().equalsIgnoreCase(file.assignee());
        }
    }

    private final ResultStore store;
    private final People people;
    private final Vocabulary vocabulary;
    private final CaseFiles files;
    private final Remedy remedy;

    public Cases(People people, Vocabulary vocabulary, CaseFiles files) {
        this.people = people;
        store = people.results();
        this.vocabulary = vocabulary;
        this.files = files;
        remedy = new Remedy(new PlainWords(vocabulary));
    }

    /** One page, with the cases of most events first. */
    Case.Listing list(Wanted wanted, int offset, int limit) {
        Map<String, CaseFile> noted = files.all();
        if (wanted.states.contains(CaseFiles.RESOLVED)) {
            return resolved(wanted, noted, offset, limit);
        }
        Selection violations = violations(wanted, noted);
        var largest = new Aggregate.MostFrequent(Field.CASE, offset + limit + 1);
        List<Counts> counts = store.count(List.of(
                violations.counting(largest),
                violations.counting(CASES),
                VIOLATIONS.and(Condition.not(new Condition.Stated(Field.CASE))).counting()));
        List<String> ids =
                counts.get(0).get(largest).rows().keySet().stream().skip(offset).toList();
        return new Case.Listing(
                describe(ids.subList(0, Math.min(limit, ids.size())), noted),
                counts.get(1).get(CASES),
                ids.size() > limit ? Integer.toString(offset + limit) : null,
                counts.get(2).total());
    }

    /** Those whose violations are gone, the latest first. */
    private Case.Listing resolved(Wanted wanted, Map<String, CaseFile> noted, int offset, int limit) {
        Set<String> live = new HashSet<>();
        store.forEachValue(Family.RESULTS.where(), Field.CASE, IDS_AT_ONCE, cases -> live.addAll(cases.keySet()));
        Map<String, CaseFiles.About> known = files.about(
                noted, id -> !live.contains(id) && wanted.isAssigned(noted.getOrDefault(id, CaseFile.EMPTY)));
        // A case may have opened since the first look.
        store.forEachValue(
                Family.RESULTS.where(),
                Field.CASE,
                IDS_AT_ONCE,
                cases -> cases.keySet().forEach(known::remove));
        List<Case> all = known.entrySet().stream()
                .map(gone -> resolved(gone.getKey(), gone.getValue(), noted))
                .filter(found -> (wanted.applications.isEmpty()
                                || wanted.applications.contains(Objects.toString(found.process(), "")))
                        && (wanted.reasons.isEmpty() || wanted.reasons.contains(found.reason())))
                .sorted(Comparator.comparingLong(Case::last).reversed().thenComparing(Case::id))
                .toList();
        return new Case.Listing(
                all.stream().skip(offset).limit(limit).toList(),
                all.size(),
                all.size() > offset + limit ? Integer.toString(offset + limit) : null,
                0);
    }

    private static Case resolved(String id, CaseFiles.About about, Map<String, CaseFile> noted) {
        CaseFile file = noted.getOrDefault(id, CaseFile.EMPTY);
        return new Case(
                id,
                about.process(),
                about.reason(),
                Json.object(),
                about.title(),
                "Nothing is left to mend. Its violations have been judged again, or were erased or have expired.",
                0,
                0,
                about.first(),
                about.last(),
                CaseFiles.RESOLVED,
                false,
                file.assignee(),
                file.notes(),
                file.history(),
                false);
    }

    /** Empty if there has never been such a case. */
    Optional<Case> get(String id) {
        Map<String, CaseFile> noted = files.all();
        List<Case> found = describe(List.of(id), noted);
        files.remember(found);
        return found.stream()
                .findFirst()
                .or(() -> Optional.of(id)
                        .filter(gone -> files.isKnown(gone, noted))
                        .map(gone -> files.about(noted, gone::equals).getOrDefault(gone, CaseFiles.About.UNKNOWN))
                        .map(about -> resolved(id, about, noted)));
    }

    /** How many cases were marked explained or fixed within a period, and were not open again at its end. */
    public long closedBetween(long from, long to) {
        Map<String, CaseFile> closed = Maps.filterValues(
                Maps.transformValues(files.all(), file -> file.before(to)), file -> file.stateSince() >= from);
        return states(closed, to).values().stream()
                .filter(state -> !state.equals(CaseFiles.OPEN))
                .count();
    }

    long open() {
        return store.count(
                        violations(new Wanted(List.of(), List.of(), List.of(CaseFiles.OPEN), null), files.all()), CASES)
                .get(CASES);
    }

    /** Visits the ID of every open case, however many there are. */
    void forEachOpen(Consumer<String> visitor) {
        Map<String, String> states = states(files.all(), null);
        // Only violations have a case, and without a condition the store need not read them to list the cases.
        store.forEachValue(
                Family.RESULTS.where(),
                Field.CASE,
                IDS_AT_ONCE,
                cases -> cases.keySet().stream()
                        .filter(id -> states.getOrDefault(id, CaseFiles.OPEN).equals(CaseFiles.OPEN))
                        .forEach(visitor));
    }

    /** A case that nobody has touched is open and unassigned, so only the others need to be named. */
    private Selection violations(Wanted wanted, Map<String, CaseFile> noted) {
        Map<String, String> states = states(noted, null);
        BiPredicate<String, CaseFile> fits = (id, file) ->
                (wanted.states.isEmpty() || wanted.states.contains(states.getOrDefault(id, CaseFiles.OPEN)))
                        && wanted.isAssigned(file);
        boolean untouchedFit = fits.test("", CaseFile.EMPTY);
        Condition exceptions = Condition.anyOf(
                Field.CASE,
                Maps.filterEntries(noted, file -> fits.test(file.getKey(), file.getValue()) != untouchedFit)
                        .keySet());
        return VIOLATIONS
                .and(
                        wanted.applications.isEmpty()
                                ? Condition.all()
                                : Condition.anyOf(Field.APPLICATION, wanted.applications))
                .and(wanted.reasons.isEmpty() ? Condition.all() : Condition.causedBy(wanted.reasons))
                .and(untouchedFit ? Condition.not(exceptions) : exceptions);
    }

    /** A fixed case is open again once it has an event that happened after the fix, and before {@code end} if that is given. */
    private Map<String, String> states(Map<String, CaseFile> noted, @Nullable Long end) {
        Map<String, String> states = new HashMap<>(Maps.transformValues(noted, CaseFile::state));
        Map<String, Long> fixedAt =
                Map.copyOf(Maps.filterValues(Maps.transformValues(noted, CaseFile::fixedAt), time -> time > 0));
        if (!fixedAt.isEmpty()) {
            var latest = new Aggregate.Maximum(Field.EARLIEST);
            var cases = new Aggregate.MostFrequent(Field.CASE, fixedAt.size(), latest);
            Selection since = Family.RESULTS.where(
                    Condition.anyOf(Field.CASE, fixedAt.keySet()),
                    Condition.during(Collections.min(fixedAt.values()), end));
            store.count(since, cases).get(cases).rows().forEach((id, events) -> {
                if (events.get(latest) > requireNonNull(fixedAt.get(id))) {
                    states.put(id, CaseFiles.OPEN);
                }
            });
        }
        return states;
    }

    /** Those of some cases that have a violation left. */
    List<Case> describe(List<String> ids, Map<String, CaseFile> noted) {
        Map<String, String> states = states(Maps.filterKeys(noted, Set.copyOf(ids)::contains), null);
        List<Case> cases = new ArrayList<>();
        for (List<String> some : Lists.partition(ids, SAMPLES_AT_ONCE)) {
            List<Selection> violations = some.stream()
                    .map(id -> Family.RESULTS.where(Condition.is(Field.CASE, id)))
                    .toList();
            List<Optional<StoredDocument>> samples = store.sample(violations);
            List<Counts> counts = store.count(violations.stream()
                    .map(own -> own.counting(Aggregate.FIRST, Aggregate.LAST))
                    .toList());
            for (int i = 0; i < some.size(); i++) {
                String id = some.get(i);
                if (samples.get(i).isPresent() && counts.get(i).total() > 0) {
                    cases.add(describe(
                            id,
                            samples.get(i).orElseThrow().source(),
                            counts.get(i),
                            noted.getOrDefault(id, CaseFile.EMPTY),
                            states.getOrDefault(id, CaseFiles.OPEN)));
                }
            }
        }
        return cases;
    }

    private Case describe(String id, JsonNode sample, Counts counts, CaseFile file, String state) {
        Violation violation = Violation.of(sample, vocabulary);
        return new Case(
                id,
                violation.application(),
                violation.reason().key(),
                PolicyJson.tree(Policy.of(violation.failing())),
                remedy.title(violation),
                remedy.of(violation, sample),
                counts.total(),
                people.countIn(Family.RESULTS.where(Condition.is(Field.CASE, id)), counts.total()),
                counts.get(Aggregate.FIRST),
                counts.get(Aggregate.LAST),
                state,
                !state.equals(file.state()),
                file.assignee(),
                file.notes(),
                file.history(),
                vocabulary.resolve(violation.failing().expression()).contains(this::isFreeText));
    }

    private boolean isFreeText(Expression part) {
        return part instanceof Expression.Opaque
                || (part instanceof Expression.Some some && !some.property().startsWith(Spl.NAMESPACE))
                || (part instanceof Expression.Term term
                        && !vocabulary.hierarchy().classes().contains(term.name()));
    }
}
