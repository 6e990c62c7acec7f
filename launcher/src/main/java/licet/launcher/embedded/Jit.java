package licet.launcher.embedded;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Stream;

/** How the JVMs that Licet starts compile their code. */
public final class Jit {
    /**
     * As in the {@code licet} script. With HotSpot's own limits on inlining, compiling takes over twice as long, on the cores
     * that the events need, and gives no quicker code.
     */
    public static final List<String> OPTIONS =
            List.of("-XX:InlineSmallCode=500", "-XX:FreqInlineSize=100", "-XX:MaxInlineLevel=9");

    private Jit() {}

    /** For a child of this JVM. One that was told to do without the optimising compiler or the verifier, to start sooner, passes that on. */
    static List<String> forChild() {
        return Stream.concat(
                        OPTIONS.stream(),
                        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                                .filter(
                                        option -> option.matches(
                                                "-XX:(TieredStopAtLevel=.|\\+UnlockDiagnosticVMOptions|-BytecodeVerificationRemote)")))
                .toList();
    }
}
