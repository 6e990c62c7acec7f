package licet.formats.rdf;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import licet.policy.json.DroppedKeys;
import licet.policy.model.Attribute;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import org.apache.commons.codec.digest.DigestUtils;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.jspecify.annotations.Nullable;

/** Applies the rules of {@link DroppedKeys} to the unknown properties of one event in RDF. */
final class DroppedProperties {
    private final Function<Resource, Collection<Statement>> describe;
    private final Set<Value> seen = new HashSet<>();
    private final Set<String> dropped = new TreeSet<>();

    DroppedProperties(Function<Resource, Collection<Statement>> describe) {
        this.describe = describe;
    }

    /** Refuses a property that leads to a node with attributes. */
    void drop(IRI property, List<Value> values) {
        values.forEach(value -> visit(property, property.stringValue(), value, 0));
    }

    /** The ID of an event that states none; null if nothing was dropped. */
    @Nullable
    String eventId() {
        return dropped.isEmpty() ? null : DroppedKeys.digest(String.join("", dropped));
    }

    /** A blank node's label differs from one reading to the next, so the digest takes what the node holds. */
    private void visit(IRI outermost, String path, Value value, int depth) {
        if (!value.isBNode()) {
            dropped.add(DigestUtils.sha256Hex(path + " " + value.stringValue()));
        }
        if (!(value instanceof Resource node) || !seen.add(node)) {
            return;
        }
        Collection<Statement> statements = describe.apply(node);
        if (statements.stream().anyMatch(RecordGraph::marksRecord)) {
            // A link to another record, such as the previous entry, says nothing of this event's attributes.
            return;
        }
        if (depth > Limits.DEPTH) {
            throw new Refusal(
                    RdfSchema.shorten(outermost), "is nested deeper than the limit of " + Limits.DEPTH + " levels");
        }
        for (Statement statement : statements) {
            IRI property = statement.getPredicate();
            if (Attribute.ALL.stream()
                    .anyMatch(attribute -> attribute.property().equals(property.stringValue()))) {
                throw new Refusal("unknown property " + Refusal.quote(RdfSchema.shorten(outermost))
                        + " holds the attribute " + RdfSchema.shorten(property)
                        + ", so dropping it could change the verdict; use splog:logEntryContent");
            }
            if (node.isBNode()) {
                visit(outermost, DigestUtils.sha256Hex(path + " " + property), statement.getObject(), depth + 1);
            }
        }
    }
}
