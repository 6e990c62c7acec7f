package licet.ingest;

import java.util.List;
import licet.runtime.consentlog.Erasures;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import licet.runtime.intake.EventParser;
import licet.runtime.intake.HttpIntake;
import licet.runtime.intake.Intake;
import licet.runtime.intake.OtlpIntake;
import licet.runtime.intake.RecordHandler;
import licet.runtime.intake.TopicIntake;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Rejection;
import licet.runtime.kafka.Subscriber;
import licet.runtime.kafka.Topic;
import licet.runtime.service.Service;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Moves events from HTTP and from {@code application-logs} to their subjects' partitions of {@code policy-log}. */
public final class LogIngest implements Service {
    public static final String NAME = "log-ingest";

    private static final int FEW_RECORDS = 50;

    private final Cluster cluster;
    private final Erasures erasures;
    private final Intake<EventParser.Parsed> intake;
    private final TopicIntake<EventParser.Parsed> topic;
    private final Subscriber subscriber;

    public LogIngest(Cluster cluster, Erasures erasures, Intake<EventParser.Parsed> intake) {
        this.cluster = cluster;
        this.erasures = erasures;
        this.intake = intake;
        topic = intake.ofTopic();
        subscriber = new Subscriber(
                cluster,
                Group.LOG_INGEST,
                List.of(Topic.APPLICATION_LOGS),
                Subscriber.Pace.BRISK,
                (batch, worker) -> relay(batch));
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void addRoutes(Routes routes) {
        routes.add("sendEvents", call -> {
            HttpIntake<EventParser.Parsed> body = intake.of(call);
            Outbox outbox = outbox(body.isLarge());
            body.acceptMany(body.arrival(), own(call, outbox), fields -> outbox.awaitStored());
        });
        routes.add("sendLogs", call -> {
            HttpIntake<EventParser.Parsed> body = intake.of(call);
            Outbox outbox = outbox(body.isLarge());
            new OtlpIntake<>(call, intake).accept(body.arrival(), own(call, outbox), outbox::awaitStored);
        });
    }

    /** Forwards the events that the caller may speak for. */
    private RecordHandler<EventParser.Parsed> own(Call call, Outbox outbox) {
        EventForwarder forwarder = into(outbox);
        return (parsed, arrival, warn) -> {
            call.caller().requireOwn(parsed.event().application());
            forwarder.handle(parsed, arrival, warn);
        };
    }

    private void relay(ConsumerRecords<byte[], byte[]> batch) {
        Outbox outbox = outbox(batch.count() > FEW_RECORDS);
        EventForwarder forwarder = into(outbox);
        batch.forEach(record -> topic.read(
                record, forwarder, refused -> {}, reason -> outbox.add(Rejection.record(cluster, record, reason))));
        outbox.awaitStored();
    }

    private Outbox outbox(boolean large) {
        return large ? cluster.gatheringOutbox() : cluster.outbox();
    }

    private EventForwarder into(Outbox outbox) {
        return new EventForwarder(erasures, (subject, event, headers) -> {
            ProducerRecord<byte[], byte[]> record = cluster.bySubject(Topic.POLICY_LOG, subject, event);
            headers.forEach(record.headers()::add);
            outbox.add(record);
        });
    }

    @Override
    public void start() {
        subscriber.start();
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
        subscriber.close();
    }
}
