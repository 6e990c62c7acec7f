package licet.launcher.serve;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import licet.launcher.options.ExitStatus;
import licet.launcher.options.LogFormat;
import licet.runtime.failure.NewerFormat;
import licet.runtime.failure.Unavailable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code licet serve}. */
@Command(
        name = "serve",
        modelTransformer = OptionGroups.class,
        description = "Runs the services: all of them on embedded Kafka and Elasticsearch, or some on yours.")
public final class ServeCommand implements Callable<Integer> {
    @Mixin
    public ServeOptions options;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        try (Platform platform = new Platform(options)) {
            announce(platform.start(), spec.commandLine().getOut());
            while (true) {
                platform.pause(Duration.ofSeconds(1));
            }
        } catch (IOException | Unavailable | NewerFormat e) {
            if (options.logFormat == LogFormat.TEXT) {
                throw e;
            }
            // The last line is the one that whoever collects the log needs most.
            LoggerFactory.getLogger(ServeCommand.class).error(e.getMessage());
            return ExitStatus.FAILED;
        }
    }

    static void announce(Platform.Access access, PrintWriter out) {
        out.println("Licet is ready at " + access.url());
        out.flush();
    }
}
