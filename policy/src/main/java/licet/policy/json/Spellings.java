package licet.policy.json;

import java.util.Arrays;
import java.util.function.ToIntFunction;
import licet.policy.model.Memo;
import org.jspecify.annotations.Nullable;

/** Remembers what pieces of JSON meant, by their bytes. Safe to share between threads. */
final class Spellings<V> {
    private static final int RECENT = 512;

    /** Terms of one namespace differ at their end. */
    private static final int TELLING_BYTES = 16;

    /** Some bytes, compared by content. */
    @SuppressWarnings("ArrayRecordComponent") // It compares the content.
    private record Span(byte[] bytes, int from, int to) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Span that && Arrays.equals(bytes, from, to, that.bytes, that.from, that.to);
        }

        @Override
        public int hashCode() {
            return PlainText.hash(bytes, from, to);
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
    private record Entry<V>(byte[] json, V meaning) {}

    private final Memo<Span, Entry<V>> all;

    /** Saves hashing all of a piece. A race only loses an entry. */
    @SuppressWarnings("unchecked") // It starts empty.
    private final @Nullable Entry<V>[] recent = (Entry<V>[]) new Entry<?>[RECENT];

    Spellings(int capacity, ToIntFunction<V> weigher) {
        all = new Memo<>(capacity, (span, entry) -> span.to + weigher.applyAsInt(entry.meaning));
    }

    @Nullable
    V get(byte[] bytes, int from, int to) {
        int slot = PlainText.hash(bytes, Math.max(from, to - TELLING_BYTES), to) & (RECENT - 1);
        Entry<V> entry = recent[slot];
        if (entry == null || entry.json.length != to - from || !PlainText.startsWith(bytes, from, to, entry.json)) {
            entry = all.get(new Span(bytes, from, to));
            recent[slot] = entry;
        }
        return entry == null ? null : entry.meaning;
    }

    /** Keeps the array, and returns the meaning. */
    V put(byte[] json, V meaning) {
        return all.put(new Span(json, 0, json.length), new Entry<>(json, meaning)).meaning;
    }
}
