package licet.policy.model;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what a function gave for keys that are few in practice, such as terms. A hit is one plain lookup, which an event
 * can afford dozens of times; a cache that ranks its entries costs several times as much. So it has no order of eviction, and
 * forgets everything when it is full. Safe to share between threads.
 */
public final class Memo<K, V> {
    private final Map<K, V> values = new ConcurrentHashMap<>();
    private final AtomicLong weight = new AtomicLong();
    private final long capacity;
    private final ToIntBiFunction<K, V> weigher;

    public Memo(long capacity, ToIntBiFunction<K, V> weigher) {
        this.capacity = capacity;
        this.weigher = weigher;
    }

    public @Nullable V get(K key) {
        return values.get(key);
    }

    /** In a race the function runs twice. */
    public V get(K key, Function<K, V> function) {
        V known = values.get(key);
        return known != null ? known : put(key, function.apply(key));
    }

    /** Returns the value. */
    public V put(K key, V value) {
        if (weight.addAndGet(weigher.applyAsInt(key, value)) > capacity) {
            values.clear();
            weight.set(0);
        } else {
            values.put(key, value);
        }
        return value;
    }
}
