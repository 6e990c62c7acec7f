package licet.transparency.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import licet.policy.json.Json;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import licet.transparency.query.Filter;
import licet.transparency.store.People;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Live results as server-sent events. */
public final class StreamRoute {
    private static final Logger LOG = LoggerFactory.getLogger(StreamRoute.class);

    /** Only a write shows that a client has gone, and proxies close a connection that is silent. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(2);

    private final Vocabulary vocabulary;
    private final LiveResults live;
    private final People people;
    private final Semaphore room =
            new Semaphore((int) Math.min(Runtime.getRuntime().maxMemory() / 8, 1 << 30));

    public StreamRoute(Vocabulary vocabulary, LiveResults live, People people) {
        this.people = people;
        this.vocabulary = vocabulary;
        this.live = live;
    }

    public void addTo(Routes routes) {
        routes.add("streamEvents", this::stream);
    }

    private void stream(Call call) {
        LiveListener listener = new LiveListener(
                call.caller(),
                Filter.of(call, null, vocabulary, people).results().condition()::test,
                room);
        live.add(listener);
        try {
            call.replyHeader("X-Accel-Buffering", "no");
            call.stream("text/event-stream", out -> send(listener, call, out));
        } catch (IOException e) {
            LOG.debug("A client of the live stream has gone, or has stopped reading");
        } finally {
            listener.close();
            live.remove(listener);
        }
    }

    /** A stream shows the IDs that were its subject's at the start, so it ends when one of them no longer is. */
    private boolean isStillWelcome(Call call) {
        String name = call.caller().name();
        return call.isStillSignedIn()
                && (call.caller().role() != Role.SUBJECT
                        || people.subjects().persons().idsOf(name).containsAll(call.idsOf(name)));
    }

    private void send(LiveListener listener, Call call, OutputStream out) throws IOException {
        out.write(": listening\n\n".getBytes(UTF_8));
        out.flush();
        for (LiveListener.Delivery next = listener.take(HEARTBEAT);
                isStillWelcome(call);
                next = listener.take(HEARTBEAT)) {
            for (byte[] result : next.results()) {
                event(out, "result", result);
            }
            if (next.missed() > 0) {
                event(out, "missed", Json.bytes(Json.object().put("results", next.missed())));
            } else if (next.results().isEmpty()) {
                out.write(":\n\n".getBytes(UTF_8));
            }
            out.flush();
        }
    }

    private static void event(OutputStream out, String name, byte[] json) throws IOException {
        out.write(("event: " + name + "\ndata: ").getBytes(UTF_8));
        out.write(json);
        out.write("\n\n".getBytes(UTF_8));
    }
}
