package licet.launcher.embedded;

import java.security.SecureRandom;
import java.util.HexFormat;

/** The embedded servers' one user. Its passwords are new at each start, so a copy of the data folder opens no server. */
final class Passwords {
    static final String USER = "licet";

    private Passwords() {}

    static String random() {
        byte[] bytes = new byte[24];
        new SecureRandom().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
