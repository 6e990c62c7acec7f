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
import java.util.Optional;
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
import licet.runtime.auth.Secret;
import licet.runtime.kafka.Change;
import org.eclipse.rdf4j.common.transaction.IsolationLevels;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.util.Values;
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
    static final long NO_RESIDUE = Long.MAX_VALUE;

    /** Growing the map is not atomic, so it starts large. The files are only as big as their content. */
    private static final long MAP_BYTES = 256L << 30;

    private static final int MAX_VERSIONS_IN_MEMORY = 50_000;

    /** Reads through a connection. */
    interface Reading {
        void from(RepositoryConnection connection) throws IOException;
    }

    private final Path folder;
    private final Secret secret;
    private final VersionGraph graph;
    private final ReentrantReadWriteLock commits = new ReentrantReadWriteLock(true);
    private final Semaphore longRead = new Semaphore(1, true);
    private final Cache<IRI, Boolean> storedPolicies =
            Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();
    private volatile SailRepository repository;
    private volatile long residueSince;
    private volatile boolean sound = true;
    private int piledUp;
    private boolean closed;

    /** Runs while something else is held off. */
    interface Step {
        void run() throws IOException;
    }

    RdfStore(Path folder, String subjectPrefix, Secret secret, long residueSince) throws IOException {
        this.folder = folder;
        this.secret = secret;
        this.residueSince = residueSince;
        graph = new VersionGraph(subjectPrefix);
        repository = open(folder);
    }

    private static SailRepository open(Path folder) throws IOException {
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
        SailRepository repository = new SailRepository(store);
        repository.init();
        return repository;
    }

    /** The time of the oldest erasure whose deleted values are still in the files. */
    long residueSince() {
        return residueSince;
    }

    /** False from the start of a write until its successful end. */
    boolean isSound() {
        return sound;
    }

    /** Adds versions in one transaction. Of two with one identity the first counts. */
    void add(List<Version> versions) {
        piledUp += versions.size();
        Set<IRI> nodes = new HashSet<>();
        Set<IRI> policies = new HashSet<>();
        List<Statement> statements = new ArrayList<>();
        try (RepositoryConnection connection = repository.getConnection()) {
            for (Version version : versions) {
                IRI node = graph.node(version);
                if (nodes.add(node) && !connection.hasStatement(node, null, null, false)) {
                    graph.write(
                            node,
                            version,
                            policy -> storedPolicies.getIfPresent(policy) == null && policies.add(policy),
                            statements::add);
                    if (version.kind() == Version.Kind.CONSENT) {
                        statements.add(graph.pseudonym(version.owner(), secret.pseudonym(version.owner())));
                    }
                }
            }
            commit(connection, statements, List.of());
        }
        policies.forEach(policy -> storedPolicies.put(policy, true));
    }

    /** Deletes the versions that an erasure covers, and returns their subject if there were any. */
    Optional<String> erase(Change.Erasure erasure) {
        try (RepositoryConnection connection = connect()) {
            List<Statement> named = QueryResults.asList(
                    connection.getStatements(null, VersionGraph.PSEUDONYM, Values.literal(erasure.pseudonym()), false));
            if (named.isEmpty()) {
                return Optional.empty();
            }
            Resource owner = named.get(0).getSubject();
            List<Statement> erased = new ArrayList<>();
            boolean returned = false;
            for (Statement link :
                    QueryResults.asList(connection.getStatements(owner, VersionGraph.HAS_VERSION, null, false))) {
                Resource node = (Resource) link.getObject();
                if (graph.read(node, describer(connection)).earliest() <= erasure.at()) {
                    erased.add(link);
                    erased.addAll(describer(connection).apply(node));
                } else {
                    returned = true;
                }
            }
            if (erased.isEmpty()) {
                return Optional.empty();
            }
            erased.addAll(returned ? List.of() : named);
            residueSince = Math.min(residueSince, erasure.at());
            commit(connection, List.of(), erased);
            return Optional.of(graph.name(Version.Kind.CONSENT, owner));
        }
    }

    /** Takes another store's files in place of its own, which are left in the other's folder. Nothing may be writing, or reading at length. */
    void takeOver(RdfStore other) throws IOException {
        other.close();
        commits.writeLock().lock();
        try {
            sound = false;
            repository.shutDown();
            Path old = Files.move(folder, other.folder.resolve("old"));
            Files.move(other.folder, folder);
            Files.move(folder.resolve(old.getFileName()), other.folder);
            repository = open(folder);
            storedPolicies.invalidateAll();
            residueSince = other.residueSince;
            sound = true;
        } finally {
            commits.writeLock().unlock();
        }
    }

    void excludingLongReads(Step step) throws IOException {
        longRead.acquireUninterruptibly();
        try {
            step.run();
        } finally {
            longRead.release();
        }
    }

    private void commit(RepositoryConnection connection, List<Statement> added, List<Statement> removed) {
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

    private static Function<Resource, Collection<Statement>> describer(RepositoryConnection connection) {
        return node -> QueryResults.asList(connection.getStatements(node, null, null, false));
    }

    Timeline timeline(Version.Kind kind, String owner) {
        commits.readLock().lock();
        try (RepositoryConnection connection = connect()) {
            List<Version> versions = new ArrayList<>();
            for (Statement link : QueryResults.asList(
                    connection.getStatements(graph.owner(kind, owner), VersionGraph.HAS_VERSION, null, false))) {
                versions.add(graph.read((Resource) link.getObject(), describer(connection)));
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

    /** For the writer, between writes: waits for a long read once many commits may be held in memory. */
    void makeRoom() {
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
