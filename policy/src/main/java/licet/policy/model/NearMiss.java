package licet.policy.model;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that a writer probably meant. */
public final class NearMiss {
    private static final Pattern SEPARATORS = Pattern.compile("[\\s_.-]");

    private NearMiss() {}

    /** The nearest name if it differs by a slip only: case, separators, two swapped letters, or an edit or two. */
    public static Optional<String> of(String written, Collection<String> names) {
        String plain = plain(written);
        return nearest(written, names).filter(name -> {
            int distance = distance(plain, plain(name));
            return distance <= (plain(name).length() < 6 ? 1 : 2) || (distance == 2 && sameLetters(plain, plain(name)));
        });
    }

    /** The nearest name, however far. */
    public static Optional<String> nearest(String written, Collection<String> names) {
        String plain = plain(written.substring(0, Math.min(written.length(), 64)));
        return names.stream()
                .map(name -> Map.entry(name, distance(plain, plain(name))))
                .min(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey);
    }

    /** A hint to append to a message; empty if nothing is near. */
    public static String hint(String written, Collection<String> names) {
        return of(written, names)
                .map(name -> "; did you mean \"" + name + "\"?")
                .orElse("");
    }

    private static boolean sameLetters(String a, String b) {
        return Arrays.equals(a.chars().sorted().toArray(), b.chars().sorted().toArray());
    }

    private static int distance(String a, String b) {
        return LevenshteinDistance.getDefaultInstance().apply(a, b);
    }

    private static String plain(String name) {
        return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
