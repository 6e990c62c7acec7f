package licet.formats.csv;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import licet.formats.input.ColumnMapping;
import licet.formats.input.InputOptions.Content;
import licet.formats.input.RecordSink;

/** Suggests options for a table that cannot be read without them. It goes by the columns' names, and nothing is ever read by its guesses. */
final class MappingAdvice {
    private record Guess(String meaning, Pattern name) {
        Guess(String meaning, String name) {
            this(meaning, Pattern.compile(name));
        }
    }

    private static final String WHEN = ".*(time|date|at|on)";

    /** In order of preference. The names are as {@link ColumnMapping#plain} gives them. */
    private static final List<Guess> FIELDS = List.of(
            new Guess(
                    "userID",
                    "(user|customer|visitor|contact|member|client|subscriber|person|account)(id|uuid|key|number)?"),
            new Guess("userID", "e?mail(address)?"),
            new Guess(ColumnMapping.WITHDRAWN_AT, "(unsub|optout|optedout|withdraw|revoke)" + WHEN),
            new Guess(ColumnMapping.GRANTED_AT, "confirm" + WHEN),
            new Guess(ColumnMapping.GRANTED_AT, "(subscribe|optin|optedin)" + WHEN),
            new Guess(ColumnMapping.STATUS, ".*(status|state)"),
            new Guess(
                    "timestamp", "(consent|event|created|updated|changed|logged)?(time(stamp)?|date(time)?|at)(utc)?"),
            new Guess("purpose", "topic|list(name)?|category"),
            new Guess("process", "app|service(name)?|system"));

    private static final List<Guess> PURPOSES = List.of(
            new Guess("svpu:Marketing", "(marketing|advertising|advertisement|ads|targeting)(cookies)?"),
            new Guess("svpu:Develop", "(analytics|statistics|performance)(cookies)?"),
            new Guess("svpu:Custom", "(preferences|functional|functionality|personali[sz]ation)(cookies)?"),
            new Guess("svpu:News", "newsletters?"));

    private static final Map<String, String> DEFAULTS = new TreeMap<>(Map.of(
            "data", "svd:Online", "processing", "spl:AnyProcessing", "recipient", "svr:Ours", "storage", "svl:EU"));

    private MappingAdvice() {}

    static void give(List<String> names, ColumnMapping mapping, RecordSink sink) {
        boolean consents = mapping.content() == Content.CONSENTS;
        Set<String> held = new HashSet<>(mapping.defaults().keySet());
        List<String> left = new ArrayList<>();
        for (String name : names) {
            String field = mapping.field(name);
            if (field != null) {
                held.add(field.startsWith(ColumnMapping.PURPOSE) ? "purpose" : field);
            } else if (!mapping.ignores(name)) {
                left.add(name);
            }
        }
        List<String> options = new ArrayList<>();
        for (Guess guess : FIELDS) {
            if (mapping.fields().contains(guess.meaning) && !held.contains(guess.meaning)) {
                take(guess, left).ifPresent(name -> {
                    held.add(guess.meaning);
                    options.add((consents ? "--column " : "--event-column ") + quoted(guess.meaning + "=" + name));
                });
            }
        }
        for (Guess guess : consents && !held.contains("purpose") ? PURPOSES : List.<Guess>of()) {
            take(guess, left).ifPresent(name -> {
                held.add("purpose");
                options.add("--purpose-column " + quoted(name + "=" + guess.meaning));
            });
        }
        if (consents) {
            Map<String, String> defaults = new TreeMap<>(DEFAULTS);
            defaults.put("purpose", "svpu:News");
            defaults.keySet().removeAll(held);
            defaults.forEach((field, value) -> options.add("--default " + field + "=" + value));
        }
        if (!left.isEmpty()) {
            options.add("--ignore-other-columns");
        }
        if (!names.isEmpty() && mapping.content() != Content.APPLICATIONS) {
            sink.note("suggested options, to check against what people were asked: " + String.join(" ", options));
        }
    }

    private static Optional<String> take(Guess guess, List<String> names) {
        Optional<String> found = names.stream()
                .filter(name -> guess.name.matcher(ColumnMapping.plain(name)).matches())
                .findFirst();
        found.ifPresent(names::remove);
        return found;
    }

    /** For a shell. */
    private static String quoted(String word) {
        return word.matches("[\\w=:.-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
