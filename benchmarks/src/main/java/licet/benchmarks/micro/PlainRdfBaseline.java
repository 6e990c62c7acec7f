package licet.benchmarks.micro;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import licet.benchmarks.harness.Pacing;
import licet.formats.rdf.VersionGraph;
import licet.generator.MicroWorkload;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.json.VersionJson;
import licet.policy.model.Version;
import org.eclipse.rdf4j.common.transaction.IsolationLevels;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.repository.RepositoryConnection;
import org.eclipse.rdf4j.repository.sail.SailRepository;
import org.eclipse.rdf4j.sail.lmdb.LmdbStore;
import org.eclipse.rdf4j.sail.lmdb.config.LmdbStoreConfig;

/** The baseline of an import: the consent store's triples, written straight into RDF4J with its settings and batch size. */
final class PlainRdfBaseline {
    private static final int BATCH = 5_000;

    private PlainRdfBaseline() {}

    /** Returns the consents written a second. Only RDF4J's own work is timed, and not the making of the triples. */
    static double run(Path folder, MicroWorkload workload, int subjects) throws IOException {
        LmdbStoreConfig config = new LmdbStoreConfig("spoc,posc")
                .setTripleDBSize(256L << 30)
                .setValueDBSize(256L << 30)
                .setValueCacheSize(1 << 16)
                .setValueIDCacheSize(1 << 16);
        SailRepository repository =
                new SailRepository(new LmdbStore(Files.createDirectories(folder).toFile(), config));
        VersionGraph graph = new VersionGraph("http://www.example.com/users/");
        Set<IRI> policies = new HashSet<>();
        double seconds = 0;
        for (int from = 0; from < subjects; from += BATCH) {
            List<Statement> statements = new ArrayList<>();
            Arrival arrival = Arrival.of(System.currentTimeMillis(), "admin");
            for (int subject = from; subject < Math.min(subjects, from + BATCH); subject++) {
                graph.write(
                        VersionJson.read(
                                Version.Kind.CONSENT, Json.parse(workload.consent(subject)), arrival, warning -> {}),
                        policies::add,
                        statements::add);
                statements.add(graph.pseudonym(
                        MicroWorkload.subject(subject),
                        UUID.randomUUID().toString().replace("-", "")));
            }
            long start = System.nanoTime();
            try (RepositoryConnection connection = repository.getConnection()) {
                connection.begin(IsolationLevels.READ_COMMITTED);
                connection.add(statements);
                connection.commit();
            }
            seconds += Pacing.secondsSince(start);
        }
        repository.shutDown();
        return subjects / seconds;
    }
}
