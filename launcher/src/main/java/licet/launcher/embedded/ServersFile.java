package licet.launcher.embedded;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import licet.policy.json.Json;
import licet.runtime.failure.NewerFormat;
import org.jspecify.annotations.Nullable;

/**
 * The file in a data folder that tells commands where the running process has its servers, and their passwords. Only
 * the folder's owner can read it.
 *
 * @param elasticsearch null unless the process has an embedded one
 */
public record ServersFile(BrokerLogin kafka, @Nullable ElasticsearchLogin elasticsearch) {
    private static final String NAME = "servers.json";

    /** Format 1 had no passwords. */
    private static final int FORMAT = 2;

    /** Removes an earlier process's file, whose ports may by now belong to another user's program. */
    public static void delete(Path data) throws IOException {
        Files.deleteIfExists(data.resolve(NAME));
    }

    public void write(Path data) throws IOException {
        ObjectNode content = Json.object()
                .put("format", FORMAT)
                .put("kafka", kafka.address())
                .put("kafkaPassword", kafka.password());
        if (elasticsearch != null) {
            content.put("elasticsearch", elasticsearch.url().toString())
                    .put("elasticsearchPassword", elasticsearch.password());
        }
        Path draft = Files.createTempFile(
                data,
                ".servers",
                "",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        Files.move(Files.writeString(draft, content + "\n"), data.resolve(NAME), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Reads the file of a data folder that is in use. */
    public static ServersFile read(Path data) throws IOException {
        Path file = data.resolve(NAME);
        if (!Files.exists(file)) {
            throw new IOException(
                    "the data folder is in use, but " + file + " is not there yet; try again once Licet is ready");
        }
        JsonNode content = Json.parse(Files.readAllBytes(file));
        NewerFormat.check(file.toString(), content.path("format").asInt(), FORMAT);
        String url = content.path("elasticsearch").textValue();
        return new ServersFile(
                new BrokerLogin(
                        content.path("kafka").asText(),
                        content.path("kafkaPassword").textValue()),
                url == null
                        ? null
                        : new ElasticsearchLogin(
                                URI.create(url),
                                data.resolve(EmbeddedElasticsearch.FOLDER),
                                content.path("elasticsearchPassword").textValue()));
    }
}
