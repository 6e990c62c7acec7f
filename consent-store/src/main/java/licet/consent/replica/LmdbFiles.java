package licet.consent.replica;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.function.Supplier;
import licet.policy.model.Refusal;
import licet.runtime.failure.Unavailable;
import org.eclipse.rdf4j.common.transaction.IsolationLevels;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.repository.RepositoryConnection;
import org.eclipse.rdf4j.repository.RepositoryResult;
import org.eclipse.rdf4j.repository.sail.SailRepository;
import org.eclipse.rdf4j.sail.lmdb.LmdbStore;
import org.eclipse.rdf4j.sail.lmdb.config.LmdbStoreConfig;
import org.jspecify.annotations.Nullable;

/**
 * RDF4J's LMDB store in one folder, and the locking that keeps it durable. One thread writes.
 *
 * <p>While any reader is open, RDF4J keeps commits in memory. So short reads and commits exclude each other, which
 * lets each commit reach the disk. A long read must not hold up a withdrawal, so it excludes nothing; instead only one
 * runs at a time, and once many commits have piled up behind a query, the query is ended.
 */
public final class LmdbFiles implements AutoCloseable {
    /** Growing the map is not atomic, so it starts large. The files are only as big as their content. */
    private static final long MAP_BYTES = 256L << 30;

    private static final int MAX_VERSIONS_IN_MEMORY = 50_000;

    /** A version that is larger than this counts as several. */
    private static final int VERSION_BYTES = 4 << 10;

    /** No more of them than a quarter of the heap holds. */
    private static final long MAX_PILED_UP =
            Math.min(MAX_VERSIONS_IN_MEMORY, Runtime.getRuntime().maxMemory() / 4 / VERSION_BYTES);

    /** Reads through a connection. */
    public interface Reading {
        void from(RepositoryConnection connection) throws IOException;
    }

    /** Runs a SPARQL query through a connection. */
    public interface Querying {
        void from(RepositoryConnection connection, QueryBudget budget) throws IOException;
    }

    /** Runs while something else is held off. */
    interface Step {
        void run() throws IOException;
    }

    private final Path folder;
    private final ReentrantReadWriteLock commits = new ReentrantReadWriteLock(true);
    private final Semaphore longRead = new Semaphore(1, true);
    private volatile SailRepository repository;
    private volatile boolean sound = true;

    /** The versions that were committed since the current long read began. It is 0 while there is none. */
    private volatile long piledUp;

    private boolean readingLong;
    private @Nullable QueryBudget budget;
    private boolean closed;

    LmdbFiles(Path folder) throws IOException {
        this.folder = folder;
        LmdbLibrary.load();
        repository = open(folder);
    }

    private SailRepository open(Path folder) throws IOException {
        LmdbStoreConfig config = new LmdbStoreConfig("spoc,posc")
                .setTripleDBSize(MAP_BYTES)
                .setValueDBSize(MAP_BYTES)
                .setValueCacheSize(1 << 16)
                .setValueIDCacheSize(1 << 16);
        LmdbStore store = new LmdbStore(Files.createDirectories(folder).toFile(), config);
        store.setEvaluationStrategyFactory(new BoundedEvaluation.Factory(() -> requireNonNull(budget)));
        store.setFederatedServiceResolver(url -> {
            throw noFederation();
        });
        SailRepository repository = new SailRepository(store);
        repository.init();
        return repository;
    }

    /** False from the start of a write until its successful end. */
    boolean isSound() {
        return sound;
    }

    /** Runs a read that takes a moment. No commit comes in between. */
    <T> T readShort(Function<RepositoryConnection, T> reading) {
        commits.readLock().lock();
        try (RepositoryConnection connection = connect()) {
            return reading.apply(connection);
        } finally {
            commits.readLock().unlock();
        }
    }

    /** Takes another store's files in place of its own, which are left in the other's folder. Nothing may be writing, or reading at length. */
    void takeOver(LmdbFiles other) throws IOException {
        other.close();
        commits.writeLock().lock();
        try {
            sound = false;
            repository.shutDown();
            Path old = Files.move(folder, other.folder.resolve("old"));
            Files.move(other.folder, folder);
            Files.move(folder.resolve(old.getFileName()), other.folder);
            repository = open(folder);
            sound = true;
        } finally {
            commits.writeLock().unlock();
        }
    }

    /**
     * Copies the files to a new folder. It is a long read, so commits go on, and stay in memory until it ends.
     *
     * @param pause keeps the writer between two transactions
     * @return what {@code state} gave at the moment of the copy
     */
    <T> T copyTo(Path target, Lock pause, Supplier<T> state) throws IOException {
        AtomicReference<T> copied = new AtomicReference<>();
        readLong(Duration.ofSeconds(1), connection -> {
            LmdbCopy copy;
            RepositoryResult<Statement> reader;
            pause.lock();
            // Once the last short read has ended, no commit is left in memory.
            commits.writeLock().lock();
            try {
                if (!sound) {
                    throw new IOException("a write to the store has failed");
                }
                copied.set(state.get());
                copy = new LmdbCopy(folder);
                reader = connection.getStatements(null, null, null, false);
            } finally {
                commits.writeLock().unlock();
                pause.unlock();
            }
            try (reader) {
                copy.writeTo(target, () -> piledUp > MAX_PILED_UP);
            }
        });
        return requireNonNull(copied.get());
    }

    void excludingLongReads(Step step) throws IOException {
        longRead.acquireUninterruptibly();
        try {
            step.run();
        } finally {
            longRead.release();
        }
    }

    /** Writes one transaction, which stands for so many versions. */
    void commit(RepositoryConnection connection, int versions, List<Statement> added, List<Statement> removed) {
        pileUp(versions, added);
        boolean wasSound = sound;
        sound = false;
        connection.begin(IsolationLevels.READ_COMMITTED);
        connection.add(added);
        connection.remove(removed);
        commits.writeLock().lock();
        try {
            connection.commit();
        } finally {
            commits.writeLock().unlock();
        }
        sound = wasSound;
    }

    private synchronized void pileUp(int versions, List<Statement> added) {
        if (readingLong) {
            long bytes = added.stream()
                    .mapToLong(statement -> MeteredRows.size(statement.getObject()))
                    .sum();
            piledUp += Math.max(versions, bytes / VERSION_BYTES);
        }
    }

    /** Runs a query, which may wait for others as long as it may then take itself, and may hold so many bytes. */
    public void query(Duration timeLimit, long bytes, Querying querying) throws IOException {
        readLong(timeLimit, connection -> {
            QueryBudget own = new QueryBudget(timeLimit, bytes, () -> piledUp > MAX_PILED_UP);
            budget = own;
            try {
                querying.from(connection, own);
            } catch (IOException | RuntimeException e) {
                own.throwIfFailed();
                throw e;
            }
            own.throwIfFailed();
        });
    }

    /** Runs a read that may take seconds, once no other is running. */
    void readLong(Duration patience, Reading read) throws IOException {
        try {
            if (!longRead.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new Unavailable("other queries are keeping the store busy");
            }
        } catch (InterruptedException e) {
            throw Unavailable.interrupted(e);
        }
        setReading(true);
        try (RepositoryConnection connection = connect()) {
            read.from(connection);
        } finally {
            setReading(false);
            longRead.release();
        }
    }

    private synchronized void setReading(boolean now) {
        readingLong = now;
        piledUp = 0;
        notifyAll();
    }

    /**
     * For the writer, between writes: once many commits are held in memory, waits for the long read to end. A query does so
     * at once, and a list of owners reads one index to its end and waits for nobody.
     */
    synchronized void makeRoom() {
        try {
            while (piledUp > MAX_PILED_UP) {
                wait();
            }
        } catch (InterruptedException e) {
            throw Unavailable.interrupted(e);
        }
    }

    /** For the writer. It refuses once closed, since a repository that was shut down would start itself again. */
    synchronized RepositoryConnection connect() {
        if (closed) {
            throw new Unavailable("Licet is stopping");
        }
        return repository.getConnection();
    }

    public static Refusal noFederation() {
        return new Refusal("SERVICE is not supported: a query reads this store only");
    }

    @Override
    public synchronized void close() {
        closed = true;
        repository.shutDown();
    }
}
