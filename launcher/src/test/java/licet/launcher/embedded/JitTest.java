package licet.launcher.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class JitTest {
    @Test
    void options_areThoseOfTheScript() {
        assertThat(Path.of("../licet")).content().contains("flags='" + String.join(" ", Jit.OPTIONS) + "'");
    }
}
