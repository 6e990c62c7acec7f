package licet.runtime.tls;

import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Says why a client's TLS handshake failed. */
public final class Handshake {
    private Handshake() {}

    /**
     * What to say after the server's name; empty unless TLS is at fault.
     *
     * @param trustSetting where the user names the authorities to trust
     */
    public static Optional<String> explain(Throwable failure, String trustSetting) {
        List<Throwable> causes =
                Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
        String deepest = String.valueOf(causes.get(causes.size() - 1).getMessage());
        if (has(causes, CertificateExpiredException.class) || has(causes, CertificateNotYetValidException.class)) {
            return Optional.of("has a certificate that is not valid now (" + deepest + ")");
        }
        if (has(causes, CertificateException.class)) {
            return Optional.of(
                    deepest.matches("No (subject alternative|name matching).*")
                            ? "has a certificate for another host name (" + deepest + ")"
                            : "has a certificate that is not trusted; name its authority's with " + trustSetting);
        }
        if (has(causes, SSLException.class) && deepest.matches("(?i).*(unrecognized|unsupported|fatal alert).*")) {
            return Optional.of("does not speak TLS, or refuses this client (" + deepest + ")");
        }
        return Optional.empty();
    }

    private static boolean has(List<Throwable> causes, Class<? extends Throwable> kind) {
        return causes.stream().anyMatch(kind::isInstance);
    }
}
