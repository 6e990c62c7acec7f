package licet.policy.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Interner;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.LegalBasis;
import licet.policy.model.NearMiss;
import licet.policy.model.Policy;
import licet.policy.model.Refusal;
import licet.policy.model.Spl;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.vocabulary.Spelling;
import org.jspecify.annotations.Nullable;

/** Reads and writes one policy or objection. */
public final class PolicyJson {
    /** Each attribute under its own key and under SPECIAL's: {@code data} and {@code dataCollection}. */
    static final Map<String, Attribute> ATTRIBUTES = new HashMap<>();

    private static final List<String> NOTES = List.of("_id", "explanation");
    private static final Set<String> POLICY_KEYS = new HashSet<>(List.of("_id", "explanation", "also", "legalBasis"));

    /** Many people agree to the same few policies, and caches hold them all. */
    private static final Interner<Policy> POLICIES = Interner.newWeakInterner();

    private record Read(Policy policy, int terms) {}

    /** Policies of five plain terms, which most are, by their JSON. */
    private static final Cache<JsonNode, Read> READ =
            Caffeine.newBuilder().maximumSize(20_000).executor(Runnable::run).build();

    /** Policies that Licet wrote, by their bytes. */
    private static final Cache<String, Policy> STORED = Caffeine.newBuilder()
            .maximumWeight(8_000_000)
            .<String, Policy>weigher((text, policy) -> text.length())
            .executor(Runnable::run)
            .build();

    private static final LoadingCache<Policy, SerializedString> WRITTEN = written(ValueWriter.FULL);

    static {
        for (Attribute attribute : Attribute.ALL) {
            ATTRIBUTES.put(attribute.key(), attribute);
            ATTRIBUTES.put(attribute.key() + "Collection", attribute);
        }
        POLICY_KEYS.addAll(ATTRIBUTES.keySet());
    }

    private PolicyJson() {}

    /** Reads a policy on its own, as a consent or an application holds it. */
    public static Policy read(JsonNode node, Version.Kind kind) {
        return read("", node, kind, new ValueReader());
    }

    /** Reads the attributes that an object states, ignoring its other keys. */
    public static Terms readTerms(JsonNode node) {
        return terms("", node, new ValueReader(), true);
    }

    /** Reads a policy that describes a use of data, so that a missing attribute can safely mean "any". */
    public static Terms readUse(JsonNode node) {
        requireKeys("", node, POLICY_KEYS);
        return readTerms(node).filledWithAny();
    }

    public static void write(JsonGenerator out, Policy policy) throws IOException {
        out.writeRawValue(WRITTEN.get(policy));
    }

    /** Policies are interned, so their JSON is kept by identity for as long as they live. */
    static LoadingCache<Policy, SerializedString> written(ValueWriter values) {
        return Caffeine.newBuilder()
                .weakKeys()
                .executor(Runnable::run)
                .build(policy ->
                        new SerializedString(new String(Json.write(out -> write(out, policy, values)), UTF_8)));
    }

    public static Refusal missing(String field, Attribute attribute) {
        String any = attribute == Attribute.STORAGE ? Spl.ANY_LOCATION : attribute.top();
        return new Refusal(
                field, "\"" + attribute.key() + "\" is missing; to allow any, write " + Spelling.shorten(any));
    }

    static Policy read(String field, JsonNode node, Version.Kind kind, ValueReader values) {
        boolean plain = kind == Version.Kind.CONSENT && node.size() == Attribute.ALL.size() && isFlat(node);
        Read known = plain ? READ.getIfPresent(node) : null;
        if (known != null) {
            values.count(field, known.terms);
            return known.policy;
        }
        int before = values.terms();
        Policy policy = parse(field, node, kind, values);
        if (plain && policy.notes() == null) {
            READ.put(node.deepCopy(), new Read(policy, values.terms() - before));
        }
        return policy;
    }

    private static boolean isFlat(JsonNode node) {
        for (JsonNode value : node) {
            if (!value.isTextual()) {
                return false;
            }
        }
        return true;
    }

    private static Policy parse(String field, JsonNode node, Version.Kind kind, ValueReader values) {
        requireKeys(field, node, POLICY_KEYS);
        Terms terms = terms(field, node, values, true);
        if (terms.also() == null && !terms.missing().isEmpty()) {
            throw missing(field, terms.missing().get(0));
        }
        ObjectNode notes = Json.object();
        NOTES.stream().filter(node::hasNonNull).forEach(key -> notes.set(key, node.get(key)));
        return POLICIES.intern(new Policy(
                terms,
                basis(within(field, "legalBasis"), node.get("legalBasis"), kind),
                notes.isEmpty() ? null : Json.canonical(notes)));
    }

    /** Reads the policy at which a parser of the bytes stands, and leaves the parser at its end. */
    static Policy readOwn(byte[] bytes, JsonParser in) throws IOException {
        int start = (int) in.currentTokenLocation().getByteOffset();
        int end = (int) in.skipChildren().currentLocation().getByteOffset();
        if (start < 0) {
            throw new Refusal("the record is not UTF-8");
        }
        return STORED.get(
                new String(bytes, start, end - start, StandardCharsets.ISO_8859_1),
                text -> read(Json.parseOwn(Arrays.copyOfRange(bytes, start, end)), Version.Kind.APPLICATION));
    }

    static Terms readObjection(String field, JsonNode node, ValueReader values) {
        requireKeys(field, node, ATTRIBUTES.keySet());
        Terms terms = terms(field, node, values, false);
        if (terms.equals(Terms.NONE)) {
            throw new Refusal(
                    field, "names no attribute; to object to everything, write {\"purpose\": \"spl:AnyPurpose\"}");
        }
        return terms;
    }

    private static void write(JsonGenerator out, Policy policy, ValueWriter values) throws IOException {
        out.writeStartObject();
        values.terms(out, policy.terms());
        if (policy.legalBasis() != null) {
            out.writeStringField("legalBasis", policy.legalBasis().key());
        }
        if (policy.notes() != null) {
            for (Map.Entry<String, JsonNode> note :
                    Json.parseOwn(policy.notes().getBytes(UTF_8)).properties()) {
                out.writeFieldName(note.getKey());
                out.writeTree(note.getValue());
            }
        }
        out.writeEndObject();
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

    private static @Nullable LegalBasis basis(String field, @Nullable JsonNode node, Version.Kind kind) {
        String written = Names.optional(field, node);
        if (written == null || written.equalsIgnoreCase("consent")) {
            return null;
        }
        if (kind != Version.Kind.APPLICATION) {
            throw new Refusal(field, "only an application's policy can have a legal basis other than consent");
        }
        for (LegalBasis basis : LegalBasis.values()) {
            if (basis.key().equalsIgnoreCase(written)) {
                return basis;
            }
        }
        throw new Refusal(
                field,
                Refusal.quote(written) + " is not one of "
                        + Arrays.stream(LegalBasis.values())
                                .map(LegalBasis::key)
                                .toList());
    }

    private static String within(String field, String key) {
        return field.isEmpty() ? key : field + "." + key;
    }
}
