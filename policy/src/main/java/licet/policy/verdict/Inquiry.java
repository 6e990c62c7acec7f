package licet.policy.verdict;

import licet.policy.compiled.Permission;
import licet.policy.compiled.Usage;
import licet.policy.reasoner.Decision;
import licet.policy.reasoner.Reasoner;

/** The questions put to the reasoner for one verdict. It remembers whether any went unanswered. For one thread. */
final class Inquiry {
    private final Reasoner reasoner;
    private String decidedBy;
    private boolean undecided;

    Inquiry(Reasoner reasoner) {
        this.reasoner = reasoner;
        decidedBy = reasoner.name();
    }

    /** False also if the reasoner cannot tell. */
    boolean covers(Permission permission, Usage usage) {
        return isYes(reasoner.covers(permission, usage));
    }

    boolean covers(Grants grants, Usage usage) {
        return !grants.isEmpty() && covers(grants.permission(), usage);
    }

    /** Takes note of an answer that the verdict rests on. */
    boolean isYes(Decision decision) {
        undecided |= decision.isUndecided();
        if (!decision.reasoner().equals(reasoner.name())) {
            decidedBy = decision.reasoner();
        }
        return decision.isYes();
    }

    boolean isUndecided() {
        return undecided;
    }

    /** The reasoner's name, or that of its fallback if that was asked. */
    String decidedBy() {
        return decidedBy;
    }
}
