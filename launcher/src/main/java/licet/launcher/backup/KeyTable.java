package licet.launcher.backup;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A map from hashes to keys that is kept off the heap, since there is a key for every subject. It is a hash table with
 * linear probing, in a file that has no name once it is open, so that no crash leaves keys behind.
 */
final class KeyTable implements AutoCloseable {
    private static final int SLOT = ArchiveCipher.NAME_BYTES + ArchiveCipher.HASH_BYTES;
    private static final byte[] FREE = new byte[SLOT];

    private FileChannel file = open();
    private long slots = 1 << 12;
    private long size;

    KeyTable() throws IOException {}

    void put(byte[] name, byte[] key) {
        try {
            if (2 * size >= slots) {
                grow();
            }
            byte[] slot = new byte[SLOT];
            long position = find(name, slot);
            size += Arrays.equals(slot, FREE) ? 1 : 0;
            ByteBuffer entry = ByteBuffer.allocate(SLOT).put(name).put(key).flip();
            while (entry.hasRemaining()) {
                file.write(entry, position + entry.position());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    byte @Nullable [] get(byte[] name) throws IOException {
        byte[] slot = new byte[SLOT];
        find(name, slot);
        return Arrays.equals(slot, FREE) ? null : key(slot);
    }

    /** Reads the slot that holds the name, or else the free one where it belongs, and returns its position. */
    private long find(byte[] name, byte[] slot) throws IOException {
        for (long index = ByteBuffer.wrap(name).getLong(); ; index++) {
            long position = (index & (slots - 1)) * SLOT;
            Arrays.fill(slot, (byte) 0);
            ByteBuffer buffer = ByteBuffer.wrap(slot);
            int read = 0;
            while (buffer.hasRemaining() && read >= 0) {
                read = file.read(buffer, position + buffer.position());
            }
            if (Arrays.equals(slot, FREE) || Arrays.equals(slot, 0, name.length, name, 0, name.length)) {
                return position;
            }
        }
    }

    private void grow() throws IOException {
        try (InputStream old = new BufferedInputStream(Channels.newInputStream(file))) {
            file = open();
            slots *= 4;
            size = 0;
            for (byte[] slot = old.readNBytes(SLOT); slot.length > 0; slot = old.readNBytes(SLOT)) {
                if (!Arrays.equals(slot, FREE)) {
                    put(Arrays.copyOf(slot, ArchiveCipher.NAME_BYTES), key(slot));
                }
            }
        }
    }

    private static byte[] key(byte[] slot) {
        return Arrays.copyOfRange(slot, ArchiveCipher.NAME_BYTES, SLOT);
    }

    private static FileChannel open() throws IOException {
        return FileChannel.open(
                Files.createTempFile("licet-", ".keys"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
