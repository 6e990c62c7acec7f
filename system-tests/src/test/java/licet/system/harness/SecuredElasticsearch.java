package licet.system.harness;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import licet.launcher.embedded.ElasticsearchHome;
import licet.launcher.embedded.EmbeddedElasticsearch;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;

/** A real Elasticsearch node with TLS and passwords. */
public final class SecuredElasticsearch implements AutoCloseable {
    /** The user {@code licet} has the role that docs/security.md lists, and {@code nobody} has none. */
    private static final String ROLES = """
            licet:
              cluster: [monitor, manage_index_templates]
              indices:
                - names: ["%slicet-*"]
                  privileges: [manage, read, write]
            """;

    private final EmbeddedElasticsearch node;

    /** Starts it, and returns without waiting. Both users have the one password. */
    public SecuredElasticsearch(Path folder, String certificate, String key, String password, String prefix)
            throws IOException {
        Path config = ElasticsearchHome.in(Files.createDirectories(folder)).resolve("config");
        String hash = OpenBSDBCrypt.generate("2a", password.toCharArray(), new byte[16], 4);
        Files.write(config.resolve("users"), List.of("licet:" + hash, "nobody:" + hash));
        Files.write(config.resolve("users_roles"), List.of("licet:licet"));
        Files.writeString(config.resolve("roles.yml"), ROLES.formatted(prefix));
        Files.writeString(config.resolve("node.crt"), certificate);
        Files.writeString(config.resolve("node.key"), key);
        node = EmbeddedElasticsearch.open(
                folder,
                "384m",
                Map.of(
                        "xpack.security.enabled", "true",
                        "xpack.security.autoconfiguration.enabled", "false",
                        "xpack.security.http.ssl.enabled", "true",
                        "xpack.security.http.ssl.certificate", "node.crt",
                        "xpack.security.http.ssl.key", "node.key"));
    }

    public URI url() {
        return URI.create("https://" + node.url().getAuthority());
    }

    @Override
    public void close() throws IOException {
        node.close();
    }
}
