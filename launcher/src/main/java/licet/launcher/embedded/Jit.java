package licet.launcher.embedded;

import java.util.List;

/** How the JVMs that Licet starts compile their code. */
public final class Jit {
    /**
     * As in the {@code licet} script. With HotSpot's own limits on inlining, compiling takes over twice as long, on the cores
     * that the events need, and gives no quicker code.
     */
    public static final List<String> OPTIONS =
            List.of("-XX:InlineSmallCode=500", "-XX:FreqInlineSize=100", "-XX:MaxInlineLevel=9");

    private Jit() {}
}
