package licet.runtime.scratch;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A map from hashes to values of 32 bytes that is kept off the heap. Only a hash's first 16 bytes count. It is a hash table
 * with linear probing, in a {@link ScratchFile}.
 */
public final class DiskTable implements AutoCloseable {
    public static final int VALUE_BYTES = 32;
    private static final int NAME_BYTES = 16;
    private static final int SLOT = NAME_BYTES + VALUE_BYTES;
    private static final byte[] FREE = new byte[SLOT];

    private FileChannel file = ScratchFile.open();
    private long slots = 1 << 12;
    private long size;

    public DiskTable() throws IOException {}

    public void put(byte[] name, byte[] value) {
        try {
            if (2 * size >= slots) {
                grow();
            }
            byte[] slot = new byte[SLOT];
            long position = find(name, slot);
            size += Arrays.equals(slot, FREE) ? 1 : 0;
            ByteBuffer entry = ByteBuffer.allocate(SLOT)
                    .put(name, 0, NAME_BYTES)
                    .put(value)
                    .flip();
            while (entry.hasRemaining()) {
                file.write(entry, position + entry.position());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public byte @Nullable [] get(byte[] name) {
        byte[] slot = new byte[SLOT];
        try {
            find(name, slot);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Arrays.equals(slot, FREE) ? null : value(slot);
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
            if (Arrays.equals(slot, FREE) || Arrays.equals(slot, 0, NAME_BYTES, name, 0, NAME_BYTES)) {
                return position;
            }
        }
    }

    private void grow() throws IOException {
        try (InputStream old = new BufferedInputStream(Channels.newInputStream(file))) {
            file = ScratchFile.open();
            slots *= 4;
            size = 0;
            for (byte[] slot = old.readNBytes(SLOT); slot.length > 0; slot = old.readNBytes(SLOT)) {
                if (!Arrays.equals(slot, FREE)) {
                    put(Arrays.copyOf(slot, NAME_BYTES), value(slot));
                }
            }
        }
    }

    private static byte[] value(byte[] slot) {
        return Arrays.copyOfRange(slot, NAME_BYTES, SLOT);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
