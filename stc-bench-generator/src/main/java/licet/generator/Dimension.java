package licet.generator;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The values that one attribute of a policy can take, already serialised, and a table of which covers which. */
final class Dimension {
    /** A value in both formats. */
    record Spelled(String json, String turtle) {}

    private final List<Spelled> stated;
    private final List<Spelled> granted;
    private final BitSet[] covered;
    private final int[][] under;

    /**
     * Events use the {@code stated} values. Consents use the {@code granted} ones, each of which covers some stated
     * values.
     */
    <S, G> Dimension(
            List<S> stated,
            Function<S, Spelled> spellStated,
            List<G> granted,
            Function<G, Spelled> spellGranted,
            BiPredicate<G, S> covers) {
        this.stated = stated.stream().map(spellStated).toList();
        this.granted = granted.stream().map(spellGranted).toList();
        covered = new BitSet[granted.size()];
        under = new int[granted.size()][];
        for (int i = 0; i < granted.size(); i++) {
            G grant = granted.get(i);
            under[i] = IntStream.range(0, stated.size())
                    .filter(value -> covers.test(grant, stated.get(value)))
                    .toArray();
            covered[i] = new BitSet();
            Arrays.stream(under[i]).forEach(covered[i]::set);
        }
    }

    Spelled stated(int value) {
        return stated.get(value);
    }

    Spelled granted(int grant) {
        return granted.get(grant);
    }

    boolean covers(int grant, int value) {
        return covered[grant].get(value);
    }

    int anyGrant(SplittableRandom random) {
        return random.nextInt(granted.size());
    }

    int anyValue(SplittableRandom random) {
        return random.nextInt(stated.size());
    }

    /** So many different values, or all if there are fewer. */
    int[] anyValues(int count, SplittableRandom random) {
        return random.ints(0, stated.size())
                .distinct()
                .limit(Math.min(count, stated.size()))
                .toArray();
    }

    int valueUnder(int grant, SplittableRandom random) {
        return under[grant][random.nextInt(under[grant].length)];
    }

    /** The index of the granted value that is exactly this term. */
    int grantOf(String iri) {
        return granted.stream().map(Spelled::turtle).toList().indexOf("<" + iri + ">");
    }
}
