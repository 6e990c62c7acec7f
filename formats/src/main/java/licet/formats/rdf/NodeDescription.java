package licet.formats.rdf;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.jspecify.annotations.Nullable;

/** What a graph says about one node. It remembers which properties were asked for, so that none is passed over. */
final class NodeDescription {
    private final Map<IRI, List<Value>> values = new LinkedHashMap<>();
    private final Set<IRI> asked = new HashSet<>();

    NodeDescription(Collection<Statement> statements) {
        for (Statement statement : statements) {
            values.computeIfAbsent(statement.getPredicate(), key -> new ArrayList<>())
                    .add(statement.getObject());
        }
    }

    boolean isEmpty() {
        return values.isEmpty();
    }

    boolean has(IRI property) {
        return values.containsKey(property);
    }

    List<Value> all(IRI property) {
        asked.add(property);
        return values.getOrDefault(property, List.of());
    }

    @Nullable
    Value optional(IRI property) {
        List<Value> found = all(property);
        if (found.size() > 1) {
            throw new Refusal(RdfSchema.shorten(property), "has " + found.size() + " values, but takes one");
        }
        return found.isEmpty() ? null : found.get(0);
    }

    Value one(IRI property) {
        Value value = optional(property);
        if (value == null) {
            throw new Refusal(RdfSchema.shorten(property) + " is missing");
        }
        return value;
    }

    @Nullable
    String text(IRI property) {
        Value value = optional(property);
        return value == null ? null : value.stringValue();
    }

    boolean flag(IRI property) {
        String text = text(property);
        return "true".equals(text) || "1".equals(text);
    }

    long integer(IRI property, long otherwise) {
        String text = text(property);
        try {
            return text == null ? otherwise : Long.parseLong(text.strip().replaceFirst("\\.0{1,2}$", ""));
        } catch (NumberFormatException e) {
            throw new Refusal(
                    RdfSchema.shorten(property), Refusal.quote(String.valueOf(text)) + " is not a whole number");
        }
    }

    /** An unknown property might have narrowed a consent. */
    void refuseRest() {
        List<IRI> rest = rest();
        if (!rest.isEmpty()) {
            throw new Refusal(unknown(rest.get(0)) + hint(rest.get(0), asked));
        }
    }

    /** Drops an event's unknown properties, unless one looks like a slip of the pen for one that the node lacks. */
    void dropRest(BiConsumer<IRI, List<Value>> drop, Consumer<String> warn) {
        for (IRI property : rest()) {
            String hint = hint(
                    property,
                    asked.stream().filter(known -> !values.containsKey(known)).toList());
            if (!hint.isEmpty()) {
                throw new Refusal(unknown(property) + hint);
            }
            drop.accept(property, List.copyOf(values.get(property)));
            warn.accept(unknown(property) + " was dropped");
        }
    }

    static Resource node(IRI property, Value value) {
        if (value instanceof Resource node) {
            return node;
        }
        throw new Refusal(RdfSchema.shorten(property), "expected a node, found " + Refusal.quote(value.stringValue()));
    }

    private List<IRI> rest() {
        return values.keySet().stream()
                .filter(property -> !asked.contains(property) && !RdfSchema.REMARKS.contains(property))
                .toList();
    }

    private static String hint(IRI property, Collection<IRI> candidates) {
        Map<String, IRI> known = new HashMap<>();
        candidates.forEach(candidate -> known.put(candidate.getLocalName(), candidate));
        return NearMiss.of(property.getLocalName(), known.keySet())
                .map(name -> "; did you mean " + RdfSchema.shorten(requireNonNull(known.get(name))) + "?")
                .orElse("");
    }

    private static String unknown(IRI property) {
        return "unknown property " + Refusal.quote(RdfSchema.shorten(property));
    }
}
