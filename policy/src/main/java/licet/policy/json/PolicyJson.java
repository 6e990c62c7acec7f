package licet.policy.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.LegalBasis;
import licet.policy.model.NearMiss;
import licet.policy.model.Policy;
import licet.policy.model.Refusal;
import licet.policy.model.SpecialCondition;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.verdict.Admission;
import org.jspecify.annotations.Nullable;

/** Reads and writes one policy or objection. */
public final class PolicyJson {
    /** Each attribute under its own key and under SPECIAL's: {@code data} and {@code dataCollection}. */
    static final Map<String, Attribute> ATTRIBUTES = new HashMap<>();

    private static final List<String> NOTES = List.of("_id", "explanation");
    private static final Set<String> POLICY_KEYS =
            new HashSet<>(List.of("_id", "explanation", "also", "legalBasis", "condition"));

    /**
     * The latest policies, by their hashes. Where many people agree to the same few, caches hold each once. Where all differ, a map
     * would only fill the heap and the processor's cache. A race loses an entry.
     */
    private static final @Nullable Policy[] RECENT = new Policy[1 << 13];

    private static final int MAX_SHARED_WEIGHT = 4_096;

    static {
        for (Attribute attribute : Attribute.ALL) {
            ATTRIBUTES.put(attribute.key(), attribute);
            ATTRIBUTES.put(attribute.key() + "Collection", attribute);
        }
        POLICY_KEYS.addAll(ATTRIBUTES.keySet());
    }

    private PolicyJson() {}

    /** Whether a key names an attribute. */
    public static boolean isAttribute(String key) {
        return ATTRIBUTES.containsKey(key);
    }

    /** Reads a policy on its own, as a consent or an application holds it. */
    public static Policy read(JsonNode node, Version.Kind kind) {
        return read("", node, kind, new ValueReader());
    }

    /** Reads the attributes that an object states, ignoring its other keys. */
    public static Terms readTerms(JsonNode node) {
        return terms("", node, new ValueReader(), true);
    }

    /** The same for what is to be put into words, which may join an event's terms with those of all its application's policies. */
    public static Terms readShown(JsonNode node) {
        return terms("", node, ValueReader.forWords(), true);
    }

    /** Reads a policy that describes a use of data, so that a missing attribute can safely mean "any". */
    public static Terms readUse(JsonNode node) {
        requireKeys("", node, POLICY_KEYS);
        return readTerms(node).filledWithAny();
    }

    public static JsonNode tree(Policy policy) {
        JsonBytes out = new JsonBytes();
        write(out, policy, ValueWriter.FULL);
        return Json.parseOwn(out.finish());
    }

    static Policy read(String field, JsonNode node, Version.Kind kind, ValueReader values) {
        requireKeys(field, node, POLICY_KEYS);
        Terms terms = terms(field, node, values, true);
        if (terms.also() == null && !terms.isComplete()) {
            throw Admission.missing(field, terms.missing().get(0));
        }
        ObjectNode notes = Json.object();
        for (String key : NOTES) {
            if (node.hasNonNull(key)) {
                notes.set(key, node.get(key));
            }
        }
        String basisField = within(field, "legalBasis");
        LegalBasis basis = basis(basisField, Names.optional(basisField, node.get("legalBasis")));
        if (basis != null && kind != Version.Kind.APPLICATION) {
            throw new Refusal(basisField, "only an application's policy can have a legal basis other than consent");
        }
        String conditionField = within(field, "condition");
        SpecialCondition condition = condition(conditionField, Names.optional(conditionField, node.get("condition")));
        if (condition != null && basis == null) {
            throw new Refusal(conditionField, "belongs beside the \"legalBasis\" of an application's policy");
        }
        return shared(new Policy(terms, basis, condition, notes.isEmpty() ? null : Json.canonical(notes)));
    }

    static Policy shared(Policy policy) {
        int slot = ((policy.hashCode() * 0x9E3779B9) >>> 16) & (RECENT.length - 1);
        Policy known = RECENT[slot];
        if (known != null && known.equals(policy)) {
            return known;
        } else if (policy.weight() <= MAX_SHARED_WEIGHT) {
            RECENT[slot] = policy;
        }
        return policy;
    }

    /** Reads an objection, or what a record withdraws. */
    static Terms readScope(String field, JsonNode node, ValueReader values) {
        requireKeys(field, node, ATTRIBUTES.keySet());
        Terms terms = terms(field, node, values, false);
        if (terms.equals(Terms.NONE)) {
            throw new Refusal(field, "names no attribute; to mean everything, write {\"purpose\": \"spl:AnyPurpose\"}");
        }
        return terms;
    }

    static void write(JsonBytes out, Policy policy, ValueWriter values) {
        values.terms(out.raw('{'), policy.terms(), false);
        if (policy.legalBasis() != null) {
            out.next().raw("\"legalBasis\":").text(policy.legalBasis().key());
        }
        if (policy.condition() != null) {
            out.next().raw("\"condition\":").text(policy.condition().key());
        }
        String notes = policy.notes();
        if (notes != null) {
            out.next().raw(notes.substring(1, notes.length() - 1).getBytes(UTF_8));
        }
        out.raw('}');
    }

    static Terms terms(String field, JsonNode node, ValueReader values, boolean withAlso) {
        Map<Attribute, Expression> stated = new EnumMap<>(Attribute.class);
        for (Map.Entry<String, JsonNode> entry : node.properties()) {
            Attribute attribute = ATTRIBUTES.get(entry.getKey());
            if (attribute == null || entry.getValue().isNull()) {
                continue;
            }
            Expression value = values.attribute(within(field, entry.getKey()), attribute, entry.getValue());
            Expression other = stated.put(attribute, value);
            if (other != null && !other.equals(value)) {
                throw new Refusal(
                        field,
                        "\"%s\" and \"%<sCollection\" are the same attribute, but differ".formatted(attribute.key()));
            }
        }
        boolean also = withAlso && node.hasNonNull("also");
        return Terms.of(stated, also ? values.also(within(field, "also"), node.get("also")) : null);
    }

    static void requireObject(String field, JsonNode node) {
        if (!node.isObject()) {
            throw new Refusal(field, "expected a JSON object, found " + Names.describe(node));
        }
    }

    /** A misspelt key might have narrowed a consent, so none is passed over. */
    static void requireKeys(String field, JsonNode node, Set<String> known) {
        requireObject(field, node);
        node.fieldNames().forEachRemaining(key -> {
            if (!known.contains(key)) {
                throw new Refusal(field, "unknown key " + Refusal.quote(key) + NearMiss.hint(key, known));
            }
        });
    }

    /** Reads a legal basis; null for none, and for consent. */
    public static @Nullable LegalBasis basis(String field, @Nullable String written) {
        return written == null || written.equalsIgnoreCase("consent")
                ? null
                : oneOf(field, written, LegalBasis.values(), LegalBasis::key);
    }

    public static @Nullable SpecialCondition condition(String field, @Nullable String written) {
        return written == null ? null : oneOf(field, written, SpecialCondition.values(), SpecialCondition::key);
    }

    private static <T> T oneOf(String field, String written, T[] choices, Function<T, String> key) {
        return Arrays.stream(choices)
                .filter(choice -> key.apply(choice).equalsIgnoreCase(written))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        field,
                        Refusal.quote(written) + " is not one of "
                                + Arrays.stream(choices).map(key).toList()));
    }

    private static String within(String field, String key) {
        return field.isEmpty() ? key : field + "." + key;
    }
}
