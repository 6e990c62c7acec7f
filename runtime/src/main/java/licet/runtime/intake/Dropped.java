package licet.runtime.intake;

/** A handler throws this for a record that an erasure covers. Its writer did no wrong, so it is not a refusal. */
public final class Dropped extends RuntimeException {
    static final String WARNING = "the record was dropped: it is dated before its subject's erasure";

    public Dropped() {
        super(WARNING, null, false, false);
    }
}
