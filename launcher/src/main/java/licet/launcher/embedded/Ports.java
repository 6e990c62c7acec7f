package licet.launcher.embedded;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import licet.policy.model.Refusal;

/** Finds and checks TCP ports. */
public final class Ports {
    public static final String LOOPBACK = "127.0.0.1";

    private Ports() {}

    /**
     * A loopback port that is free now. It lies below those that systems give to outgoing connections, one of which could
     * otherwise take it before its server has started.
     */
    public static int free() throws IOException {
        for (int attempt = 1; ; attempt++) {
            try (ServerSocket socket = new ServerSocket(
                    ThreadLocalRandom.current().nextInt(12_000, 32_000), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException e) {
                if (attempt == 100) {
                    throw e;
                }
            }
        }
    }

    /** Fails, naming the option to change, if the port cannot be listened on. */
    public static void requireFree(String host, int port, String option) throws IOException {
        if (port < 0 || port > 65_535) {
            throw new Refusal(option, port + " is not a port");
        }
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(host, port));
        } catch (IOException e) {
            boolean taken = String.valueOf(e.getMessage()).contains("in use");
            throw new IOException(
                    taken
                            ? "port %d is taken by another program; stop that, or choose another %s"
                                    .formatted(port, option)
                            : "cannot listen on %s:%d: %s".formatted(host, port, e.getMessage()),
                    e);
        }
    }
}
