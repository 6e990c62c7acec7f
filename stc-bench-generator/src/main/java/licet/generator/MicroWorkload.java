package licet.generator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.model.Attribute;
import licet.policy.model.Refusal;
import licet.policy.model.Spl;
import licet.policy.vocabulary.Hierarchy;
import licet.policy.vocabulary.Vocabulary;

/**
 * The consents and events of the micro benchmarks, in the JSON of SPECIAL's generator and over the built-in vocabulary.
 * Each consent is a union of random policies: from a catalogue if they are to be drawn as a business's, or else its own. It is computed from the seed and the subject's
 * number, so none is held in memory. About half of the events fall under a policy of their subject, and the others
 * under any other.
 */
public final class MicroWorkload {
    /** 1 March 2024, when every consent is given. */
    public static final long START = 1_709_251_200_000L;

    private static final int CATALOGUE = 1_000;
    private static final int APPLICATIONS = 10;

    private final long seed;
    private final int policies;
    private final boolean repeated;
    private final List<Map<Attribute, String>> catalogue = new ArrayList<>();
    private final Map<String, List<String>> narrower = new HashMap<>();

    /** {@code policies} is the number in each consent. */
    public MicroWorkload(Vocabulary vocabulary, long seed, int policies, Recipe.Drawing drawing) {
        if (policies < 1 || policies > CATALOGUE) {
            throw new Refusal("a consent can have 1 to " + CATALOGUE + " policies");
        }
        this.seed = seed;
        this.policies = policies;
        repeated = drawing == Recipe.Drawing.BUSINESS;
        Hierarchy hierarchy = vocabulary.hierarchy();
        hierarchy
                .classes()
                .forEach(iri -> narrower.put(
                        iri, hierarchy.descendants(iri).stream().sorted().toList()));
        SplittableRandom random = new SplittableRandom(seed);
        Set<Map<Attribute, String>> distinct = new LinkedHashSet<>();
        while (distinct.size() < CATALOGUE) {
            distinct.add(draw(random));
        }
        catalogue.addAll(distinct);
    }

    private Map<Attribute, String> draw(SplittableRandom random) {
        Map<Attribute, String> policy = new EnumMap<>(Attribute.class);
        Attribute.ALL.forEach(attribute -> policy.put(
                attribute, under(attribute == Attribute.STORAGE ? Spl.ANY_LOCATION : attribute.top(), random)));
        return policy;
    }

    public static String subject(int number) {
        return new UUID(0x5eed_0000_0000_4000L, 0x9E37_79B9_7F4A_7C15L * (number + 1)).toString();
    }

    public byte[] consent(int subject) {
        return Json.write(out -> {
            out.writeStartObject();
            out.writeNumberField("timestamp", START);
            out.writeStringField("userID", subject(subject));
            out.writeArrayFieldStart("simplePolicies");
            for (Map<Attribute, String> policy : policiesOf(subject)) {
                out.writeStartObject();
                for (Map.Entry<Attribute, String> term : policy.entrySet()) {
                    out.writeStringField(term.getKey().key() + "Collection", term.getValue());
                }
                out.writeEndObject();
            }
            out.writeEndArray();
            out.writeEndObject();
        });
    }

    /** Returns the event with the given number, which is dated that many milliseconds after {@link #START}. */
    public byte[] event(int subject, long number) {
        SplittableRandom random = new SplittableRandom(seed ^ Long.reverse(number + 1));
        Map<Attribute, String> policy = random.nextBoolean()
                ? policiesOf(subject).get(random.nextInt(policies))
                : repeated ? catalogue.get(random.nextInt(CATALOGUE)) : draw(random);
        return Json.write(out -> {
            out.writeStartObject();
            out.writeNumberField("timestamp", START + number);
            out.writeStringField("eventID", new UUID(random.nextLong(), number).toString());
            out.writeStringField("userID", subject(subject));
            out.writeStringField("process", "application-" + random.nextInt(APPLICATIONS));
            for (Map.Entry<Attribute, String> term : policy.entrySet()) {
                out.writeStringField(term.getKey().key(), under(term.getValue(), random));
            }
            out.writeEndObject();
        });
    }

    /** The terms of each policy in a subject's consent. */
    public List<Map<Attribute, String>> policiesOf(int subject) {
        SplittableRandom random = new SplittableRandom(seed + 1 + subject);
        return (repeated
                        ? random.ints(0, CATALOGUE).distinct().mapToObj(catalogue::get)
                        : Stream.generate(() -> draw(random)))
                .limit(policies)
                .toList();
    }

    private String under(String iri, SplittableRandom random) {
        List<String> choices = requireNonNull(narrower.get(iri));
        return choices.get(random.nextInt(choices.size()));
    }
}
