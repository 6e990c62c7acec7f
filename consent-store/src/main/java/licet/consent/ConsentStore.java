package licet.consent;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import licet.consent.api.CheckRoutes;
import licet.consent.api.PolicyTopic;
import licet.consent.api.VersionRoutes;
import licet.consent.notices.ActionRoutes;
import licet.consent.notices.ChoiceRoutes;
import licet.consent.notices.NoticeRoutes;
import licet.consent.notices.RetirementSweep;
import licet.consent.notifications.AllowedAddresses;
import licet.consent.notifications.ChangeFeed;
import licet.consent.notifications.ChangeItems;
import licet.consent.notifications.ExpiryAnnouncer;
import licet.consent.notifications.NoticeLookup;
import licet.consent.notifications.WebhookRoutes;
import licet.consent.notifications.Webhooks;
import licet.consent.sparql.RdfMirror;
import licet.consent.sparql.SparqlRoute;
import licet.policy.Engine;
import licet.policy.model.Version.Kind;
import licet.runtime.http.Routes;
import licet.runtime.intake.EventParser;
import licet.runtime.intake.Intake;
import licet.runtime.intake.RecordParser;
import licet.runtime.intake.SavedMappings;
import licet.runtime.intake.VersionParser;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Subscriber;
import licet.runtime.registry.SharedFacts;
import licet.runtime.service.Service;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import licet.subjects.log.LogFollower;

/** Validates consents and application policies, appends them to the log, and answers for them. */
public final class ConsentStore implements Service {
    public static final String NAME = "consent-store";

    private final SavedMappings mappings;
    private final RdfMirror rdf;
    private final Webhooks webhooks;
    private final ChangeFeed feed;
    private final Worker expiries;
    private final Worker retirements;
    private final Subscriber subscriber;
    private final List<Consumer<Routes>> routeSets;

    public ConsentStore(
            ServiceContext context,
            LogFollower subjects,
            SharedFacts facts,
            Duration sparqlTimeLimit,
            AllowedAddresses receivers) {
        Cluster cluster = context.cluster();
        Engine engine = context.engine();
        mappings = new SavedMappings(facts);
        rdf = new RdfMirror(context, subjects);
        ChangeItems items = new ChangeItems(
                subjects,
                context.erasures(),
                engine.judge(),
                new NoticeLookup(cluster, context.erasures().period(), context.clock())::find,
                context.clock());
        webhooks = new Webhooks(context, facts, items, receivers);
        feed = new ChangeFeed(context, subjects, items);
        expiries = new Worker(
                "licet-expiries",
                new ExpiryAnnouncer(
                        subjects,
                        engine.judge(),
                        facts,
                        due -> cluster.append(due.stream()
                                .map(notice -> notice.record(cluster))
                                .toList()),
                        context.clock()));
        RetirementSweep sweep = new RetirementSweep(subjects, engine.judge(), facts, context.clock());
        retirements = new Worker("licet-retirements", sweep);
        Intake<VersionParser.Parsed> consents = intake(new VersionParser(engine, Kind.CONSENT), context);
        PolicyTopic topic = new PolicyTopic(context, subjects, consents);
        subscriber = new Subscriber(
                cluster, Group.CONSENT_STORE, Group.CONSENT_STORE.inputs(), Subscriber.Pace.PROMPT, topic);
        routeSets = List.of(
                new VersionRoutes(Kind.CONSENT, consents, subjects, context)::addTo,
                new VersionRoutes(
                        Kind.APPLICATION,
                        intake(new VersionParser(engine, Kind.APPLICATION), context),
                        subjects,
                        context)::addTo,
                new CheckRoutes(engine, intake(new EventParser(engine), context), subjects, context.clock())::addTo,
                new SparqlRoute(rdf, sparqlTimeLimit)::addTo,
                new NoticeRoutes(subjects, context, sweep)::addTo,
                new ChoiceRoutes(subjects, context)::addTo,
                new ActionRoutes(subjects, context)::addTo,
                topic::addTo,
                mappings::addTo,
                feed::addTo,
                new WebhookRoutes(cluster, webhooks, context.clock())::addTo);
    }

    private <T> Intake<T> intake(RecordParser<T> parser, ServiceContext context) {
        return new Intake<>(parser, context.reading(), context.metrics(), mappings, context.clock());
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void addRoutes(Routes routes) {
        routeSets.forEach(set -> set.accept(routes));
    }

    @Override
    public void start() {
        subscriber.start();
        webhooks.start();
        expiries.start();
        retirements.start();
        rdf.start();
    }

    @Override
    public boolean isReady() {
        return subscriber.isReady();
    }

    @Override
    public boolean isAlive() {
        return subscriber.isAlive();
    }

    @Override
    public void close() {
        expiries.abandon();
        retirements.abandon();
        webhooks.close();
        feed.close();
        subscriber.close();
        rdf.close();
        expiries.close();
        retirements.close();
    }
}
