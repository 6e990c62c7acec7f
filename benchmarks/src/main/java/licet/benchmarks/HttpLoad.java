package licet.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps a number of connections busy, each sending a request as soon as it has the last reply. Cheap, since it shares the server's cores. */
final class HttpLoad {

    private static final Pattern LENGTH = Pattern.compile("(?i)content-length: (\\d+)");

    private final Client client;

    HttpLoad(Client client) {
        this.client = client;
    }

    /** The bytes of a request; a GET if the body is empty. */
    byte[] request(String path, byte[] body) {
        String head = (body.length == 0 ? "GET " : "POST ") + path
                + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + client.token()
                + "\r\nContent-Type: application/json\r\nContent-Length: " + body.length + "\r\n\r\n";
        return ByteBuffer.allocate(head.length() + body.length)
                .put(head.getBytes(UTF_8))
                .put(body)
                .array();
    }

    /** Replies a second over some connections, to requests that are taken from the list in turn. Any but a 200 fails the run. */
    double run(List<byte[]> requests, int count, Duration time) {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        AtomicInteger sent = new AtomicInteger();
        long start = System.nanoTime();
        BooleanSupplier goOn = () -> System.nanoTime() - start < time.toNanos();
        CompletableFuture<?>[] connections = new CompletableFuture<?>[count];
        Arrays.setAll(
                connections,
                i -> CompletableFuture.runAsync(
                        () -> converse(() -> requests.get(sent.getAndIncrement() % requests.size()), goOn), threads));
        try {
            CompletableFuture.allOf(connections).join();
            return sent.get() / Main.secondsSince(start);
        } finally {
            threads.shutdownNow();
        }
    }

    private void converse(Supplier<byte[]> requests, BooleanSupplier goOn) {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), client.url().getPort())) {
            socket.setTcpNoDelay(true);
            InputStream in = socket.getInputStream();
            byte[] buffer = new byte[1 << 15];
            while (goOn.getAsBoolean()) {
                socket.getOutputStream().write(requests.get());
                readReply(in, buffer);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void readReply(InputStream in, byte[] buffer) throws IOException {
        int size = 0;
        int wanted = Integer.MAX_VALUE;
        while (size < wanted) {
            int read = in.read(buffer, size, buffer.length - size);
            if (read <= 0) {
                throw new IOException("the reply is cut short");
            }
            size += read;
            String head = new String(buffer, 0, Math.min(size, 400), StandardCharsets.ISO_8859_1);
            int body = head.indexOf("\r\n\r\n") + 4;
            Matcher length = LENGTH.matcher(head);
            if (body >= 4) {
                if (!head.startsWith("HTTP/1.1 200") || !length.find()) {
                    throw new IOException("unexpected reply: " + head);
                }
                wanted = body + Integer.parseInt(length.group(1));
            }
        }
    }
}
