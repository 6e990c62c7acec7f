package licet.consent.api;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import licet.consent.replica.ConsentView;
import licet.policy.json.Json;
import licet.policy.model.Event;
import licet.policy.model.Version.Kind;
import licet.policy.reasoner.Patience;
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
    private final Set<String> waiting;
    private int undecided;

    /** Those who are {@code waiting} are left out, since the view may lack their latest consent. */
    Audience(CheckJudge judge, ConsentView view, Event use, Set<String> waiting) {
        this.waiting = waiting;
        this.judge = judge;
        this.view = view;
        this.use = use;
    }

    /** Returns how many subjects were left out for want of an answer. */
    int writeTo(OutputStream out) throws IOException {
        List<String> slow = new ArrayList<>();
        view.forEach(Kind.CONSENT, (subject, consent) -> {
            if (waiting.contains(subject)) {
                undecided++;
                return;
            }
            Result result = judge.within(Patience.of(FIRST_PATIENCE), use, consent);
            if (result == null) {
                slow.add(subject);
            } else {
                write(subject, result, out);
            }
        });
        int waits = 0;
        for (String subject : slow) {
            Patience patience = Patience.of(waits < MAX_WAITS ? SECOND_PATIENCE : Duration.ZERO);
            Result result = judge.within(patience, use, view.timeline(Kind.CONSENT, subject));
            waits += result == null ? 1 : 0;
            write(subject, result, out);
        }
        return undecided;
    }

    private void write(String subject, @Nullable Result result, OutputStream out) throws IOException {
        if (result == null || result.reason() == Reason.UNDECIDED) {
            undecided++;
        } else if (result.reason().hasConsent()) {
            out.write(Json.bytes(Json.object().put("userID", subject)));
            out.write('\n');
        }
    }
}
