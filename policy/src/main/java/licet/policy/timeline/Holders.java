package licet.policy.timeline;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import licet.policy.model.Version;
import org.jspecify.annotations.Nullable;

/**
 * The versions in force that hold grants, or objections: one for each consent ID. A cookie banner may send the same content
 * under thousands of IDs, so they are also grouped by content, and a verdict needs only the latest of each group.
 */
final class Holders {
    private final Function<Version, List<?>> content;
    private final Map<String, Applied> byId = new HashMap<>();
    private final NavigableMap<Integer, Applied> byPosition = new TreeMap<>();
    private final Map<List<?>, NavigableMap<Integer, Applied>> byContent = new HashMap<>();

    Holders(Function<Version, List<?>> content) {
        this.content = content;
    }

    /** Its ID must have no holder. */
    void add(Applied holder) {
        byId.put(holder.id(), holder);
        byPosition.put(holder.position, holder);
        byContent
                .computeIfAbsent(content.apply(holder.version()), any -> new TreeMap<>())
                .put(holder.position, holder);
    }

    @Nullable
    Applied remove(String id) {
        Applied holder = byId.remove(id);
        if (holder != null) {
            byPosition.remove(holder.position);
            byContent.computeIfPresent(content.apply(holder.version()), (same, group) -> {
                group.remove(holder.position);
                return group.isEmpty() ? null : group;
            });
        }
        return holder;
    }

    @Nullable
    Applied get(String id) {
        return byId.get(id);
    }

    boolean contains(Applied holder) {
        return byPosition.containsKey(holder.position);
    }

    /** In the order of time. */
    Collection<Applied> all() {
        return byPosition.values();
    }

    /** Those that were applied after a position, in the order of time. */
    Collection<Applied> after(int position) {
        return byPosition.tailMap(position, false).values();
    }

    /**
     * Those that no other with the same content makes redundant. A withdrawal reaches a grant by its time or by its receipt,
     * so a version is redundant beside one that is later in both.
     */
    List<Applied> representatives() {
        List<Applied> found = new ArrayList<>();
        for (NavigableMap<Integer, Applied> group : byContent.values()) {
            long latest = Long.MIN_VALUE;
            for (Applied holder : group.descendingMap().values()) {
                if (holder.version().timestamp() <= latest) {
                    break;
                } else if (holder.version().earliest() > latest) {
                    latest = holder.version().earliest();
                    found.add(holder);
                }
            }
        }
        return found;
    }
}
