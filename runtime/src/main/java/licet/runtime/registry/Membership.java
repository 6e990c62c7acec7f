package licet.runtime.registry;

import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.util.Set;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.auth.Revocations;
import licet.runtime.failure.Deadline;
import licet.runtime.http.Routes;
import licet.runtime.kafka.Cluster;
import licet.runtime.service.Service;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins a process to its installation, and runs the thread that follows the registry and sends the heartbeats. */
public final class Membership implements Service {
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);

    /** Lapsed revocations are dropped, and differing vocabularies reported again, once in so many heartbeats. */
    private static final int BEATS_A_ROUND = 6;

    private final Registry registry;
    private final Heartbeats heartbeats;
    private final RevokedTokens revoked;
    private final VocabularyRoute vocabularies;
    private final String vocabulary;
    private final Worker worker = new Worker("licet-registry", this::follow);

    /**
     * Checks this process's settings against the installation's, and stores its vocabulary.
     *
     * @param instance the same after a restart, and different from every other process's
     */
    public Membership(ServiceContext context, String instance) throws IOException {
        Cluster cluster = context.cluster();
        registry = new Registry(cluster, context.erasures());
        try {
            InstallationCheck.require(registry, cluster.partitions(), context.secret());
        } catch (IOException e) {
            registry.close();
            throw e;
        }
        Vocabulary own = context.engine().vocabulary();
        vocabulary = own.version();
        if (registry.get(Fact.VOCABULARY.of(vocabulary)) == null) {
            VocabularyArchive.store(cluster, own);
        }
        registry.write(Fact.CURRENT_VOCABULARY.key(), Registry.fact().put("vocabulary", vocabulary));
        heartbeats = new Heartbeats(registry, instance, vocabulary, context.clock());
        revoked = new RevokedTokens(registry, context.clock());
        vocabularies = new VocabularyRoute(cluster, registry);
        Gauge.builder(
                        "licet.vocabulary.mismatches",
                        () -> heartbeats.otherVocabularies().size())
                .description("Other vocabularies that running instances use")
                .register(context.metrics());
    }

    public Heartbeats heartbeats() {
        return heartbeats;
    }

    public SharedFacts facts() {
        return registry;
    }

    public Revocations revocations() {
        return revoked;
    }

    @Override
    public String name() {
        return "registry";
    }

    @Override
    public void addRoutes(Routes routes) {
        vocabularies.addTo(routes);
    }

    @Override
    public void start() {
        worker.start();
    }

    @Override
    public boolean isReady() {
        return heartbeats.areStored();
    }

    @Override
    public boolean isAlive() {
        return worker.isAlive();
    }

    private void follow(Worker running) {
        Set<String> reported = Set.of();
        for (long beat = 0; running.isRunning(); beat++) {
            heartbeats.send();
            Deadline next = Deadline.in(Heartbeats.INTERVAL);
            if (beat % BEATS_A_ROUND == 0) {
                reported = Set.of();
                revoked.dropLapsed();
            }
            while (running.isRunning() && !next.hasPassed() && !heartbeats.isOutdated()) {
                registry.poll();
                Set<String> others = heartbeats.otherVocabularies();
                if (!others.isEmpty() && !others.equals(reported)) {
                    LOG.error(
                            "VOCABULARIES DIFFER: this instance uses {}, others use {}. A verdict now depends on which one gives it."
                                    + " Give all the same --vocabulary, then run 'licet recheck'.",
                            vocabulary,
                            others);
                }
                reported = others;
            }
        }
        heartbeats.signOff();
    }

    @Override
    public void close() {
        worker.close();
        registry.close();
    }
}
