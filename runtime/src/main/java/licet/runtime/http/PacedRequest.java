package licet.runtime.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import licet.policy.model.Limits;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.thread.Invocable;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * A request whose body has a deadline, and whose first bytes are awaited without a thread.
 *
 * <p>A fixed deadline would either fail a large import on a slow link or be of no use. So the client has a credit of time, which
 * runs down only while the server waits for it, and which each byte fills up again, to no more than it was at first.
 */
final class PacedRequest extends Request.Wrapper {
    /** The name of the attribute under which routes find it. */
    static final String ATTRIBUTE = "licet-request";

    /** A body of up to this size has arrived before its request is given a thread. */
    static final int SMALL_BODY_BYTES = 64 << 10;

    private static final int LEAST_BYTES_A_SECOND = 1 << 10;
    private static final long NANOS_A_BYTE = TimeUnit.SECONDS.toNanos(1) / LEAST_BYTES_A_SECOND;
    private static final int UNDECLARED_BODY_BYTES = 8 << 20;

    /** The client has used up its credit. */
    static final class TooSlow extends IOException {
        TooSlow(Duration credit) {
            super("the body fell " + credit.toSeconds() + " s behind the least rate of " + LEAST_BYTES_A_SECOND
                    + " bytes a second, and only a part of it may be stored; send it again without pauses");
        }
    }

    private final Duration fullCredit;
    private final boolean beforeStop;
    private final AtomicLong credit;
    private byte[] head = new byte[0];
    private int headLength;
    private boolean whole;
    private boolean headUnread;

    PacedRequest(Request request, Duration credit, boolean beforeStop) {
        super(request);
        fullCredit = credit;
        this.credit = new AtomicLong(credit.toNanos());
        this.beforeStop = beforeStop;
        setAttribute(ATTRIBUTE, this);
    }

    /** Whether it arrived before the process began to stop. */
    boolean isBeforeStop() {
        return beforeStop;
    }

    /**
     * Gathers a small body, or the start of a large one, and then goes on, on a thread that may block.
     *
     * @param room the bytes that all requests may still gather; without any, the handler waits for the body itself
     */
    void gather(AtomicLong room, Runnable then, Consumer<Throwable> onFailure) {
        gather(room, then, onFailure, false);
    }

    private void gather(AtomicLong room, Runnable then, Consumer<Throwable> onFailure, boolean called) {
        while (!whole && headLength <= SMALL_BODY_BYTES && room.get() > 0) {
            Content.Chunk chunk = readFromClient();
            if (chunk == null) {
                awaitClient(() -> gather(room, then, onFailure, true));
                return;
            } else if (Content.Chunk.isFailure(chunk)) {
                onFailure.accept(chunk.getFailure());
                return;
            }
            ByteBuffer bytes = chunk.getByteBuffer();
            int count = bytes.remaining();
            if (headLength + count > head.length) {
                int size = Math.max(headLength + count, Math.min(2 * head.length, SMALL_BODY_BYTES));
                room.addAndGet((long) head.length - size);
                head = Arrays.copyOf(head, size);
            }
            bytes.get(head, headLength, count);
            headLength += count;
            headUnread = true;
            whole = chunk.isLast();
            chunk.release();
        }
        if (called) {
            // Jetty calls back one at a time, so a handler that ran in this call would never hear of more bytes.
            getComponents().getExecutor().execute(then);
        } else {
            then.run();
        }
    }

    /** How much of the room it has taken. */
    int gatheredBytes() {
        return head.length;
    }

    /** An estimate of the body's size once it is unpacked. */
    long weight() {
        long sent = whole ? headLength : getLength() >= 0 ? getLength() : UNDECLARED_BODY_BYTES;
        boolean gzip = headLength > 1 && head[0] == (byte) 0x1f && head[1] == (byte) 0x8b;
        return gzip ? Math.min(sent, Limits.BODY_BYTES) * Math.max(headLength, unpackedHead()) / headLength : sent;
    }

    private long unpackedHead() {
        long size = 0;
        byte[] buffer = new byte[1 << 13];
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(head, 0, headLength))) {
            for (int count = 0; count >= 0 && size < Limits.BODY_BYTES; count = in.read(buffer)) {
                size += count;
            }
            return size;
        } catch (IOException e) {
            // The head of a large body ends in the middle, and the reader of records reports any other fault.
            return size;
        }
    }

    @Override
    public Content.@Nullable Chunk read() {
        if (headUnread) {
            headUnread = false;
            return Content.Chunk.from(ByteBuffer.wrap(head, 0, headLength), whole);
        }
        return whole ? Content.Chunk.EOF : readFromClient();
    }

    @Override
    public void demand(Runnable callback) {
        if (headUnread || whole) {
            callback.run();
        } else {
            awaitClient(callback);
        }
    }

    private Content.@Nullable Chunk readFromClient() {
        Content.Chunk chunk = super.read();
        if (chunk != null) {
            long earned = chunk.getByteBuffer().remaining() * NANOS_A_BYTE;
            credit.updateAndGet(left -> Math.min(fullCredit.toNanos(), left + earned));
        }
        return chunk;
    }

    private void awaitClient(Runnable callback) {
        long start = System.nanoTime();
        AtomicBoolean over = new AtomicBoolean();
        Scheduler.Task deadline = getComponents()
                .getScheduler()
                .schedule(
                        () -> {
                            if (over.compareAndSet(false, true)) {
                                fail(new TooSlow(fullCredit));
                            }
                        },
                        Math.max(1_000_000, credit.get()),
                        TimeUnit.NANOSECONDS);
        super.demand(Invocable.from(Invocable.getInvocationType(callback), () -> {
            over.set(true);
            deadline.cancel();
            credit.addAndGet(start - System.nanoTime());
            callback.run();
        }));
    }
}
