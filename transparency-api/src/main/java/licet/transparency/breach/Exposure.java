package licet.transparency.breach;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import licet.policy.model.Links;
import licet.policy.model.Refusal;
import licet.policy.verdict.Judge;
import licet.transparency.store.Aggregate;
import licet.transparency.store.Condition;
import licet.transparency.store.Counts;
import licet.transparency.store.Field;
import licet.transparency.store.People;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Selection;

/** Goes through the people whom some results are about, and counts them. It holds one page of them at a time. For one thread. */
final class Exposure {
    private static final int MAX_CATEGORIES = 5_000;

    /** Elasticsearch allows 65,536 groups in one reply. */
    private static final int MAX_GROUPS = 50_000;

    private static final int MAX_PAGE = 10_000;
    private static final int LINKED_AT_ONCE = 100;

    /** One affected person, with all of their IDs and the categories of their data. */
    record Person(List<String> userIDs, long events, List<String> data, boolean special, boolean possiblySpecial) {}

    /** How many people's data of one category is affected. */
    record Share(String key, String label, boolean special, boolean possiblySpecial, long people) {}

    /** What an authority asks for. All figures but {@code events} count people. */
    record Totals(long people, long events, long special, long possiblySpecial, List<Share> categories) {}

    private final ResultStore store;
    private final Selection results;
    private final Judge judge;
    private final People lookUp;

    /** The addresses that occur in another spelling too. A false hit only costs a search. */
    private final BloomFilter<CharSequence> respelled = BloomFilter.create(Funnels.stringFunnel(UTF_8), 1_000_000);

    private final Map<String, DataCategory> categories = new HashMap<>();
    private final Multiset<String> peopleByCategory = TreeMultiset.create();
    private final Aggregate.MostFrequent data = new Aggregate.MostFrequent(Field.DATA, MAX_CATEGORIES);
    private final int page;
    private long people;
    private long events;
    private long special;
    private long possiblySpecial;

    /** @throws Refusal if the results state too many categories */
    Exposure(People lookUp, Selection results, Judge judge) {
        this.lookUp = lookUp;
        store = lookUp.results();
        this.results = results;
        this.judge = judge;
        store.forEachValue(
                results.and(new Condition.Stated(Field.ALSO)),
                Field.SUBJECT,
                MAX_PAGE,
                some -> some.keySet().forEach(id -> respelled.put(Links.folded(id))));
        Aggregate.Ranking all = store.count(results, data).get(data);
        if (all.others() > 0) {
            throw new Refusal("these events state more than " + MAX_CATEGORIES
                    + " categories of data; ask for fewer applications at a time");
        }
        page = Math.min(MAX_PAGE, MAX_GROUPS / (all.rows().size() + 1));
    }

    /** Visits each person once. */
    Totals run(Consumer<Person> visitor) {
        for (String after = null; ; ) {
            var next = new Aggregate.InOrder(Field.SUBJECT, page, after, List.of(data));
            Map<String, Counts> found = store.count(results, next).get(next);
            List<List<String>> linked = new ArrayList<>();
            found.forEach((id, counts) -> {
                List<String> ids = lookUp.subjects().persons().idsOf(id);
                if (ids.size() == 1 && !respelled.mightContain(id)) {
                    visitor.accept(count(ids, counts));
                } else {
                    linked.add(ids);
                }
            });
            Lists.partition(linked, LINKED_AT_ONCE).forEach(some -> visitLinked(some, visitor));
            if (found.size() < page) {
                return new Totals(
                        people,
                        events,
                        special,
                        possiblySpecial,
                        peopleByCategory.entrySet().stream()
                                .map(entry -> {
                                    DataCategory category = category(entry.getElement());
                                    return new Share(
                                            category.key(),
                                            category.label(),
                                            category.special(),
                                            category.possiblySpecial(),
                                            entry.getCount());
                                })
                                .toList());
            }
            after = Iterables.getLast(found.keySet());
        }
    }

    /** Each list starts with the ID that was found. A person is visited at the first of their IDs that has a result. */
    private void visitLinked(List<List<String>> some, Consumer<Person> visitor) {
        var first = new Aggregate.InOrder(Field.SUBJECT, 1, null, List.of());
        List<Counts> answers = store.count(some.stream()
                .map(ids -> results.and(lookUp.under(ids)).counting(first, data))
                .toList());
        for (int i = 0; i < some.size(); i++) {
            if (answers.get(i).get(first).containsKey(some.get(i).get(0))) {
                visitor.accept(count(some.get(i), answers.get(i)));
            }
        }
    }

    private Person count(List<String> ids, Counts own) {
        List<String> terms = own.get(data).rows().keySet().stream().sorted().toList();
        // Events that state no data may be about any.
        Person person = new Person(
                ids,
                own.total(),
                terms,
                terms.stream().anyMatch(term -> category(term).special()),
                terms.isEmpty()
                        || terms.stream().anyMatch(term -> category(term).possiblySpecial()));
        people++;
        events += person.events();
        special += person.special() ? 1 : 0;
        possiblySpecial += person.possiblySpecial() ? 1 : 0;
        peopleByCategory.addAll(terms);
        return person;
    }

    DataCategory category(String term) {
        return categories.computeIfAbsent(term, key -> DataCategory.of(key, judge));
    }
}
