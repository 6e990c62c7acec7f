package licet.consent.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import licet.policy.json.Json;
import licet.policy.json.PolicyJson;
import licet.policy.model.Event;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.reasoner.WaitBudget;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.policy.verdict.PolicySieve;
import licet.policy.verdict.Reason;
import licet.policy.verdict.Result;
import licet.subjects.store.SubjectStore;
import licet.subjects.store.Survey;
import org.jspecify.annotations.Nullable;

/**
 * Writes the subjects who permit a use, a line each. Those whose consent is slow to reason about come last, and are left out if
 * there is still no answer. The reasoner goes on with a few such questions, so a later audience may have them. If anybody is left
 * out, a last line says so.
 */
final class Audience implements Survey.Question<List<Terms>> {

    private static final Duration FIRST_PATIENCE = Duration.ofMillis(100);
    private static final Duration SECOND_PATIENCE = Duration.ofMillis(500);

    /** After so many subjects have kept it waiting in vain a second time, it takes only the answers that are at hand. */
    private static final int MAX_WAITS = 4;

    /** The ways in which a consent permits the use, and whether any other is in doubt. */
    private record Answer(List<Terms> ways, boolean doubt) {}

    /** A use whose missing attributes may be as any one of a subject's policies has them, and with {@code somePlace} its location too. */
    record Open(Terms stated, boolean somePlace) {}

    private final CheckJudge judge;
    private final SubjectStore store;
    private final Event use;
    private final CompiledTimeline application;
    private final @Nullable Open stated;
    private final Set<String> waiting;
    private final OutputStream out;
    private final List<List<String>> slow = new ArrayList<>();
    private int undecided;

    /**
     * Asks nothing yet.
     *
     * @param stated null unless the use leaves attributes open
     * @param waiting those who are left out, since the store may lack their latest consent
     */
    Audience(
            CheckJudge judge,
            SubjectStore store,
            Event use,
            @Nullable Open stated,
            Set<String> waiting,
            OutputStream out) {
        this.judge = judge;
        this.store = store;
        this.use = use;
        application = store.application(use.application());
        this.stated = stated;
        this.waiting = waiting;
        this.out = out;
    }

    /** Asks everybody, or {@code only} one, and returns how many subjects were left out for want of an answer. */
    int write(Judge rules, @Nullable String only) throws IOException {
        try {
            if (only != null) {
                ask(store.persons().judgedAlike(only), store.consent(only));
            } else {
                new Survey<>(
                                store,
                                rules,
                                this,
                                stated == null ? judge.sieve(use.terms(), application) : PolicySieve.NONE)
                        .run(() -> judge.now(application));
            }
            int waits = 0;
            for (List<String> ids : slow) {
                WaitBudget patience = WaitBudget.of(waits < MAX_WAITS ? SECOND_PATIENCE : Duration.ZERO);
                waits += settle(ids, store.consent(ids.get(0)), patience) ? 0 : 1;
            }
            int leftOut = undecided + waits + waiting.size();
            if (leftOut > 0) {
                print(Json.object().put("incomplete", true).put("leftOut", leftOut));
            }
            return leftOut;
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    @Override
    public @Nullable List<Terms> askStandIn(CompiledTimeline standIn) {
        Answer answer = answer(standIn, WaitBudget.of(FIRST_PATIENCE));
        return answer == null || answer.doubt ? null : answer.ways;
    }

    @Override
    public boolean isRefusal(List<Terms> ways) {
        return ways.isEmpty();
    }

    @Override
    public void ask(List<String> ids, CompiledTimeline consent) {
        if (!waiting.contains(ids.get(0)) && !settle(ids, consent, WaitBudget.of(FIRST_PATIENCE))) {
            slow.add(ids);
        }
    }

    /** Returns false, and writes nothing, if the patience runs out. */
    private boolean settle(List<String> ids, CompiledTimeline consent, WaitBudget patience) {
        Answer answer = answer(consent, patience);
        if (answer != null && answer.doubt && answer.ways.isEmpty()) {
            undecided++;
        } else if (answer != null) {
            answered(ids, answer.ways);
        }
        return answer != null;
    }

    private @Nullable Answer answer(CompiledTimeline consent, WaitBudget patience) {
        List<Terms> ways = new ArrayList<>();
        boolean doubt = false;
        for (Terms way : stated == null ? List.of(use.terms()) : judge.ways(stated, consent)) {
            Result result = judge.within(patience, use.with(way), consent, application);
            if (result == null) {
                return null;
            } else if (result.reason().hasConsent()) {
                ways.add(way);
            }
            doubt |= result.reason() == Reason.UNDECIDED;
        }
        return new Answer(ways, doubt);
    }

    @Override
    public void answered(List<String> ids, List<Terms> ways) {
        if (!waiting.contains(ids.get(0)) && !ways.isEmpty()) {
            ObjectNode line = Json.object().put("userID", ids.get(0));
            if (ids.size() > 1) {
                ids.forEach(line.putArray("userIDs")::add);
            }
            if (stated != null) {
                line.putArray("ways")
                        .addAll(ways.stream()
                                .map(way -> PolicyJson.tree(Policy.of(way)))
                                .toList());
            }
            print(line);
        }
    }

    private void print(ObjectNode line) {
        try {
            out.write(Json.bytes(line));
            out.write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
