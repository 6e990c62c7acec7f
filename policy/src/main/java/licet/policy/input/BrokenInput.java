package licet.policy.input;

import java.io.IOException;

/** Content past which nothing can be read. It is an {@code IOException} so that it passes through parsers. */
final class BrokenInput extends IOException {
    private final String reason;

    BrokenInput(String reason) {
        super(reason);
        this.reason = reason;
    }

    String reason() {
        return reason;
    }
}
