package licet.launcher;

import java.net.URI;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that talks to a running installation. */
final class RemoteOptions {
    @Option(
            names = "--url",
            paramLabel = "URL",
            defaultValue = "http://localhost:8080",
            description = "The installation (default: ${DEFAULT-VALUE}).")
    URI url;

    @Option(names = "--token", paramLabel = "TOKEN", description = "A bearer token, as 'licet token' prints it.")
    @Nullable
    String token;

    Remote connect() {
        if (token == null || !token.strip().matches("[!-~]+")) {
            throw new Refusal("give a token with --token or LICET_TOKEN; 'licet token --role admin' prints one");
        }
        if (url.getHost() == null || !url.toString().matches("https?://[^?#]+")) {
            throw new Refusal(
                    "--url", Refusal.quote(url.toString()) + " is not an address such as http://localhost:8080");
        }
        return new Remote(url, token.strip());
    }
}
