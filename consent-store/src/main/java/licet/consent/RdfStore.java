package licet.consent;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.policy.rdf.VersionGraph;
import licet.policy.timeline.Timeline;
import licet.runtime.Unavailable;
import org.eclipse.rdf4j.common.transaction.IsolationLevels;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.query.QueryResults;
import org.eclipse.rdf4j.repository.RepositoryConnection;
import org.eclipse.rdf4j.repository.RepositoryResult;
import org.eclipse.rdf4j.repository.sail.SailRepository;
import org.eclipse.rdf4j.sail.lmdb.LmdbStore;
import org.eclipse.rdf4j.sail.lmdb.config.LmdbStoreConfig;

/**
 * Every version, as triples in RDF4J's LMDB store. One thread writes.
 *
 * <p>While any reader is open, RDF4J keeps commits in memory. So short reads and commits exclude each other, which
 * lets each commit reach the disk. A long read must not hold up a withdrawal, so it excludes nothing; instead only one
 * runs at a time, and the writer waits for it once many commits have piled up.
 */
final class RdfStore implements AutoCloseable {
    /** Growing the map is not atomic, so it starts large. The files are only as big as their content. */
    private static final long MAP_BYTES = 256L << 30;

    private static final int MAX_VERSIONS_IN_MEMORY = 50_000;

    /** Reads through a connection. */
    interface Reading {
        void from(RepositoryConnection connection) throws IOException;
    }

    private final SailRepository repository;
    private final VersionGraph graph;
    private final ReentrantReadWriteLock commits = new ReentrantReadWriteLock(true);
    private final Semaphore longRead = new Semaphore(1, true);
    private final Cache<IRI, Boolean> storedPolicies =
            Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();
    private int piledUp;
    private boolean closed;

    RdfStore(Path folder, String subjectPrefix) throws IOException {
        graph = new VersionGraph(subjectPrefix);
        LmdbStoreConfig config = new LmdbStoreConfig("spoc,posc")
                .setTripleDBSize(MAP_BYTES)
                .setValueDBSize(MAP_BYTES)
                .setValueCacheSize(1 << 16)
                .setValueIDCacheSize(1 << 16);
        config.setIterationCacheSyncThreshold(100_000);
        LmdbStore store = new LmdbStore(Files.createDirectories(folder).toFile(), config);
        store.setFederatedServiceResolver(url -> {
            throw noFederation();
        });
        repository = new SailRepository(store);
        repository.init();
    }

    /** Adds versions in one transaction. Of two with one identity the first counts. */
    void add(List<Version> versions) {
        makeRoom(versions.size());
        Set<IRI> nodes = new HashSet<>();
        Set<IRI> policies = new HashSet<>();
        List<Statement> statements = new ArrayList<>();
        try (RepositoryConnection connection = repository.getConnection()) {
            for (Version version : versions) {
                IRI node = graph.node(version);
                if (nodes.add(node) && !connection.hasStatement(node, null, null, false)) {
                    graph.write(
                            version,
                            policy -> storedPolicies.getIfPresent(policy) == null && policies.add(policy),
                            statements::add);
                }
            }
            connection.begin(IsolationLevels.READ_COMMITTED);
            connection.add(statements);
            commits.writeLock().lock();
            try {
                connection.commit();
            } finally {
                commits.writeLock().unlock();
            }
        }
        policies.forEach(policy -> storedPolicies.put(policy, true));
    }

    Timeline timeline(Version.Kind kind, String owner) {
        commits.readLock().lock();
        try (RepositoryConnection connection = connect()) {
            Function<Resource, Collection<Statement>> describe =
                    node -> QueryResults.asList(connection.getStatements(node, null, null, false));
            List<Version> versions = new ArrayList<>();
            for (Statement link : QueryResults.asList(
                    connection.getStatements(graph.owner(kind, owner), VersionGraph.HAS_VERSION, null, false))) {
                versions.add(graph.read((Resource) link.getObject(), describe));
            }
            return Timeline.of(versions);
        } catch (Refusal e) {
            throw new IllegalStateException("The RDF store is damaged; it is built again if its folder is removed", e);
        } finally {
            commits.readLock().unlock();
        }
    }

    /** Lists every subject, or every application, that has a version. The consumer must not block. */
    void owners(Version.Kind kind, Consumer<String> each) throws IOException {
        readLong(Duration.ofMinutes(1), connection -> {
            // The index is ordered by object, so an owner's statements are adjacent.
            try (RepositoryResult<Statement> links =
                    connection.getStatements(null, VersionGraph.ownerProperty(kind), null, false)) {
                Object last = null;
                for (Statement link : links) {
                    if (!link.getObject().equals(last)) {
                        each.accept(graph.name(kind, link.getObject()));
                    }
                    last = link.getObject();
                }
            }
        });
    }

    /** Runs a read that may take seconds, once no other is running. */
    void readLong(Duration patience, Reading reading) throws IOException {
        try {
            if (!longRead.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new Unavailable("other queries are keeping the store busy");
            }
        } catch (InterruptedException e) {
            throw Unavailable.interrupted(e);
        }
        try (RepositoryConnection connection = connect()) {
            reading.from(connection);
        } finally {
            longRead.release();
        }
    }

    private void makeRoom(int versions) {
        piledUp += versions;
        if (piledUp > MAX_VERSIONS_IN_MEMORY) {
            longRead.acquireUninterruptibly();
            longRead.release();
            piledUp = 0;
        }
    }

    /** A repository that was shut down would start itself again. */
    private synchronized RepositoryConnection connect() {
        if (closed) {
            throw new Unavailable("Licet is stopping");
        }
        return repository.getConnection();
    }

    static Refusal noFederation() {
        return new Refusal("SERVICE is not supported: a query reads this store only");
    }

    @Override
    public synchronized void close() {
        closed = true;
        repository.shutDown();
    }
}
