package licet.formats.input;

import java.io.IOException;

/** Content past which nothing can be read. It is an {@code IOException} so that it passes through parsers. */
public final class BrokenInput extends IOException {
    private final String reason;

    public BrokenInput(String reason) {
        super(reason);
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }
}
