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
import org.semanticweb.owlapi.model.OWLAxiom;

/** Compiles each side of a subsumption on its own, against one vocabulary. Safe to share between threads. */
public final class PolicyCompiler {
    private static final int CACHED_CLAUSES = 200_000;

    private final Vocabulary vocabulary;
    private final Symbols symbols;
    private final Rules rules;

    /** Many people agree to the same few policies. */
    private final LoadingCache<Terms, Permission.Member> members = Caffeine.newBuilder()
            .maximumWeight(CACHED_CLAUSES)
            .<Terms, Permission.Member>weigher(
                    (terms, member) -> 1 + member.clauses().size())
            .executor(Runnable::run)
            .build(terms -> member(terms.expression()));

    public PolicyCompiler(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
        symbols = new Symbols(vocabulary);
        rules = new Rules(vocabulary.ontology(), symbols);
    }

    public Vocabulary vocabulary() {
        return vocabulary;
    }

    /** The axioms that can send a check to the OWL reasoner. */
    public List<OWLAxiom> axiomsBeyondFastPath() {
        return List.copyOf(rules.beyondTrees);
    }

    public Usage usage(Expression written) {
        Expression expression = vocabulary.resolve(written);
        List<Product> products;
        try {
            products = Product.of(expression, symbols, rules);
        } catch (Product.TooLarge e) {
            return new Usage(expression, List.of(), null);
        }
        EnumSet<Saturation.Outcome> outcomes = EnumSet.noneOf(Saturation.Outcome.class);
        List<Usage.Forest> forests = new ArrayList<>();
        for (Product product : products) {
            Node first = tree(product.combination(Map.of()), outcomes);
            Map<Role, List<Node>> variants = new LinkedHashMap<>();
            for (Product.Axis axis : product.axes()) {
                List<Node> trees = new ArrayList<>(List.of(first));
                for (int i = 1; i < axis.choices().size(); i++) {
                    trees.add(tree(product.combination(Map.of(axis.role(), i)), outcomes));
                }
                variants.put(axis.role(), trees);
            }
            forests.add(new Usage.Forest(product, first, new Facts(first), first.highest(), variants));
        }
        return new Usage(expression, forests, Collections.max(outcomes));
    }

    /** The union of the policies. */
    public Permission permission(List<Terms> policies) {
        List<Permission.Member> compiled = new ArrayList<>(policies.size());
        policies.forEach(terms -> compiled.add(members.get(terms)));
        return new Permission(compiled);
    }

    /** The union of an expression's alternatives, each as a policy. */
    public Permission permission(Expression union) {
        return new Permission(union.alternatives().stream().map(this::member).toList());
    }

    private Node tree(Expression combination, Set<Saturation.Outcome> outcomes) {
        Saturation saturation = new Saturation(symbols.condition(combination), rules);
        outcomes.add(saturation.outcome);
        return saturation.root;
    }

    private Permission.Member member(Expression written) {
        Expression expression = vocabulary.resolve(written);
        try {
            List<Clause> clauses = Product.distribute(expression, false).stream()
                    .map(intersection -> new Clause(intersection, symbols))
                    .toList();
            return new Permission.Member(expression, clauses, !expression.contains(Symbols::isOpaque));
        } catch (Product.TooLarge e) {
            return new Permission.Member(expression, List.of(), false);
        }
    }
}
