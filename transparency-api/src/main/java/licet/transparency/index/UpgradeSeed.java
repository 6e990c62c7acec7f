package licet.transparency.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Supplier;
import licet.policy.json.Json;
import licet.runtime.ledger.Salts;
import org.jspecify.annotations.Nullable;

/**
 * The seed for the salts of documents that were stored before the ledger began. It is the metadata of an empty index, since
 * only one of several instances can create that, and dropping it leaves nothing. It exists while those documents are being committed.
 */
public final class UpgradeSeed {
    private final Indices indices;
    private final String index;

    public UpgradeSeed(Indices indices, String prefix) {
        this.indices = indices;
        index = prefix + "licet-ledger-upgrade";
    }

    /** The salt that a document has, or else the one that the upgrade gives it; null if there is no seed. */
    public static byte @Nullable [] saltOf(StoredDocument document, Supplier<Optional<byte[]>> seed) {
        byte[] own = Stamps.salt(document);
        return own != null
                ? own
                : seed.get()
                        .map(bytes -> Salts.of(
                                bytes,
                                document.id() + "/"
                                        + document.source().path("checkedAt").asLong()))
                        .orElse(null);
    }

    public Optional<byte[]> read() {
        return Optional.ofNullable(indices.callIfFound("GET", "/" + index + "/_mapping", null)
                        .path(index)
                        .at("/mappings/_meta/seed")
                        .textValue())
                .map(seed -> seed.getBytes(UTF_8));
    }

    /** Makes one, unless there is one. If another instance does so at the same moment, this fails, and can be tried again. */
    public Optional<byte[]> create() {
        if (read().isEmpty()) {
            ObjectNode definition = Json.object();
            definition.putObject("settings").put("auto_expand_replicas", "0-1");
            definition.withObject("/mappings/_meta").put("seed", HexFormat.of().formatHex(Salts.randomSeed()));
            indices.call("PUT", "/" + index, definition);
        }
        return read();
    }

    public void drop() {
        indices.drop(index);
    }
}
