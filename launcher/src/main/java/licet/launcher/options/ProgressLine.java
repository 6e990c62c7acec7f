package licet.launcher.options;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Standard error, with a progress bar on its last line if it is a terminal. */
public final class ProgressLine {
    private static final int WIDTH = 79;
    private static final String CLEAR_LINE = "\r\033[K";

    private final PrintWriter err;
    private final boolean terminal;

    public ProgressLine(PrintWriter err, boolean terminal) {
        this.err = err;
        this.terminal = terminal;
    }

    /** Java tells only of standard input and output, so Linux is asked first. */
    @SuppressWarnings("SystemConsoleNull")
    public // Only JDK 22 to 24 give a console without a terminal.
    static boolean isTerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts/|tty).*");
        } catch (IOException e) {
            return System.console() != null;
        }
    }

    /**
     * Shows how much of a stream has been read, until it is closed.
     *
     * @param size negative if unknown
     */
    public InputStream track(InputStream in, String name, long size) {
        if (!terminal) {
            return in;
        }
        ProgressBarBuilder bar = new ProgressBarBuilder()
                .setTaskName(name)
                .setInitialMax(size)
                .setUnit(" kB", 1_000)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(250)
                .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH));
        // The library would take what a pipe has ready for its whole size.
        return ProgressBar.wrap(
                new FilterInputStream(in) {
                    @Override
                    public int available() {
                        return 0;
                    }
                },
                bar);
    }

    public void println(String message) {
        err.println(terminal ? CLEAR_LINE + message : message);
    }

    private void draw(String bar) {
        err.print(CLEAR_LINE + bar);
        err.flush();
    }
}
