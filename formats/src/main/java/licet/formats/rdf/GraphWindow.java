package licet.formats.rdf;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import licet.policy.model.Refusal;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.vocabulary.RDF;

/**
 * Finds the records in a stream of statements, in bounded memory.
 *
 * <p>RDF has no order, so no statement ends a record. A record is read once {@link #REACH} statements have followed
 * its first, and a node is forgotten after twice as many have passed without mention of it. Within that distance any
 * order gives the same records. Statements that lie further off are reported, since nothing may be lost silently.
 */
public final class GraphWindow {
    /** How far, in statements, the parts of one record may lie from its start. */
    public static final int REACH = 50_000;

    private static final int CHARACTERS_PER_STATEMENT = 250;
    private static final String TOO_FAR = "keep the statements of a record within " + REACH + " of each other";

    /** Receives what is found. */
    public interface Listener {
        /** Takes a record. Until this returns, {@code describe} gives the statements about a node. */
        void record(long line, Resource node, Function<Resource, Collection<Statement>> describe);

        void lost(long line, String reason);
    }

    private static final class Node {
        final Resource id;
        final long line;
        final Set<Statement> statements = new LinkedHashSet<>(8);
        long weight;
        long mentioned;
        long found = -1;
        boolean used;

        Node(Resource id, long line) {
            this.id = id;
            this.line = line;
        }
    }

    private final Listener listener;
    private final Map<Resource, Node> nodes = new LinkedHashMap<>();
    private final Deque<Node> waiting = new ArrayDeque<>();
    private long clock;
    private long held;

    public GraphWindow(Listener listener) {
        this.listener = listener;
    }

    /**
     * Takes the next statement.
     *
     * @throws Refusal if the document cannot be read within the window
     */
    public void add(long line, Statement written) {
        Statement statement = RecordGraph.normalise(written);
        clock += weight(written);
        if (statement.getPredicate().equals(RdfSchema.IN_LOG)) {
            mention(written.getSubject(), line);
        }
        Node node = mention(statement.getSubject(), line);
        if (node.statements.add(statement)) {
            node.weight += weight(written);
            held += weight(written);
            boolean matters = node.found >= 0
                    || RecordGraph.belongsInRecord(statement)
                    || statement.getPredicate().equals(RdfSchema.ATTRIBUTED_TO);
            if (node.used && matters) {
                throw new Refusal(name(node) + " was read before this statement about it came; " + TOO_FAR);
            }
        }
        if (node.found < 0 && RecordGraph.marksRecord(statement)) {
            node.found = clock;
            waiting.add(node);
        }
        while (!waiting.isEmpty() && clock - waiting.element().found > REACH) {
            emit(waiting.remove());
        }
        forgetOld();
        if (held > 4 * REACH) {
            throw new Refusal("too much is said about the same few nodes; " + TOO_FAR);
        }
    }

    /** Reads what is left, at the end of a whole document. */
    public void finish() {
        waiting.forEach(this::emit);
        waiting.clear();
        nodes.values().forEach(this::requireUsed);
    }

    /**
     * Gives up on a broken document. Its last records may lack statements, so only those are read whose IRI is a hash
     * that will show it.
     *
     * @return what was left unread, to append to a message
     */
    public String abandon() {
        Map<Boolean, List<Node>> hashed =
                waiting.stream().collect(Collectors.partitioningBy(node -> RecordGraph.isHashed(node.id)));
        hashed.getOrDefault(true, List.of()).forEach(this::emit);
        List<Node> unread = hashed.getOrDefault(false, List.of());
        return unread.isEmpty()
                ? "; the rest was not read"
                : "; no record from line " + unread.get(0).line + " on was read, since any of them may be incomplete";
    }

    /** A long statement counts as several. */
    static int weight(Statement statement) {
        int length = statement.getSubject().stringValue().length()
                + statement.getPredicate().stringValue().length()
                + statement.getObject().stringValue().length();
        return 1 + length / CHARACTERS_PER_STATEMENT;
    }

    private Node mention(Resource id, long line) {
        Node known = nodes.remove(id);
        Node node = known != null ? known : new Node(id, line);
        node.mentioned = clock;
        nodes.put(id, node);
        return node;
    }

    private void emit(Node record) {
        listener.record(record.line, record.id, id -> {
            Node node = nodes.get(id);
            return node == null ? List.of() : node.statements;
        });
        markUsed(record);
    }

    /** Whatever a record leads to is accounted for, even if the record was refused before it got there. */
    private void markUsed(Node record) {
        Deque<Node> reached = new ArrayDeque<>(List.of(record));
        record.used = true;
        while (!reached.isEmpty()) {
            for (Statement statement : reached.remove().statements) {
                Node next = RecordGraph.leadsToPart(statement) ? nodes.get(statement.getObject()) : null;
                if (next != null && !next.used && next.found < 0) {
                    next.used = true;
                    reached.add(next);
                }
            }
        }
    }

    private void forgetOld() {
        for (Iterator<Node> oldest = nodes.values().iterator(); oldest.hasNext(); ) {
            Node node = oldest.next();
            if (clock - node.mentioned <= 2 * REACH) {
                return;
            }
            oldest.remove();
            held -= node.weight;
            if (!node.used && has(node, RdfSchema.IN_LOG)) {
                // The entries that follow would all be read without their application.
                throw new Refusal("the log lists " + name(node) + " long before describing it; " + TOO_FAR);
            }
            requireUsed(node);
        }
    }

    private void requireUsed(Node node) {
        if (!node.used && node.statements.stream().anyMatch(RecordGraph::belongsInRecord)) {
            String hint = has(node, RDF.TYPE) ? "" : " and has no type";
            listener.lost(
                    node.line,
                    name(node) + " is part of no event or consent" + hint + (clock > REACH ? "; " + TOO_FAR : ""));
        }
    }

    private static boolean has(Node node, IRI property) {
        return node.statements.stream()
                .anyMatch(statement -> statement.getPredicate().equals(property));
    }

    private static String name(Node node) {
        return node.id.isIRI() ? Refusal.quote(node.id.stringValue()) : "a blank node";
    }
}
