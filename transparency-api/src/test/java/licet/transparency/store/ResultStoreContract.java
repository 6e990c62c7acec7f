package licet.transparency.store;

import static licet.transparency.store.WriteOutcome.Kind.CREATED;
import static licet.transparency.store.WriteOutcome.Kind.OUTDATED;
import static licet.transparency.store.WriteOutcome.Kind.REPLACED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.policy.json.Json;
import org.junit.jupiter.api.Test;

/** What every {@link ResultStore} must do. */
public abstract class ResultStoreContract {
    private static final long T0 = 1_709_251_200_000L;
    private static final Selection ALL = Family.RESULTS.where();

    /** The same throughout a test, and empty at its start. */
    protected abstract ResultStore store();

    /** The event of a number. Those that three divides are violations, and every tenth names no application. */
    private static Document result(int number, int revision) {
        ObjectNode source = Json.object()
                .put("identity", "e" + number)
                .put("revision", revision)
                .put("userID", "s" + number % 4)
                .put("compliant", number % 3 != 0);
        if (number % 10 != 0) {
            source.put("process", number % 2 == 0 ? "even" : "odd");
        }
        source.putObject("search")
                .put("time", T0 + number)
                .put("subject", "0" + number % 4 + "ab")
                .putArray("data")
                .add("all")
                .add("d" + number % 2);
        return new StoredDocument(Family.RESULTS, "e" + number, source).toStore();
    }

    private List<WriteOutcome.Kind> put(Document... documents) {
        List<WriteOutcome> outcomes = store().put(List.of(documents));
        store().refresh(List.of(Family.RESULTS));
        return Lists.transform(outcomes, WriteOutcome::kind);
    }

    private void putThirty() {
        put(IntStream.range(0, 30).mapToObj(number -> result(number, 1)).toArray(Document[]::new));
    }

    private long total(Condition condition) {
        return store().count(ALL.and(condition)).total();
    }

    private StoredDocument any() {
        return store().sample(List.of(ALL)).get(0).orElseThrow();
    }

    @Test
    void emptyStore_countsAndFindsNothing() {
        Counts counts = store().count(ALL, Aggregate.PEOPLE, Aggregate.LAST);

        assertThat(List.of(counts.total(), counts.get(Aggregate.PEOPLE), counts.get(Aggregate.LAST)))
                .containsOnly(0L);
        assertThat(store().page(ALL, 10, null, () -> {})).isEqualTo(new Page(List.of(), 0, null));
        assertThat(store().sample(List.of(ALL))).containsExactly(Optional.empty());
    }

    @Test
    void document_replacesOnlyALowerVersion() {
        assertThat(put(result(1, 2))).containsExactly(CREATED);
        assertThat(put(result(1, 2), result(1, 1))).containsExactly(OUTDATED, OUTDATED);
        assertThat(store().missing(List.of(result(1, 2), result(1, 3), result(2, 1))))
                .extracting(Document::version)
                .containsExactly(3L, 1L);
        assertThat(store().overwrite(List.of(result(1, 2), result(1, 1))))
                .extracting(WriteOutcome::kind)
                .containsExactly(REPLACED, OUTDATED);
        assertThat(put(result(1, 3))).containsExactly(REPLACED);

        Map<String, Long> versions = new HashMap<>();
        store().lookUp(
                        List.of(result(1, 1), result(2, 1)),
                        (asked, found) -> versions.put(asked.id(), found == null ? 0 : found.version()));
        assertThat(versions).isEqualTo(Map.of("e1", 3L, "e2", 0L));
    }

    @Test
    void delete_sparesALaterVersion_andAmendBringsNothingBack() {
        put(result(1, 1));
        StoredDocument first = any();
        put(result(1, 2));
        store().delete(List.of(first));
        assertThat(store().has(ALL)).isTrue();

        store().amend(Map.of(any(), Json.object().put("process", "amended")));
        store().refresh(List.of(Family.RESULTS));
        StoredDocument amended = any();
        assertThat(total(Condition.is(Field.APPLICATION, "amended"))).isEqualTo(1);

        store().delete(List.of(amended));
        store().amend(Map.of(amended, Json.object().put("process", "again")));
        store().refresh(List.of(Family.RESULTS));
        assertThat(store().has(ALL)).isFalse();
    }

    @Test
    void conditions_selectWhatTheyTestInHand() {
        putThirty();
        Map.of(
                        Condition.VIOLATION,
                        10L,
                        Condition.anyOf(Field.SUBJECT, List.of("s0", "s3", "nobody")),
                        15L,
                        Condition.anyOf(Field.SUBJECT, List.of()),
                        0L,
                        Condition.during(T0 + 5, T0 + 9),
                        4L,
                        Condition.not(new Condition.Stated(Field.APPLICATION)),
                        3L,
                        new Condition.Resembling(Field.APPLICATION, "ODD"),
                        15L,
                        new Condition.Before(Field.PSEUDONYM, "02"),
                        16L,
                        Condition.all(Condition.is(Field.DATA, "d1"), Condition.VIOLATION),
                        5L,
                        new Condition.Either(List.of(Condition.is(Field.DATA, "d1"), Condition.VIOLATION)),
                        20L,
                        new Condition.Either(List.of()),
                        0L)
                .forEach((condition, expected) ->
                        assertThat(total(condition)).as("%s", condition).isEqualTo(expected));
    }

    @Test
    void aggregates_divideAndCount() {
        putThirty();
        var data = new Aggregate.MostFrequent(Field.DATA, 2, Aggregate.VIOLATIONS);
        var later = new Aggregate.InOrder(Field.SUBJECT, 2, "s0", List.of());
        Counts counts = store().count(ALL, Aggregate.PEOPLE, Aggregate.FIRST, Aggregate.LAST, data, later);

        assertThat(List.of(counts.get(Aggregate.PEOPLE), counts.get(Aggregate.FIRST), counts.get(Aggregate.LAST)))
                .containsExactly(4L, T0, T0 + 29);
        assertThat(counts.get(data).rows().keySet()).containsExactly("all", "d0");
        assertThat(counts.get(data).others()).isEqualTo(15);
        assertThat(counts.get(data).rows().get("d0").get(Aggregate.VIOLATIONS).total())
                .isEqualTo(5);
        assertThat(Maps.transformValues(counts.get(later), Counts::total))
                .containsExactly(Map.entry("s1", 8L), Map.entry("s2", 7L));
    }

    @Test
    void paging_neitherSkipsNorRepeats_whileDocumentsArrive() {
        putThirty();
        Page first = store().page(ALL, 20, null, () -> {});
        put(result(30, 1));
        Page second = store().page(ALL, 20, first.next(), () -> {});

        assertThat(Stream.concat(first.items().stream(), second.items().stream())
                        .map(item -> item.get("identity").asText()))
                .containsExactlyElementsOf(
                        IntStream.range(0, 30).mapToObj(i -> "e" + (29 - i)).toList());
        assertThat(second.total()).isEqualTo(31);
        assertThat(second.next()).isNull();
        assertThat(second.items()).noneMatch(item -> item.has(StoredDocument.SEARCH));
    }

    @Test
    void scan_isOfOneMoment() {
        putThirty();
        try (Scan scan = store().scan(ALL)) {
            put(result(30, 1));
            assertThat(Iterables.concat(scan.batches())).hasSize(30);
        }
    }

    @Test
    void month_isDroppedWhole() {
        putThirty();
        assertThat(store().months(Family.RESULTS)).containsExactly(YearMonth.of(2024, 3));
        store().dropMonth(Family.RESULTS, YearMonth.of(2024, 3));
        assertThat(store().has(ALL)).isFalse();
    }
}
