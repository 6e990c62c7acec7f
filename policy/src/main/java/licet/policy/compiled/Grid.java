package licet.policy.compiled;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Memo;
import licet.policy.model.Terms;
import licet.policy.vocabulary.Vocabulary;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the five attributes one by one, so that a combination of them that was never seen costs no more than a common one.
 *
 * <p>That is exact while no axiom looks into an attribute: a value's subtree is then the same beside any other values, as for
 * the axes of a {@link Product}. Each value is saturated once, beside "any" for the rest, and remembers how it fits each demand.
 * Whatever has another shape gets null here, and takes the general way. Safe to share between threads.
 */
final class Grid {
    static final int WIDTH = Attribute.ALL.size();

    /** A {@link Match} has a bit for each. */
    private static final int MAX_POLICIES = Long.SIZE;

    /** So many demands have a place in every choice's memory. Later ones are evaluated each time. */
    private static final int MAX_NUMBERED = 1 << 13;

    private static final int MEMO_BYTES = 8 << 20;

    /** What a policy demands of one attribute. */
    record Demand(int number, Requirement condition) {}

    /** One union-free value of an attribute, whose tree is a model. */
    static final class Choice {
        final Expression value;
        private final TreeNode root;

        /** By demand's number. A race only loses an entry. */
        private @Nullable Fit[] fits = {};

        private Choice(Expression value, TreeNode root) {
            this.value = value;
            this.root = root;
        }

        Fit fit(Demand demand) {
            @Nullable Fit[] known = fits;
            Fit fit = demand.number < known.length ? known[demand.number] : null;
            return fit != null ? fit : evaluate(demand);
        }

        private Fit evaluate(Demand demand) {
            Fit fit = demand.condition.fit(root);
            if (demand.number < MAX_NUMBERED) {
                @Nullable Fit[] known = fits;
                known = demand.number < known.length
                        ? known
                        : Arrays.copyOf(known, Math.min(MAX_NUMBERED, 2 * demand.number + 1));
                known[demand.number] = fit;
                fits = known;
            }
            return fit;
        }
    }

    /**
     * A usage with a choice for each attribute, and a list for at most one.
     *
     * @param choices the first of each attribute, then the rest of the list
     * @param listed the position of the attribute with the list
     */
    @SuppressWarnings("ArrayRecordComponent") // Selections are never compared.
    record Selection(Terms terms, Choice[] choices, int listed) {}

    private final Vocabulary vocabulary;
    private final Symbols symbols;
    private final Rules rules;
    private final Terms anything = Terms.NONE.filledWithAny();
    private final boolean applies;
    private final AtomicInteger numbered = new AtomicInteger();
    private final List<Memo<Expression, Optional<Choice>>> choices = memos();
    private final List<Memo<Expression, Optional<Demand>>> demands = memos();

    Grid(Vocabulary vocabulary, Symbols symbols, Rules rules) {
        this.vocabulary = vocabulary;
        this.symbols = symbols;
        this.rules = rules;
        applies = Attribute.ALL.stream()
                        .allMatch(attribute -> rules.isIndependent(symbols.role(attribute.property(), false)))
                && model(anything) != null;
    }

    @Nullable
    Selection select(Terms terms) {
        if (!applies || !terms.isComplete()) {
            return null;
        }
        Choice[] chosen = new Choice[WIDTH];
        int listed = 0;
        for (int i = 0; i < WIDTH; i++) {
            Expression value = terms.getOrAny(Attribute.ALL.get(i));
            if (value instanceof Expression.AnyOf list) {
                if (chosen.length > WIDTH) {
                    return null;
                }
                listed = i;
                chosen = Arrays.copyOf(chosen, WIDTH + list.parts().size() - 1);
                for (int j = 0; j < list.parts().size(); j++) {
                    if (!choose(i, list.parts().get(j), chosen, j == 0 ? i : WIDTH + j - 1)) {
                        return null;
                    }
                }
            } else if (!choose(i, value, chosen, i)) {
                return null;
            }
        }
        return new Selection(terms, chosen, listed);
    }

    Demand @Nullable [] table(List<Terms> policies) {
        if (!applies || policies.size() > MAX_POLICIES || !policies.stream().allMatch(Terms::isComplete)) {
            return null;
        }
        Demand[] table = new Demand[policies.size() * WIDTH];
        for (int i = 0; i < table.length; i++) {
            Attribute attribute = Attribute.ALL.get(i % WIDTH);
            Optional<Demand> demand = demands.get(i % WIDTH)
                    .get(policies.get(i / WIDTH).getOrAny(attribute), value -> demand(attribute, value));
            if (demand.isEmpty()) {
                return null;
            }
            table[i] = demand.get();
        }
        return table;
    }

    static Demand @Nullable [] join(Demand @Nullable [] first, Demand @Nullable [] second) {
        return first == null || second == null || first.length + second.length > MAX_POLICIES * WIDTH
                ? null
                : ArrayUtils.addAll(first, second);
    }

    private boolean choose(int attribute, Expression value, Choice[] chosen, int position) {
        Optional<Choice> choice = choices.get(attribute).get(value, key -> choice(Attribute.ALL.get(attribute), key));
        if (choice.isPresent()) {
            chosen[position] = choice.get();
        }
        return choice.isPresent();
    }

    /** A term that is yet to be resolved could change its place in a list, and with that the explanation. */
    private Optional<Choice> choice(Attribute attribute, Expression value) {
        Expression stated = new Expression.Some(attribute.property(), value);
        boolean plain = !value.contains(part -> part instanceof Expression.AnyOf || Symbols.isOpaque(part))
                && vocabulary.resolve(stated).equals(stated);
        return Optional.ofNullable(plain ? model(anything.with(attribute, value)) : null)
                .map(root -> new Choice(value, root));
    }

    private Optional<Demand> demand(Attribute attribute, Expression value) {
        return value.contains(Symbols::isOpaque)
                ? Optional.empty()
                : Optional.of(new Demand(
                        numbered.getAndUpdate(next -> Math.min(next + 1, MAX_NUMBERED)),
                        symbols.condition(vocabulary.resolve(new Expression.Some(attribute.property(), value)))));
    }

    private @Nullable TreeNode model(Terms terms) {
        Saturation saturation = new Saturation(symbols.condition(terms.expression()), rules);
        return saturation.outcome == Saturation.Outcome.MODEL ? saturation.root : null;
    }

    private static <V> List<Memo<Expression, V>> memos() {
        return Stream.generate(() -> new Memo<Expression, V>(MEMO_BYTES, (value, compiled) -> 1_000 + value.weight()))
                .limit(WIDTH)
                .toList();
    }
}
