package licet.runtime.http;

import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.ConnectionMetaData;

/**
 * Bounds the connections that carry no request: idle ones, and those whose TLS handshake or header is still arriving. They hold
 * no thread, but memory and a file descriptor. Past the limit the one that has gone longest without a request is closed,
 * because to stop accepting would let idle connections shut everybody out. Safe to share between threads.
 */
final class Connections implements Connection.Listener {
    private static final class State {
        volatile boolean busy;
        volatile long since = System.nanoTime();
    }

    private final int limit;
    private final Map<Connection, State> open = new ConcurrentHashMap<>();

    Connections(int limit) {
        this.limit = limit;
    }

    @Override
    public void onOpened(Connection connection) {
        // With TLS a socket has two connections, which open and close together. This is the inner one.
        if (connection instanceof ConnectionMetaData) {
            open.put(connection, new State());
            if (open.size() > limit) {
                open.entrySet().stream()
                        .filter(entry -> !entry.getValue().busy)
                        .min(Comparator.comparingLong(entry -> entry.getValue().since))
                        .ifPresent(oldest -> close(oldest.getKey()));
            }
        }
    }

    @Override
    public void onClosed(Connection connection) {
        open.remove(connection);
    }

    /** Notes that a request's header has arrived, or that its reply has left. */
    void setBusy(Connection connection, boolean busy) {
        State state = open.get(connection);
        if (state != null) {
            state.since = System.nanoTime();
            state.busy = busy;
        }
    }

    /** Closes those that have gone so long without a request. Jetty's idle timeout would start again at each byte. */
    void expire(Duration patience) {
        long now = System.nanoTime();
        open.forEach((connection, state) -> {
            if (!state.busy && now - state.since >= patience.toNanos()) {
                close(connection);
            }
        });
    }

    private void close(Connection connection) {
        open.remove(connection);
        connection.getEndPoint().close();
    }
}
