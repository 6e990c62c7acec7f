package licet.launcher.backup;

import java.util.EnumMap;
import java.util.Map;

/** Counts an archive's entries, for the user. */
final class Contents {
    private final Map<Entry.Kind, Long> counts = new EnumMap<>(Entry.Kind.class);

    void add(Entry entry) {
        counts.merge(entry.kind(), 1L, Long::sum);
    }

    private long of(Entry.Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    @Override
    public String toString() {
        return "consent log %d, results %d, events to judge %d, refused records %d, audit entries %d"
                .formatted(
                        of(Entry.Kind.VERSION) + of(Entry.Kind.CHANGE),
                        of(Entry.Kind.RESULT),
                        of(Entry.Kind.EVENT),
                        of(Entry.Kind.REFUSED),
                        of(Entry.Kind.AUDIT));
    }
}
