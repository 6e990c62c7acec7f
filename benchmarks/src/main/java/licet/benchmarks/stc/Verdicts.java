package licet.benchmarks.stc;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import licet.generator.Occurrence;
import licet.policy.verdict.Reason;

/** Checks the results of a run of events against the generator's verdicts, from their bytes. One thread writes; any may read. */
final class Verdicts {
    static final long NONE = -1;

    private final Traffic traffic;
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
     * Expects the results of so many events from the first on.
     *
     * @param judged false if they are just the events again
     * @param listener hears of each judged event once
     */
    Verdicts(Traffic traffic, long first, int count, boolean judged, Consumer<Occurrence> listener) {
        this.traffic = traffic;
        this.first = first;
        this.count = count;
        this.judged = judged;
        this.listener = listener;
    }

    /** A result as text in which ASCII can be searched for, at the cost of a copy. */
    static String text(byte[] result) {
        return new String(result, StandardCharsets.ISO_8859_1);
    }

    /** The first string under a key, or an empty one. A result's own members precede those of its first verdict. */
    static String member(String result, String quotedKey) {
        int key = result.indexOf(quotedKey);
        int from = key + quotedKey.length();
        return key < 0 ? "" : result.substring(from, result.indexOf('"', from));
    }

    /** Returns the event's place in the run if this is its first result, and else {@link #NONE}. Repeats must be right too. */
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
            throw new IOException(Words.number(wrong.get()) + " wrong verdicts; " + example);
        }
    }
}
