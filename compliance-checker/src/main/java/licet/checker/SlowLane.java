package licet.checker;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;
import licet.checker.RecordChecker.Input;
import licet.checker.RecordChecker.Output;
import licet.checker.state.DeferredEvents;
import licet.checker.state.DeferredEvents.Waiting;
import licet.checker.state.TimelineStore;
import licet.policy.verdict.Result;

/**
 * Judges one partition's deferred events on other threads, taking their subjects in turn. For the partition's thread.
 *
 * <p>The other threads see only the timelines that were current when a turn began. So a verdict is published only if those are
 * still current, and is otherwise reached again. A deferred verdict then follows the consent log just as a prompt one does.
 */
final class SlowLane {
    private static final int TURNS_AT_ONCE = 16;

    /** A turn ends with the verdict that takes it past this time. */
    private static final Duration TURN = Duration.ofSeconds(1);

    private record Case(Waiting waiting, Input input) {}

    /** The verdicts are those of its first cases. */
    private record Turn(List<Case> cases, CompletableFuture<List<Result>> verdicts) {}

    private final DeferredEvents deferred;
    private final RecordChecker checker;
    private final TimelineStore timelines;
    private final Executor threads;
    private final Consumer<List<Output>> publish;
    private final Map<String, Turn> turns = new HashMap<>();

    /** {@code publish} returns once Kafka has the records. Nothing could replay an event that was removed before that. */
    SlowLane(
            DeferredEvents deferred,
            RecordChecker checker,
            TimelineStore timelines,
            Executor threads,
            Consumer<List<Output>> publish) {
        this.deferred = deferred;
        this.checker = checker;
        this.timelines = timelines;
        this.threads = threads;
        this.publish = publish;
    }

    /**
     * Publishes the verdicts that have been reached, and begins further turns.
     *
     * @param applied the offset of the consent log below which the timelines have every record
     * @param held the subjects whose events must go on waiting
     */
    void step(long applied, Set<String> held) {
        for (String pseudonym : List.copyOf(turns.keySet())) {
            Turn turn = turns.get(pseudonym);
            if (turn != null && turn.verdicts.isDone()) {
                turns.remove(pseudonym);
                finish(turn, applied);
            }
        }
        StreamSupport.stream(deferred.queues().spliterator(), false)
                .filter(pseudonym -> !turns.containsKey(pseudonym))
                .limit(TURNS_AT_ONCE - turns.size())
                .toList()
                .forEach(pseudonym -> begin(pseudonym, held));
    }

    private void begin(String pseudonym, Set<String> held) {
        List<Case> cases = new ArrayList<>();
        for (Waiting waiting : deferred.peek(pseudonym)) {
            checker.prepare(waiting.record(), timelines)
                    .ifPresentOrElse(input -> cases.add(new Case(waiting, input)), () -> deferred.remove(waiting));
        }
        if (!cases.isEmpty() && !held.contains(cases.get(0).input.subject())) {
            turns.put(pseudonym, new Turn(cases, CompletableFuture.supplyAsync(() -> judge(cases), threads)));
        }
    }

    private List<Result> judge(List<Case> cases) {
        long start = System.nanoTime();
        List<Result> verdicts = new ArrayList<>();
        do {
            verdicts.add(checker.judgePatiently(cases.get(verdicts.size()).input));
        } while (verdicts.size() < cases.size() && System.nanoTime() - start < TURN.toNanos());
        // A checker that stops interrupts the reasoner, whose answer is then no verdict.
        return Thread.currentThread().isInterrupted() ? List.of() : verdicts;
    }

    private void finish(Turn turn, long applied) {
        List<Result> verdicts = turn.verdicts.join();
        List<Output> outputs = new ArrayList<>();
        List<Waiting> done = new ArrayList<>();
        for (int i = 0; i < verdicts.size(); i++) {
            Case judged = turn.cases.get(i);
            if (checker.isCurrent(judged.input, timelines)) {
                checker.write(judged.input, verdicts.get(i), applied).ifPresent(outputs::add);
                done.add(judged.waiting);
            }
        }
        publish.accept(outputs);
        done.forEach(deferred::remove);
    }
}
