package licet.policy.compiled;

/** An axiom as {@code premise ⊑ conclusion}. */
final class Rule {
    final Condition premise;
    final Condition conclusion;

    /** The premise lies in PL, so once it holds in a tree it holds in every model, and the rule may be applied. */
    final boolean monotone;

    Rule(Condition premise, Condition conclusion) {
        this.premise = premise;
        this.conclusion = conclusion;
        monotone = premise.isPositive();
    }

    boolean holdsAt(Node node) {
        return premise.fit(node) == Fit.NO || conclusion.fit(node) == Fit.YES;
    }
}
