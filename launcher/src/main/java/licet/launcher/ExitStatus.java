package licet.launcher;

/** What every command exits with. */
final class ExitStatus {
    static final int DONE = 0;
    static final int FAILED = 1;

    /** Bad usage, or some input refused. */
    static final int REFUSED = 2;

    private ExitStatus() {}
}
