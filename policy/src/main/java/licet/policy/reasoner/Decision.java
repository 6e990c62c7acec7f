package licet.policy.reasoner;

/** An answer, and the name of the reasoner that gave it. */
public record Decision(Answer answer, String reasoner) {
    /** A reasoner that passes its time or size limit says so, and never guesses. */
    public enum Answer {
        YES,
        NO,
        UNDECIDED
    }

    public boolean isYes() {
        return answer == Answer.YES;
    }

    public boolean isUndecided() {
        return answer == Answer.UNDECIDED;
    }
}
