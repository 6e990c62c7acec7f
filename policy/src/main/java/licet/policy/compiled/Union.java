package licet.policy.compiled;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import licet.policy.model.Expression;
import licet.policy.model.Terms;
import org.jspecify.annotations.Nullable;

/** The clauses of any union of policies. Immutable. */
final class Union {
    /**
     * One policy, which many permissions may share.
     *
     * @param exact the clauses say all that the expression does
     */
    record Member(Expression expression, List<Clause> clauses, boolean exact) {}

    final Clause[] clauses;

    /** For each clause, the position of its policy. */
    final int[] policyOf;

    final boolean exact;
    final List<Member> members;

    Union(List<Member> members) {
        this.members = members;
        List<Clause> all = new ArrayList<>();
        members.forEach(member -> all.addAll(member.clauses));
        clauses = all.toArray(new Clause[0]);
        policyOf = new int[clauses.length];
        boolean allExact = true;
        for (int policy = 0, next = 0; policy < members.size(); policy++) {
            int count = members.get(policy).clauses.size();
            Arrays.fill(policyOf, next, next + count, policy);
            next += count;
            allExact &= members.get(policy).exact;
        }
        exact = allExact;
    }

    /** With every term resolved. */
    Expression expression() {
        return Expression.anyOf(members.stream().map(Member::expression).toList());
    }

    /** Whether the union subsumes the usage. */
    Finding covers(Trees usage) {
        if (usage.outcome() == null || usage.outcome() == Saturation.Outcome.CLASH) {
            return Finding.OPEN;
        }
        try {
            if (Walk.covers(this, usage)) {
                return Finding.YES;
            }
            return exact && usage.outcome() == Saturation.Outcome.MODEL ? Finding.NO : Finding.OPEN;
        } catch (Product.TooLarge e) {
            return Finding.OPEN;
        }
    }

    /** The positions of policies that together cover a usage; all of them, where the fast path cannot tell which. */
    BitSet covering(Trees usage) {
        BitSet used = new BitSet();
        try {
            if (usage.outcome() != null && Walk.gap(this, usage, used) == null) {
                return used;
            }
        } catch (Product.TooLarge e) {
            used.clear();
        }
        used.set(0, members.size());
        return used;
    }

    /** A part of the usage that no policy covers; null if the fast path finds none. */
    @Nullable
    Gap gap(Trees usage) {
        try {
            Combination missed = Walk.gap(this, usage, null);
            return missed == null ? null : new Gap(Terms.of(missed.part()), missed.nearest());
        } catch (Product.TooLarge e) {
            return null;
        }
    }
}
