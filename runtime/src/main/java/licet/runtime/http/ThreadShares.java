package licet.runtime.http;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Shares some of the server's threads among callers. A caller gets another only while it has fewer than are free, so the first
 * can take half of them and the next half of the rest. Further requests wait without a thread, and callers take turns. A
 * client with many connections is thus slowed and not refused. Safe to share between threads.
 */
final class ThreadShares {
    private record Waiting(Runnable work, Consumer<Problem> refuse, long since) {}

    private static final class Account {
        final Object caller;
        final Deque<Waiting> waiting = new ArrayDeque<>();
        int running;

        /** The requests that have no thread yet, whether they wait for their body or for their turn. */
        int places;

        Account(Object caller) {
            this.caller = caller;
        }
    }

    private final int mostEach;
    private final Executor threads;
    private final Map<Object, Account> accounts = new HashMap<>();

    /** The callers that have a request waiting, of whom the first is next. */
    private final Set<Account> turns = new LinkedHashSet<>();

    private int free;
    private int freePlaces;

    /**
     * @param mostEach no caller gets more threads, however many are free
     * @param places how many requests may wait
     */
    ThreadShares(int size, int mostEach, int places, Executor threads) {
        this.mostEach = mostEach;
        this.threads = threads;
        free = size;
        freePlaces = places;
    }

    /**
     * Takes a place for a request, which must then be {@linkplain #run run} or {@linkplain #cancel cancelled}. A caller can have three
     * quarters of the places that others leave, and always one. Returns false if it has them all.
     */
    synchronized boolean reserve(Object caller) {
        Account account = accounts.computeIfAbsent(caller, Account::new);
        if (account.places > 0 && account.places >= 3 * freePlaces) {
            return false;
        }
        account.places++;
        freePlaces--;
        return true;
    }

    synchronized void cancel(Object caller) {
        Account account = requireNonNull(accounts.get(caller));
        vacate(account);
        forgetIfIdle(account);
    }

    private void vacate(Account account) {
        account.places--;
        freePlaces++;
    }

    private void start(Account account) {
        vacate(account);
        account.running++;
        free--;
    }

    /** Does the work now on this thread, or later on another, unless it is refused by {@link #expire}. */
    void run(Object caller, Runnable work, Consumer<Problem> refuse) {
        Account account;
        synchronized (this) {
            account = requireNonNull(accounts.get(caller));
            if (!account.waiting.isEmpty() || !hasRoom(account)) {
                account.waiting.add(new Waiting(work, refuse, System.nanoTime()));
                turns.add(account);
                return;
            }
            start(account);
        }
        runAndRelease(account, work);
    }

    private boolean hasRoom(Account account) {
        return account.running < Math.min(mostEach, free);
    }

    private void runAndRelease(Account account, Runnable work) {
        try {
            work.run();
        } finally {
            release(account);
            for (Runnable next = takeNext(); next != null; next = takeNext()) {
                threads.execute(next);
            }
        }
    }

    private synchronized void release(Account account) {
        account.running--;
        free++;
        forgetIfIdle(account);
    }

    private synchronized @Nullable Runnable takeNext() {
        Account account = turns.isEmpty()
                ? null
                : turns.stream().filter(this::hasRoom).findFirst().orElse(null);
        if (account == null) {
            return null;
        }
        Runnable work = account.waiting.remove().work;
        turns.remove(account);
        if (!account.waiting.isEmpty()) {
            turns.add(account);
        }
        start(account);
        return () -> runAndRelease(account, work);
    }

    /** Refuses the requests that have waited so long. */
    void expire(Duration patience) {
        List<Runnable> refusals = new ArrayList<>();
        synchronized (this) {
            long now = System.nanoTime();
            for (Account account : List.copyOf(turns)) {
                Problem problem = account.running > 0 ? overShare() : busy();
                while (!account.waiting.isEmpty() && now - account.waiting.element().since >= patience.toNanos()) {
                    Waiting late = account.waiting.remove();
                    vacate(account);
                    refusals.add(() -> late.refuse.accept(problem));
                }
                if (account.waiting.isEmpty()) {
                    turns.remove(account);
                    forgetIfIdle(account);
                }
            }
        }
        refusals.forEach(Runnable::run);
    }

    static Problem overShare() {
        return new Problem(
                429,
                "this caller's other requests take its whole share of this instance; nothing of this request was done");
    }

    static Problem busy() {
        return new Problem(503, "this instance is busy with other requests; nothing of this request was done");
    }

    private void forgetIfIdle(Account account) {
        if (account.running == 0 && account.places == 0) {
            accounts.remove(account.caller);
        }
    }
}
