package licet.consent.replica;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.failure.NewerFormat;
import licet.runtime.kafka.Offsets;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The proof that a store on disk is whole, and how much of the log it holds. It is written after a clean stop and
 * removed at the start.
 *
 * <p>LMDB trusts its files, so a damaged one can crash the process or, worse, lack a withdrawal; and RDF4J may still
 * hold acknowledged commits in memory when it is killed. The log has everything, so a store without a matching seal is
 * never opened, but built again.
 */
final class Seal {
    private static final int FORMAT = 1;

    private final Path store;
    private final Path file;
    private final String topic;
    private final String origin;

    /** {@code origin} names all that the store's content depends on, besides the log's records. */
    Seal(Path store, String topic, String origin) {
        this.store = store;
        this.topic = topic;
        this.origin = origin;
        file = store.resolveSibling("seal.json");
    }

    /** What a seal vouches for. */
    record State(Offsets applied, long residueSince) {}

    /** Removes the seal. Null if it vouched for nothing. */
    @Nullable
    State open() throws IOException {
        JsonNode seal = read();
        Files.deleteIfExists(file);
        boolean whole =
                Files.isDirectory(store) && seal.path("checksum").asText().equals(checksum(seal));
        return whole ? new State(positions(seal), seal.path("residueSince").asLong()) : null;
    }

    /** How much of the log the seal claims for its store. The store is not checked. */
    Offsets claimed() throws IOException {
        return positions(read());
    }

    private JsonNode read() throws IOException {
        JsonNode seal;
        try {
            seal = Json.parse(Files.readAllBytes(file));
        } catch (NoSuchFileException | Refusal e) {
            seal = Json.object();
        }
        NewerFormat.check(store.toString(), seal.path("format").asInt(), FORMAT);
        return seal;
    }

    private Offsets positions(JsonNode seal) {
        Map<TopicPartition, Long> positions = new HashMap<>();
        for (int i = 0; i < seal.path("positions").size(); i++) {
            positions.put(
                    new TopicPartition(topic, i), seal.path("positions").path(i).asLong());
        }
        return new Offsets(positions);
    }

    void close(Offsets applied, long residueSince) throws IOException {
        ObjectNode seal = Json.object().put("format", FORMAT).put("residueSince", residueSince);
        ArrayNode positions = seal.putArray("positions");
        for (int i = 0; i < applied.next().size(); i++) {
            positions.add(applied.of(new TopicPartition(topic, i)));
        }
        Files.write(file, Json.bytes(seal.put("checksum", checksum(seal))));
    }

    private String checksum(JsonNode seal) throws IOException {
        CRC32C checksum = new CRC32C();
        checksum.update((origin + seal.path("positions") + seal.path("residueSince")).getBytes(UTF_8));
        ByteBuffer buffer = ByteBuffer.allocate(1 << 20);
        try (Stream<Path> files = Files.walk(store)) {
            for (Path part : files.filter(Files::isRegularFile).sorted().toList()) {
                checksum.update(store.relativize(part).toString().getBytes(UTF_8));
                try (FileChannel channel = FileChannel.open(part)) {
                    while (channel.read(buffer.clear()) >= 0) {
                        checksum.update(buffer.flip());
                    }
                }
            }
        }
        return Long.toHexString(checksum.getValue());
    }
}
