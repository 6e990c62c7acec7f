package licet.consent;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import licet.policy.input.InputOptions;
import licet.policy.json.Arrival;
import licet.policy.json.VersionJson;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.policy.model.Version.Kind;
import licet.runtime.Node;
import licet.runtime.Service;
import licet.runtime.http.Routes;
import licet.runtime.intake.TopicIntake;
import licet.runtime.kafka.ChangeLog;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Rejection;
import licet.runtime.kafka.SubjectKey;
import licet.runtime.kafka.Subscriber;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/** Validates consents and application policies, appends them to the log, and answers from its own copy of it. */
public final class ConsentStore implements Service {
    public static final String NAME = "consent-store";

    private final Node node;
    private final String subjectPrefix;
    private final Duration sparqlTimeLimit;
    private final Replica replica;
    private final Freshness freshness;
    private final ChangeLog log;
    private final TopicIntake topic;
    private final Subscriber subscriber;

    /**
     * Opens the store on disk.
     *
     * @param cacheSize how many versions and policies to keep compiled
     */
    public ConsentStore(Node node, int cacheSize, Duration sparqlTimeLimit) throws IOException {
        this.node = node;
        this.sparqlTimeLimit = sparqlTimeLimit;
        subjectPrefix = new InputOptions(InputOptions.Content.CONSENTS, null, node.reading()).subjectPrefix();
        replica = new Replica(node, subjectPrefix, cacheSize);
        freshness = new Freshness(node.cluster(), replica);
        log = new ChangeLog(node.cluster(), node.secret());
        topic = new TopicIntake(node, InputOptions.Content.CONSENTS);
        subscriber = new Subscriber(
                node.cluster(),
                Group.CONSENT_STORE,
                List.of(Topic.FULL_POLICIES),
                Subscriber.Pace.PROMPT,
                (batch, worker) -> relay(batch));
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void addRoutes(Routes routes) {
        for (Kind kind : Kind.values()) {
            new VersionRoutes(kind, node, replica, freshness, subjectPrefix).addTo(routes);
        }
        new CheckRoutes(node, replica, freshness).addTo(routes);
        new SparqlRoute(replica.store(), freshness, sparqlTimeLimit).addTo(routes);
    }

    private void relay(ConsumerRecords<byte[], byte[]> batch) {
        Outbox outbox = node.cluster().outbox();
        Consumer<Version> append = version -> {
            if (!node.erasures().covers(version)) {
                outbox.add(log.record(version));
            }
        };
        for (ConsumerRecord<byte[], byte[]> record : batch) {
            Arrival arrival = topic.arrival(record);
            if (record.value() == null) {
                try {
                    String subject = SubjectKey.read(record.key());
                    append.accept(Version.withdrawal(Kind.CONSENT, subject, null, arrival.at(), arrival.by()));
                } catch (Refusal e) {
                    outbox.add(
                            Rejection.record(node.cluster(), record, "the tombstone withdraws nothing: " + e.reason()));
                }
                continue;
            }
            topic.read(
                    record,
                    outbox,
                    (json, at, warn) -> append.accept(node.engine().version(Kind.CONSENT, json, at, warn)),
                    refused -> Optional.ofNullable(VersionJson.unreadable(refused, arrival))
                            .ifPresent(append));
        }
        outbox.awaitStored();
    }

    @Override
    public void start() {
        replica.start();
        freshness.start();
        subscriber.start();
    }

    @Override
    public boolean isReady() {
        return replica.isCaughtUp() && subscriber.isReady();
    }

    @Override
    public boolean isAlive() {
        return replica.isAlive() && freshness.isAlive() && subscriber.isAlive();
    }

    @Override
    public void close() {
        subscriber.close();
        freshness.close();
        replica.close();
    }
}
