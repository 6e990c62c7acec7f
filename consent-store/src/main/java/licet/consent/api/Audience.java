package licet.consent.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import licet.consent.replica.ConsentView;
import licet.policy.json.Json;
import licet.policy.json.PolicyJson;
import licet.policy.model.Event;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.model.Version.Kind;
import licet.policy.reasoner.Patience;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Reason;
import licet.policy.verdict.Result;
import org.jspecify.annotations.Nullable;

/**
 * Writes the subjects who permit a use, a line each. Those whose consent is slow to reason about come last, and are left out if
 * there is still no answer. The reasoner goes on with a few such questions, so a later audience may have them.
 */
final class Audience {
    private static final Duration FIRST_PATIENCE = Duration.ofMillis(100);
    private static final Duration SECOND_PATIENCE = Duration.ofMillis(500);

    /** After so many subjects have kept it waiting in vain a second time, it takes only the answers that are at hand. */
    private static final int MAX_WAITS = 4;

    private final CheckJudge judge;
    private final ConsentView view;
    private final Event use;
    private final @Nullable Terms stated;
    private final Set<String> waiting;
    private int undecided;

    /**
     * Asks nothing yet.
     *
     * @param stated if set, the attributes that this leaves out may be as any one of a subject's policies has them
     * @param waiting those who are left out, since the view may lack their latest consent
     */
    Audience(CheckJudge judge, ConsentView view, Event use, @Nullable Terms stated, Set<String> waiting) {
        this.judge = judge;
        this.view = view;
        this.use = use;
        this.stated = stated;
        this.waiting = waiting;
    }

    /** Returns how many subjects were left out for want of an answer. */
    int writeTo(OutputStream out) throws IOException {
        List<String> slow = new ArrayList<>();
        view.forEach(Kind.CONSENT, (subject, consent) -> {
            if (waiting.contains(subject)) {
                undecided++;
            } else if (!write(subject, consent, Patience.of(FIRST_PATIENCE), out)) {
                slow.add(subject);
            }
        });
        int waits = 0;
        for (String subject : slow) {
            Patience patience = Patience.of(waits < MAX_WAITS ? SECOND_PATIENCE : Duration.ZERO);
            waits += write(subject, view.timeline(Kind.CONSENT, subject), patience, out) ? 0 : 1;
        }
        return undecided + waits;
    }

    /** Returns false, and writes nothing, if the patience runs out. */
    private boolean write(String subject, CompiledTimeline consent, Patience patience, OutputStream out)
            throws IOException {
        List<Terms> ways = new ArrayList<>();
        boolean doubt = false;
        for (Terms way : stated == null ? List.of(use.terms()) : judge.ways(stated, consent)) {
            Result result = judge.within(patience, use.with(way), consent);
            if (result == null) {
                return false;
            } else if (result.reason().hasConsent()) {
                ways.add(way);
            }
            doubt |= result.reason() == Reason.UNDECIDED;
        }
        if (ways.isEmpty()) {
            undecided += doubt ? 1 : 0;
            return true;
        }
        ObjectNode line = Json.object().put("userID", subject);
        if (stated != null) {
            line.putArray("ways")
                    .addAll(ways.stream()
                            .map(way -> PolicyJson.tree(Policy.of(way)))
                            .toList());
        }
        out.write(Json.bytes(line));
        out.write('\n');
        return true;
    }
}
