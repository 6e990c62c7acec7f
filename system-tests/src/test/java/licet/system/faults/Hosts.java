package licet.system.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import licet.launcher.embedded.Ports;

/** Where the nodes of a {@link Testbed} run. They are numbered from 1. */
public interface Hosts {
    int NODES = 3;

    /** The host and port of a node's server that would usually have the given port. */
    InetSocketAddress address(int node, int usualPort);

    /** What to put before a command so that it runs on a node. */
    List<String> enter(int node);

    Path disk(int node);

    /** Nodes that differ only in their ports and folders, which needs no privilege. */
    static Hosts onLoopback(Path folder) {
        Map<List<Integer>, Integer> ports = new HashMap<>();
        return new Hosts() {
            @Override
            public synchronized InetSocketAddress address(int node, int usualPort) {
                List<Integer> server = List.of(node, usualPort);
                try {
                    while (!ports.containsKey(server)) {
                        int port = Ports.free();
                        if (!ports.containsValue(port)) {
                            ports.put(server, port);
                        }
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return InetSocketAddress.createUnresolved("127.0.0.1", ports.get(server));
            }

            @Override
            public List<String> enter(int node) {
                return List.of();
            }

            @Override
            public Path disk(int node) {
                return folder.resolve("disk-" + node);
            }
        };
    }
}
