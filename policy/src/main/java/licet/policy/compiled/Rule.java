package licet.policy.compiled;

/** An axiom as {@code premise ⊑ conclusion}. */
final class Rule {
    final Requirement premise;
    final Requirement conclusion;

    /** The premise lies in PL, so once it holds in a tree it holds in every model, and the rule may be applied. */
    final boolean monotone;

    Rule(Requirement premise, Requirement conclusion) {
        this.premise = premise;
        this.conclusion = conclusion;
        monotone = premise.isPositive();
    }

    boolean holdsAt(TreeNode node) {
        return premise.fit(node) == Fit.NO || conclusion.fit(node) == Fit.YES;
    }
}
