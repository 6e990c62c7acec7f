package licet.ingest;

import java.util.List;
import java.util.Set;
import licet.policy.input.InputOptions;
import licet.policy.input.InputOptions.Content;
import licet.policy.json.Json;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import licet.runtime.Erasures;
import licet.runtime.Node;
import licet.runtime.Service;
import licet.runtime.auth.Role;
import licet.runtime.http.Routes;
import licet.runtime.intake.EventHandler;
import licet.runtime.intake.HttpIntake;
import licet.runtime.intake.RecordHandler;
import licet.runtime.intake.TopicIntake;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Subscriber;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/** Moves events from HTTP and from {@code application-logs} to their subjects' partitions of {@code policy-log}. */
public final class LogIngest implements Service {
    public static final String NAME = "log-ingest";

    private static final int FEW_RECORDS = 50;

    private final Node node;
    private final TopicIntake topic;
    private final Subscriber subscriber;

    public LogIngest(Node node) {
        this.node = node;
        topic = new TopicIntake(node, Content.EVENTS);
        subscriber = new Subscriber(
                node.cluster(),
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
        routes.post("/v1/events", Set.of(Role.APPLICATION), InputOptions.PARAMETERS, call -> {
            HttpIntake intake = new HttpIntake(call, Content.EVENTS, node);
            Outbox outbox = outbox(intake.isLarge());
            intake.acceptMany(intake.arrival(), into(outbox), outbox::awaitStored);
        });
    }

    private void relay(ConsumerRecords<byte[], byte[]> batch) {
        Outbox outbox = outbox(batch.count() > FEW_RECORDS);
        RecordHandler handler = into(outbox);
        batch.forEach(record -> topic.read(record, outbox, handler, refused -> {}));
        outbox.awaitStored();
    }

    private Outbox outbox(boolean large) {
        return large ? node.cluster().gatheringOutbox() : node.cluster().outbox();
    }

    private RecordHandler into(Outbox outbox) {
        return new EventHandler(node.engine(), (event, json, arrival, warn) -> {
            if (node.erasures().covers(event.subject(), Math.min(event.timestamp(), arrival.at()))) {
                warn.accept(Erasures.warning());
                return;
            }
            byte[] full = json.get();
            if (full.length > Limits.RECORD_BYTES) {
                throw new Refusal(
                        "with its terms spelled in full, " + Json.tooLarge().reason());
            }
            outbox.add(node.cluster().bySubject(Topic.POLICY_LOG, event.subject(), full));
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
