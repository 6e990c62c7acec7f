package licet.policy.compiled;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import licet.policy.model.Expression;
import licet.policy.model.Terms;
import licet.policy.vocabulary.Vocabulary;
import org.jspecify.annotations.Nullable;
import org.semanticweb.owlapi.model.OWLAxiom;

/** Compiles each side of a subsumption on its own, against one vocabulary. Safe to share between threads. */
public final class PolicyCompiler {
    private static final int CACHED_CLAUSES = 200_000;
    private static final int CACHED_TREES = 100_000;

    /** A cached policy counts as one more tree or clause for so many bytes of its terms. */
    public static final int TREE_BYTES = 1 << 9;

    private final Vocabulary vocabulary;
    private final Symbols symbols;
    private final Rules rules;
    private final Grid grid;
    private final Permission nothing;

    private final LoadingCache<Terms, Trees> selections = Caffeine.newBuilder()
            .maximumWeight(CACHED_TREES)
            .<Terms, Trees>weigher((terms, trees) -> trees.size() + terms.size() / TREE_BYTES)
            .executor(Runnable::run)
            .build(terms -> trees(terms.expression()));

    /** Many people agree to the same few policies. */
    private final LoadingCache<Terms, Union.Member> members = Caffeine.newBuilder()
            .maximumWeight(CACHED_CLAUSES)
            .<Terms, Union.Member>weigher(
                    (terms, member) -> 1 + member.clauses().size() + terms.size() / TREE_BYTES)
            .executor(Runnable::run)
            .build(terms -> member(terms.expression()));

    public PolicyCompiler(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
        symbols = new Symbols(vocabulary);
        rules = new Rules(vocabulary.ontology(), symbols);
        grid = new Grid(vocabulary, symbols, rules);
        nothing = new Permission(grid.table(List.of()), () -> new Union(List.of()));
    }

    public Vocabulary vocabulary() {
        return vocabulary;
    }

    /** The axioms that can send a check to the OWL reasoner. */
    public List<OWLAxiom> axiomsBeyondFastPath() {
        return List.copyOf(rules.beyondTrees);
    }

    public Usage usage(Expression written) {
        return new Usage(trees(written));
    }

    /** The usage of terms in the usual shape, which takes a few lookups; null for others, and for contradictory ones. */
    public @Nullable Usage quickUsage(Terms terms) {
        Grid.Selection selection = grid.select(terms);
        return selection == null ? null : new Usage(selection, () -> selections.get(terms));
    }

    /** The union of the policies. */
    public Permission permission(List<Terms> policies) {
        return policies.isEmpty()
                ? nothing
                : new Permission(
                        grid.table(policies),
                        () -> new Union(policies.stream().map(members::get).toList()));
    }

    /** The union of an expression's alternatives, each as a policy. */
    public Permission permission(Expression union) {
        return new Permission(
                null,
                () -> new Union(union.alternatives().stream().map(this::member).toList()));
    }

    private Trees trees(Expression written) {
        Expression expression = vocabulary.resolve(written);
        List<Product> products;
        try {
            products = Product.of(expression, symbols, rules);
        } catch (Product.TooLarge e) {
            return new Trees(expression, List.of(), null);
        }
        EnumSet<Saturation.Outcome> outcomes = EnumSet.noneOf(Saturation.Outcome.class);
        List<Trees.Forest> forests = new ArrayList<>();
        for (Product product : products) {
            TreeNode first = tree(product.combination(Map.of()), outcomes);
            Map<Property, List<TreeNode>> variants = new LinkedHashMap<>();
            for (Product.Axis axis : product.axes()) {
                List<TreeNode> trees = new ArrayList<>(List.of(first));
                for (int i = 1; i < axis.choices().size(); i++) {
                    trees.add(tree(product.combination(Map.of(axis.role(), i)), outcomes));
                }
                variants.put(axis.role(), trees);
            }
            forests.add(new Trees.Forest(product, first, new Facts(first), first.highest(), variants));
        }
        return new Trees(expression, forests, Collections.max(outcomes));
    }

    private TreeNode tree(Expression combination, Set<Saturation.Outcome> outcomes) {
        Saturation saturation = new Saturation(symbols.condition(combination), rules);
        outcomes.add(saturation.outcome);
        return saturation.root;
    }

    private Union.Member member(Expression written) {
        Expression expression = vocabulary.resolve(written);
        try {
            List<Clause> clauses = Product.distribute(expression, false).stream()
                    .map(intersection -> new Clause(intersection, symbols))
                    .toList();
            return new Union.Member(expression, clauses, !expression.contains(Symbols::isOpaque));
        } catch (Product.TooLarge e) {
            return new Union.Member(expression, List.of(), false);
        }
    }
}
