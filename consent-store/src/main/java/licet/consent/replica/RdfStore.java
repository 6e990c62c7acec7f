package licet.consent.replica;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import licet.formats.rdf.VersionGraph;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.util.Values;
import org.eclipse.rdf4j.query.QueryResults;
import org.eclipse.rdf4j.repository.RepositoryConnection;
import org.eclipse.rdf4j.repository.RepositoryResult;

/** Every version, as triples. One thread writes. */
final class RdfStore implements AutoCloseable {
    static final long NO_RESIDUE = Long.MAX_VALUE;

    private final LmdbFiles files;
    private final Secret secret;
    private final VersionGraph graph;
    private final Cache<IRI, Boolean> storedPolicies =
            Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();
    private volatile long residueSince;

    RdfStore(Path folder, String subjectPrefix, Secret secret, long residueSince) throws IOException {
        this.secret = secret;
        this.residueSince = residueSince;
        graph = new VersionGraph(subjectPrefix);
        files = new LmdbFiles(folder);
    }

    LmdbFiles files() {
        return files;
    }

    /** The time of the oldest erasure whose deleted values are still in the files. */
    long residueSince() {
        return residueSince;
    }

    /** Adds versions in one transaction. Of two with one identity the first counts. */
    void add(List<Version> versions) {
        Set<IRI> nodes = new HashSet<>();
        Set<IRI> policies = new HashSet<>();
        List<Statement> statements = new ArrayList<>();
        try (RepositoryConnection connection = files.connect()) {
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
            files.commit(connection, versions.size(), statements, List.of());
        }
        policies.forEach(policy -> storedPolicies.put(policy, true));
    }

    /** Deletes the versions that an erasure covers, and returns their subject if there were any. */
    Optional<String> erase(Change.Erasure erasure) {
        try (RepositoryConnection connection = files.connect()) {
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
                if (erasure.coversVersion(
                        graph.read(node, describer(connection)).earliest())) {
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
            files.commit(connection, 1, List.of(), erased);
            return Optional.of(graph.name(Version.Kind.CONSENT, owner));
        }
    }

    /** Takes another store's content in place of its own. Nothing may be writing, or reading at length. */
    void takeOver(RdfStore other) throws IOException {
        files.takeOver(other.files);
        storedPolicies.invalidateAll();
        residueSince = other.residueSince;
    }

    private static Function<Resource, Collection<Statement>> describer(RepositoryConnection connection) {
        return node -> QueryResults.asList(connection.getStatements(node, null, null, false));
    }

    Timeline timeline(Version.Kind kind, String owner) {
        try {
            return files.readShort(connection ->
                    Timeline.of(QueryResults.asList(connection.getStatements(
                                    graph.owner(kind, owner), VersionGraph.HAS_VERSION, null, false))
                            .stream()
                            .map(link -> graph.read((Resource) link.getObject(), describer(connection)))
                            .toList()));
        } catch (Refusal e) {
            throw new IllegalStateException("The RDF store is damaged; it is built again if its folder is removed", e);
        }
    }

    /** Lists every subject, or every application, that has a version. The consumer must not block. */
    void owners(Version.Kind kind, Consumer<String> each) throws IOException {
        files.readLong(Duration.ofMinutes(1), connection -> {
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

    @Override
    public void close() {
        files.close();
    }
}
