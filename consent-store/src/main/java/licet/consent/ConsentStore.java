package licet.consent;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import licet.consent.api.CheckRoutes;
import licet.consent.api.LogAppender;
import licet.consent.api.SparqlRoute;
import licet.consent.api.VersionRoutes;
import licet.consent.notifications.AllowedAddresses;
import licet.consent.notifications.ChangeFeed;
import licet.consent.notifications.ChangeItems;
import licet.consent.notifications.WebhookRoutes;
import licet.consent.notifications.Webhooks;
import licet.consent.replica.Replica;
import licet.consent.replica.StoreSource;
import licet.policy.Engine;
import licet.policy.model.Version.Kind;
import licet.runtime.census.Census;
import licet.runtime.census.CensusUpkeep;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.consentlog.ConsentEnds;
import licet.runtime.consentlog.Erasures;
import licet.runtime.http.Routes;
import licet.runtime.intake.ConsentRelay;
import licet.runtime.intake.EventParser;
import licet.runtime.intake.Intake;
import licet.runtime.intake.RecordParser;
import licet.runtime.intake.SavedMappings;
import licet.runtime.intake.VersionParser;
import licet.runtime.intake.WaitingSubjects;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Rejection;
import licet.runtime.kafka.Subscriber;
import licet.runtime.kafka.Topic;
import licet.runtime.registry.SharedFacts;
import licet.runtime.service.Service;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/** Validates consents and application policies, appends them to the log, and answers from its own copy of it. */
public final class ConsentStore implements Service {
    public static final String NAME = "consent-store";

    private final Cluster cluster;
    private final ChangeLog log;
    private final Replica replica;
    private final List<VersionRoutes> versions;
    private final Census census;
    private final Worker censusUpkeep;
    private final CheckRoutes checks;
    private final SparqlRoute sparql;
    private final SavedMappings mappings;
    private final ChangeFeed feed;
    private final Webhooks webhooks;
    private final ConsentRelay relay;
    private final Subscriber subscriber;

    /**
     * Opens the store on disk.
     *
     * @param cacheSize how many versions and policies to keep compiled
     */
    public ConsentStore(
            ServiceContext context,
            SharedFacts facts,
            int cacheSize,
            Duration sparqlTimeLimit,
            AllowedAddresses receivers)
            throws IOException {
        mappings = new SavedMappings(facts);
        cluster = context.cluster();
        Engine engine = context.engine();
        Erasures erasures = context.erasures();
        log = new ChangeLog(cluster, context.secret());
        replica = new Replica(
                new StoreSource(cluster, context.secret(), erasures, context.subjectPrefix()),
                new ConsentEnds(cluster, new WaitingSubjects(context)),
                context.data().resolve(NAME),
                engine.judge(),
                cacheSize,
                context.metrics());
        versions = Stream.of(Kind.values())
                .map(kind -> new VersionRoutes(
                        kind,
                        intake(new VersionParser(engine, kind), context),
                        replica,
                        erasures,
                        engine.judge(),
                        () -> new LogAppender(cluster, log, replica),
                        context.subjectPrefix()))
                .toList();
        census = new Census(context, replica);
        censusUpkeep = CensusUpkeep.eager(census, replica::isCaughtUp, erasures);
        checks = new CheckRoutes(engine, intake(new EventParser(engine), context), replica, census);
        sparql = new SparqlRoute(replica.files(), replica, sparqlTimeLimit);
        ChangeItems items = new ChangeItems(context, replica);
        feed = new ChangeFeed(cluster, items);
        webhooks = new Webhooks(context, facts, items, receivers);
        relay = new ConsentRelay(
                intake(new VersionParser(engine, Kind.CONSENT), context).ofTopic(), erasures::covers);
        subscriber = new Subscriber(
                cluster,
                Group.CONSENT_STORE,
                List.of(Topic.FULL_POLICIES),
                Subscriber.Pace.PROMPT,
                (batch, worker) -> relay(batch));
    }

    private <T> Intake<T> intake(RecordParser<T> parser, ServiceContext context) {
        return new Intake<>(parser, context.reading(), context.metrics(), mappings);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void addRoutes(Routes routes) {
        versions.forEach(kind -> kind.addTo(routes));
        checks.addTo(routes);
        sparql.addTo(routes);
        mappings.addTo(routes);
        feed.addTo(routes);
        new WebhookRoutes(cluster, webhooks).addTo(routes);
    }

    private void relay(ConsumerRecords<byte[], byte[]> batch) {
        Outbox outbox = cluster.outbox();
        batch.forEach(record -> relay.relay(
                record,
                version -> outbox.add(log.record(version)),
                reason -> outbox.add(Rejection.record(cluster, record, reason))));
        outbox.awaitStored();
    }

    @Override
    public void start() {
        replica.start();
        subscriber.start();
        webhooks.start();
        censusUpkeep.start();
    }

    @Override
    public boolean isReady() {
        return replica.isCaughtUp() && subscriber.isReady();
    }

    @Override
    public boolean isAlive() {
        return replica.isAlive() && subscriber.isAlive();
    }

    @Override
    public void close() {
        webhooks.close();
        subscriber.close();
        censusUpkeep.close();
        census.close();
        replica.close();
    }
}
