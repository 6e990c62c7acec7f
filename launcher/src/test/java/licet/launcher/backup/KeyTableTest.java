package licet.launcher.backup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class KeyTableTest {
    @Test
    void get_findsEveryKeyAfterGrowing_andNoOther() throws IOException {
        try (KeyTable table = new KeyTable()) {
            for (int i = 0; i < 10_000; i++) {
                table.put(ArchiveCipher.name(key(i)), key(i));
            }
            for (int i = 0; i < 20_000; i++) {
                assertThat(table.get(ArchiveCipher.name(key(i)))).isEqualTo(i < 10_000 ? key(i) : null);
            }
        }
    }

    private static byte[] key(int number) {
        return ByteBuffer.allocate(ArchiveCipher.HASH_BYTES).putInt(number).array();
    }
}
