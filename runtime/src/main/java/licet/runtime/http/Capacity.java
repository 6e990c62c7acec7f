package licet.runtime.http;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;

/**
 * A semaphore that heavy requests share. No caller gets more than twice what it leaves free, so the first can take two thirds
 * and the next two thirds of the rest. A request that cannot have its part in time is answered with 429 if its caller's
 * other requests are the cause, and otherwise with 503.
 */
final class Capacity {
    /** Those who wait hold threads, and must leave some of their caller's to its small requests. */
    private static final int MAX_WAITING = 64;

    /** A request's work. */
    interface Work {
        void run() throws IOException;
    }

    /** What one caller holds, and its requests that wait, in the order of their arrival. */
    private static final class Account {
        final Deque<Object> waiting = new ArrayDeque<>();
        long held;
    }

    private final String users;
    private final long size;
    private final long mostEach;
    private final Duration patience;
    private final Map<Object, Account> accounts = new HashMap<>();
    private long free;

    /** No caller gets more than {@code mostEach}, however much is free. */
    Capacity(String users, long size, long mostEach, Duration patience) {
        this.users = users;
        this.size = size;
        this.mostEach = mostEach;
        this.patience = patience;
        free = size;
    }

    /** Does the work within a part, which is cut to a third of the room so that no one request shuts all others out. */
    void within(Object caller, long wanted, Work work) throws IOException {
        long part = Math.min(wanted, Math.max(1, size / 3));
        Account account = acquire(caller, part);
        try {
            work.run();
        } finally {
            change(caller, account, -part);
        }
    }

    private synchronized Account acquire(Object caller, long part) {
        Account account = accounts.computeIfAbsent(caller, first -> new Account());
        Object turn = new Object();
        account.waiting.add(turn);
        long taken = 0;
        try {
            Deadline deadline = Deadline.in(account.waiting.size() > MAX_WAITING ? Duration.ZERO : patience);
            while (!turn.equals(account.waiting.peek()) || !fits(account, part)) {
                if (deadline.hasPassed()) {
                    throw refusal(account);
                }
                TimeUnit.NANOSECONDS.timedWait(this, deadline.left().toNanos());
            }
            taken = part;
            return account;
        } catch (InterruptedException e) {
            throw Unavailable.interrupted(e);
        } finally {
            account.waiting.remove(turn);
            change(caller, account, taken);
        }
    }

    private boolean fits(Account account, long part) {
        return part <= free && (account.held == 0 || account.held + part <= Math.min(mostEach, 2 * (free - part)));
    }

    private RuntimeException refusal(Account account) {
        return account.held > 0
                ? new Problem(
                        429,
                        "this caller's other " + users
                                + " take its whole share of this instance; nothing of this request was done")
                : new Unavailable("this instance is busy with other " + users + "; nothing of this request was done");
    }

    private synchronized void change(Object caller, Account account, long by) {
        account.held += by;
        free -= by;
        if (account.held == 0 && account.waiting.isEmpty()) {
            accounts.remove(caller);
        }
        notifyAll();
    }
}
