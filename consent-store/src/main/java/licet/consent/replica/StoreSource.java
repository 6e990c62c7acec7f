package licet.consent.replica;

import java.io.IOException;
import java.nio.file.Path;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Erasures;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;

/**
 * Everything from which an RDF store is built, whether for the replica or to take its place.
 *
 * @param subjectPrefix what precedes a subject's ID in its IRI
 */
public record StoreSource(Cluster cluster, Secret secret, Erasures erasures, String subjectPrefix) {
    RdfStore open(Path folder, long residueSince) throws IOException {
        return new RdfStore(folder, subjectPrefix, secret, residueSince);
    }

    LogReader reader(RdfStore store, Offsets from, LogReader.Listener listener) {
        return new LogReader(cluster, erasures, store, from, listener);
    }
}
