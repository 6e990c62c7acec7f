package licet.launcher.options;

/** What every command exits with. */
public final class ExitStatus {
    public static final int DONE = 0;
    public static final int FAILED = 1;

    /** Bad usage, or some input refused. */
    public static final int REFUSED = 2;

    private ExitStatus() {}
}
