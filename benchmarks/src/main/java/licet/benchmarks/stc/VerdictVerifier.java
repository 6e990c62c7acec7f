package licet.benchmarks.stc;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import licet.benchmarks.harness.NumberText;
import licet.generator.Occurrence;
import licet.policy.verdict.Reason;

/**
 * Checks the results of a range of events against the generator's verdicts. It searches their bytes instead of parsing
 * them, to leave the cores to Licet. One thread may give it results, and any may read its counts.
 */
final class VerdictVerifier {
    static final long NONE = -1;

    private final SubtaskTraffic traffic;
    private final long first;
    private final int count;
    private final boolean judged;
    private final Consumer<Occurrence> listener;
    private final BitSet seen = new BitSet();
    private final AtomicLong distinct = new AtomicLong();
    private final AtomicLong permitted = new AtomicLong();
    private final AtomicLong wrong = new AtomicLong();
    private volatile String example = "";

    /**
     * Expects the results of the {@code count} events that are numbered from {@code first}.
     *
     * @param judged false for the pass-through, whose results are copies of the events and have no verdict
     * @param listener is given each judged event once
     */
    VerdictVerifier(SubtaskTraffic traffic, long first, int count, boolean judged, Consumer<Occurrence> listener) {
        this.traffic = traffic;
        this.first = first;
        this.count = count;
        this.judged = judged;
        this.listener = listener;
    }

    /** Decodes a result as Latin-1, which is only a copy, and is enough to search it for ASCII text. */
    static String text(byte[] result) {
        return new String(result, StandardCharsets.ISO_8859_1);
    }

    /**
     * Returns the string at the key's first occurrence, or an empty one. That is the current value, because a result's
     * own fields come before those of the first verdict that a revised result quotes.
     */
    static String member(String result, String quotedKey) {
        int key = result.indexOf(quotedKey);
        int from = key + quotedKey.length();
        return key < 0 ? "" : result.substring(from, result.indexOf('"', from));
    }

    /**
     * Checks a result, even if it is a duplicate. Returns the event's index in the range if this is its first result,
     * and {@link #NONE} otherwise.
     */
    long take(String result) {
        String id = member(result, "\"eventID\":\"");
        long place = id.isEmpty() ? NONE : traffic.scenario.identifiers().numberOf(UUID.fromString(id)) - first;
        if (place < 0 || place >= count) {
            return NONE;
        }
        boolean repeat = seen.get((int) place);
        seen.set((int) place);
        if (judged) {
            Occurrence event = traffic.occurrence(first + place);
            Reason right = event.reason();
            String reason = member(result, "\"reason\":\"");
            if (!reason.equals(right.key())
                    || !result.contains(right.compliant() ? "\"compliant\":true" : "\"compliant\":false")) {
                wrong.incrementAndGet();
                example = "event " + id + " is " + right.key() + ", and was judged " + reason;
            }
            if (!repeat) {
                permitted.addAndGet(right.compliant() ? 1 : 0);
                listener.accept(event);
            }
        }
        if (repeat) {
            return NONE;
        }
        distinct.incrementAndGet();
        return place;
    }

    long distinct() {
        return distinct.get();
    }

    long permitted() {
        return permitted.get();
    }

    /** Fails if any verdict was wrong. */
    void requireRight() throws IOException {
        if (wrong.get() > 0) {
            throw new IOException(NumberText.number(wrong.get()) + " wrong verdicts; " + example);
        }
    }
}
