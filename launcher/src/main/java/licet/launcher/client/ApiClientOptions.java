package licet.launcher.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import licet.launcher.options.SecretFile;
import licet.policy.model.Refusal;
import licet.runtime.tls.Pem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options of every command that talks to a running installation. */
final class ApiClientOptions {
    @Option(
            names = "--url",
            paramLabel = "URL",
            defaultValue = "http://localhost:8080",
            description = "The installation (default: ${DEFAULT-VALUE}).")
    URI url;

    @Option(names = "--token", paramLabel = "TOKEN", description = "A bearer token, as 'licet token' prints it.")
    @Nullable
    String token;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Holds the token, which then shows in no list of processes.")
    @Nullable
    Path tokenFile;

    @Option(
            names = "--ca-file",
            paramLabel = "FILE",
            description = "The certificates, in PEM, to trust for an https URL (default: the JDK's).")
    @Nullable
    Path caFile;

    @CommandLine.Spec(CommandLine.Spec.Target.MIXEE)
    CommandLine.Model.CommandSpec command;

    ApiClient connect() {
        // The file beats a token from a variable or the config file, but not one on the command line.
        String bearer =
                tokenFile == null || command.commandLine().getParseResult().hasMatchedOption("--token")
                        ? token
                        : SecretFile.line("--token-file", tokenFile);
        if (bearer == null || !bearer.strip().matches("[!-~]+")) {
            throw new Refusal(
                    "give a token with --token or LICET_TOKEN, or in a --token-file; 'licet token --role admin' prints one");
        }
        if (url.getHost() == null || !url.toString().matches("https?://[^?#]+")) {
            throw new Refusal(
                    "--url", Refusal.quote(url.toString()) + " is not an address such as http://localhost:8080");
        }
        try {
            return new ApiClient(url, bearer.strip(), caFile == null ? null : Pem.trusting(caFile));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
