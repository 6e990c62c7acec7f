package licet.policy.compiled;

import java.util.List;
import java.util.function.Supplier;
import licet.policy.model.Expression;
import org.jspecify.annotations.Nullable;

/** A use of data, compiled: the left side of a subsumption. Safe to share between threads. */
public final class Usage {
    private final Supplier<Trees> trees;
    private final Grid.@Nullable Selection selection;

    /** A verdict and its explanation ask about one permission in turn. A race only repeats the work. */
    private @Nullable Match last;

    Usage(Trees trees) {
        this(null, () -> trees);
    }

    /** A selection needs its trees only where a {@link Match} does not settle the question. */
    Usage(Grid.@Nullable Selection selection, Supplier<Trees> trees) {
        this.selection = selection;
        this.trees = trees;
    }

    /** With every term resolved. */
    public Expression expression() {
        return selection != null ? selection.terms().expression() : trees().expression();
    }

    /** Union-free expressions of which one is unsatisfiable if any part of the usage is; empty if there are too many. */
    public List<Expression> representatives() {
        return trees().representatives();
    }

    /** The number of trees, as a measure of its memory. */
    public int size() {
        return selection != null ? selection.choices().length : trees().size();
    }

    /** Whether some part is unsatisfiable. */
    public Finding contradiction() {
        return selection != null ? Finding.NO : trees().contradiction();
    }

    Trees trees() {
        return trees.get();
    }

    /** Null if it takes the trees to tell. */
    @Nullable
    Match match(Grid.Demand @Nullable [] table) {
        if (selection == null || table == null) {
            return null;
        }
        Match match = last;
        if (match == null || match.table != table) {
            match = new Match(table, selection);
            last = match;
        }
        return match.isCertain() ? match : null;
    }
}
