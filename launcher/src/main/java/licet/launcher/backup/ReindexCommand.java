package licet.launcher.backup;

import java.io.IOException;
import java.util.concurrent.Callable;
import licet.launcher.options.ExitStatus;
import licet.transparency.maintenance.Reindex;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code licet reindex}. */
@Command(
        name = "reindex",
        description =
                "Builds every index again while Licet serves, from the old index and from what the topics still hold.")
public final class ReindexCommand implements Callable<Integer> {
    @Option(
            names = "--shards",
            paramLabel = "N",
            description = "Shards of each month's index (default: as many as a new month gets).")
    @Nullable
    Integer shards;

    @Mixin
    InstallationServersOptions options;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        options.validate(shards);
        try (InstallationServers site = new InstallationServers(options)) {
            InstallationServers.Access access = site.open();
            try (Reindex reindex = new Reindex(
                    access.context(),
                    access.facts(),
                    access.elasticsearch(),
                    shards,
                    spec.commandLine().getErr()::println)) {
                long recovered = reindex.run();
                spec.commandLine()
                        .getOut()
                        .println(
                                recovered == 0
                                        ? "Done."
                                        : "Done. Documents that were missing and came back from the topics: "
                                                + recovered
                                                + ". Run 'licet recheck' if consents arrived while they were missing.");
            }
        }
        return ExitStatus.DONE;
    }
}
