package licet.system.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import licet.runtime.worker.Worker;
import licet.system.harness.Api;
import licet.system.harness.LicetProcess;

/**
 * Nodes that each have a network namespace and a small disk in memory. This process's namespace routes between them,
 * and must itself be a private one, as {@code src/test/faults/bin/java} makes it.
 *
 * <p>The addresses are in 127.0.0.0/8. With any others Elasticsearch would demand a production machine's limits.
 */
public final class Namespaces implements Hosts, AutoCloseable {
    private static final Path DELAY = LicetProcess.ROOT.resolve("system-tests/src/test/faults/delay.py");
    private static final long DISK_BYTES = 1L << 30;
    private static final String ROUTABLE_LOOPBACK = """
            echo 1 > /proc/sys/net/ipv4/conf/all/route_localnet
            echo 0 | tee /proc/sys/net/ipv4/conf/*/rp_filter
            ip link set lo up
            ip address del 127.0.0.1/8 dev lo
            ip address add 127.0.0.1/32 dev lo
            """;

    private final Path folder;

    Namespaces(Path folder) throws IOException {
        String outer = System.getenv("FAULTS_OUTER_NETWORK");
        if (outer == null
                || outer.equals(
                        Files.readSymbolicLink(Path.of("/proc/self/ns/net")).toString())) {
            throw new IllegalStateException(
                    "this would change the machine's own network; run 'mvn verify -Pfaults' as root");
        }
        this.folder = folder;
        shell(List.of(), "mount -t tmpfs -o mode=755 faults \"$1\"", folder);
        shell(List.of(), ROUTABLE_LOOPBACK + "echo 1 > /proc/sys/net/ipv4/ip_forward");
        for (int node = 1; node <= NODES; node++) {
            shell(List.of(), """
                    mkdir "$3"
                    mount -t tmpfs -o "mode=755,size=$4" faults "$3"
                    touch "$2"
                    unshare "--net=$2" true
                    ip link add "node$1" type veth peer name eth0 netns "$2"
                    ip address add "127.77.$1.1/24" dev "node$1" scope global
                    ip link set "node$1" up
                    """, node, network(node), disk(node), DISK_BYTES);
            shell(enter(node), ROUTABLE_LOOPBACK + """
                    ip address add "127.77.$1.2/24" dev eth0 scope global
                    ip link set eth0 up
                    ip route add default via "127.77.$1.1"
                    """, node);
        }
    }

    @Override
    public InetSocketAddress address(int node, int usualPort) {
        return InetSocketAddress.createUnresolved("127.77." + node + ".2", usualPort);
    }

    @Override
    public List<String> enter(int node) {
        return List.of("nsenter", "--net=" + network(node));
    }

    @Override
    public Path disk(int node) {
        return folder.resolve("disk-" + node);
    }

    /** Drops a node's packets without a word. Clients still reach its services, which must then acknowledge nothing. */
    AutoCloseable cutOff(int node) throws IOException {
        String rules = """
                ip rule "$1" priority 10 iif lo to "127.77.$2.2" ipproto tcp dport 8081-8084 lookup main
                ip rule "$1" priority 11 to "127.77.$2.2" blackhole
                ip rule "$1" priority 12 iif "node$2" blackhole
                """;
        shell(List.of(), rules, "add", node);
        return () -> shell(List.of(), rules, "del", node);
    }

    /** Delays every packet between two nodes, in each direction. */
    AutoCloseable delay(Duration delay) throws IOException {
        shell(List.of(), """
                ip tuntap add delay mode tun
                ip link set delay txqueuelen 10000 up
                """);
        Process relay = new ProcessBuilder("python3", DELAY.toString(), "delay", Long.toString(delay.toMillis()))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Api.eventually(() -> assertThat(shell(List.of(), "ip link show delay")).contains("LOWER_UP"));
        String rules = "for node in 1 2 3; do ip rule \"$1\" priority 20 iif \"node$node\" lookup 50; done\n";
        shell(List.of(), "ip route add default dev delay table 50\n" + rules, "add");
        return () -> {
            shell(List.of(), rules, "del");
            relay.destroyForcibly().waitFor();
            shell(List.of(), "ip link del delay");
        };
    }

    /** How long it takes one node to connect to another's port. */
    Duration roundTrip(int from, int to, int port) throws IOException {
        return Duration.ofNanos(Long.parseLong(shell(enter(from), """
                start=$(date +%s%N)
                exec 3<>"/dev/tcp/127.77.$1.2/$2"
                echo $(($(date +%s%N) - start))
                """, to, port).strip()));
    }

    /** Takes every free byte of a node's disk, and any that comes free later. */
    AutoCloseable fill(int node) throws IOException {
        assertThat(Files.getFileStore(disk(node)).getTotalSpace()).isEqualTo(DISK_BYTES);
        Path file = disk(node).resolve("filler");
        FileChannel filler = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        ByteBuffer zeros = ByteBuffer.allocateDirect(1 << 20);
        Worker worker = new Worker("filler", self -> {
            try {
                filler.write(zeros.clear());
            } catch (IOException full) {
                self.pause(Duration.ofMillis(20));
            }
        });
        worker.start();
        Api.eventually(() ->
                assertThat(Files.getFileStore(disk(node)).getUsableSpace()).isZero());
        return () -> {
            worker.close();
            filler.close();
            Files.delete(file);
        };
    }

    private Path network(int node) {
        return folder.resolve("network-" + node);
    }

    /** Runs a script, which must succeed, and returns its output. */
    public static String shell(List<String> prefix, String script, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>(prefix);
        command.addAll(List.of("bash", "-ec", script, "bash"));
        Arrays.stream(arguments).map(Object::toString).forEach(command::add);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue())
                .as("%s%n%s", script, output)
                .isZero();
        return output;
    }

    /** The disks, namespaces and links all hang on this one mount. */
    @Override
    public void close() throws IOException {
        shell(List.of(), "umount --lazy \"$1\"", folder);
    }
}
