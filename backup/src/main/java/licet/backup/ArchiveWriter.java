package licet.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import licet.policy.json.Json;
import licet.runtime.auth.Secret;

/** Writes an {@link Archive}. Entries of the same subjects keep their order, and are gathered so that they compress. */
final class ArchiveWriter implements AutoCloseable {
    private static final int MAX_GATHERED_BYTES = 8 << 20;

    /** What the heap needs for a block beside its entries, for each of its subjects. */
    private static final int OVERHEAD_BYTES = 200;

    /** Gives the key for the data of some subjects. */
    interface Keys {
        byte[] of(List<String> subjects) throws IOException;
    }

    private final Secret secret;
    private final ArchiveCipher sealing;
    private final Keys keys;
    private final MessageDigest checksum = ArchiveCipher.checksum();
    private final DataOutputStream out;
    private final Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    private final Map<List<String>, ByteArrayOutputStream> gathered = new LinkedHashMap<>();
    private long gatheredBytes;
    private long blocks;

    ArchiveWriter(OutputStream target, Secret secret, String id, long startedAt, Keys keys) throws IOException {
        this.secret = secret;
        this.keys = keys;
        sealing = new ArchiveCipher(secret, id);
        out = new DataOutputStream(new DigestOutputStream(new BufferedOutputStream(target, 1 << 16), checksum));
        out.write(Archive.MAGIC.getBytes(UTF_8));
        out.writeInt(Archive.FORMAT);
        out.writeUTF(Json.object()
                .put("id", id)
                .put("startedAt", startedAt)
                .put("secret", secret.fingerprint())
                .toString());
    }

    /** {@code subjects} are the pseudonyms of those whose erasure must make the entry unreadable. */
    void add(ArchiveEntry entry, List<String> subjects) {
        try {
            entry.writeTo(new DataOutputStream(gathered.computeIfAbsent(subjects, any -> new ByteArrayOutputStream())));
            gatheredBytes += entry.value().length + (long) OVERHEAD_BYTES * (subjects.size() + 1);
            if (gatheredBytes > MAX_GATHERED_BYTES) {
                flush();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Puts every entry so far before every later one. */
    void flush() throws IOException {
        for (Map.Entry<List<String>, ByteArrayOutputStream> block : gathered.entrySet()) {
            byte[] key = block.getKey().isEmpty() ? ArchiveCipher.commonKey() : keys.of(block.getKey());
            ByteArrayOutputStream compressed = new ByteArrayOutputStream();
            deflater.reset();
            try (DeflaterOutputStream deflating = new DeflaterOutputStream(compressed, deflater, 4096)) {
                block.getValue().writeTo(deflating);
            }
            byte[] sealed = sealing.encrypt(key, blocks++, compressed.toByteArray());
            out.writeInt(sealed.length);
            out.write(ArchiveCipher.name(key));
            out.write(sealed);
        }
        gathered.clear();
        gatheredBytes = 0;
    }

    /** Ends and signs the archive. */
    void finish() throws IOException {
        flush();
        out.writeInt(0);
        byte[] sum = checksum.digest();
        out.write(sum);
        out.write(ArchiveCipher.signature(secret, sum));
        out.flush();
    }

    @Override
    public void close() {
        deflater.end();
    }
}
