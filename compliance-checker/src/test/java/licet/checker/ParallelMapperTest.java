package licet.checker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelMapperTest {
    @AutoClose
    private final ParallelMapper mapper = new ParallelMapper("mapper", 3);

    private final List<Integer> taken = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 10, 11, 40, 41, 1_005})
    void map_givesEachOutcomeOnce_inOrder_onTheCallersThread(int count) {
        Thread caller = Thread.currentThread();

        mapper.map(numbers(count), 10, item -> -item, outcome -> 0, outcome -> {
            assertThat(Thread.currentThread()).isSameAs(caller);
            taken.add(-outcome);
        });

        assertThat(taken).isEqualTo(numbers(count));
    }

    @Test
    void map_whenALaterShareEndsFirst_keepsTheOrder() {
        CompletableFuture<Integer> second = new CompletableFuture<Integer>().orTimeout(1, TimeUnit.MINUTES);

        mapper.map(
                numbers(2),
                1,
                item -> item == 0 ? second.join() : second.complete(0) ? item : -1,
                outcome -> 0,
                taken::add);

        assertThat(taken).containsExactly(0, 1);
    }

    @Test
    void map_ofOneShare_usesNoOtherThread() {
        List<Thread> threads = new ArrayList<>();

        mapper.map(numbers(10), 10, item -> Thread.currentThread(), outcome -> 0, threads::add);

        assertThat(threads).containsOnly(Thread.currentThread());
    }

    @Test
    void map_worksAtMostFiveSharesAhead() {
        AtomicInteger begun = new AtomicInteger();

        mapper.map(numbers(1_000), 10, item -> begun.incrementAndGet(), outcome -> 0, outcome -> {
            assertThat(begun.get() - taken.size()).isLessThanOrEqualTo(50);
            taken.add(outcome);
        });

        assertThat(taken).hasSize(1_000);
    }

    @Test
    void map_withLargeOutcomes_worksOnlyAFewItemsAhead() {
        AtomicInteger begun = new AtomicInteger();

        mapper.map(
                numbers(1_000), 100, item -> begun.incrementAndGet() > 0 ? item : -1, outcome -> 2 << 20, outcome -> {
                    assertThat(begun.get() - taken.size()).isLessThanOrEqualTo(10);
                    taken.add(outcome);
                });

        assertThat(taken).isEqualTo(numbers(1_000));
    }

    @Test
    void map_whenTheWorkThrows_throwsTheSame_onceTheOtherSharesHaveEnded() {
        Error failure = new OutOfMemoryError("at the second item");
        AtomicBoolean ended = new AtomicBoolean();

        assertThatThrownBy(() -> mapper.map(
                        numbers(3),
                        1,
                        item -> {
                            if (item == 1) {
                                throw failure;
                            } else if (item == 2) {
                                LockSupport.parkNanos(200_000_000);
                                ended.set(true);
                            }
                            return item;
                        },
                        outcome -> 0,
                        taken::add))
                .isSameAs(failure);

        assertThat(taken).containsExactly(0);
        assertThat(ended).isTrue();
    }

    private static List<Integer> numbers(int count) {
        return IntStream.range(0, count).boxed().toList();
    }
}
