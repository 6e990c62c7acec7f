package licet.consent.notifications;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Gauge;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import licet.policy.model.Refusal;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.registry.Fact;
import licet.runtime.registry.SharedFacts;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;

/** The installation's receivers, and a {@link Delivery} for each of them in this process. */
public final class Webhooks implements AutoCloseable {
    private static final int MAX_RECEIVERS = 20;
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

    private final ServiceContext context;
    private final SharedFacts facts;
    private final ChangeItems items;
    private final AllowedAddresses addresses;
    private final String log;
    private final Map<Receiver, Worker> deliveries = new ConcurrentHashMap<>();
    private final Worker supervisor = new Worker("licet-webhooks", this::supervise);

    public Webhooks(ServiceContext context, SharedFacts facts, ChangeItems items, AllowedAddresses addresses) {
        this.context = context;
        this.facts = facts;
        this.items = items;
        this.addresses = addresses;
        log = context.cluster().id(Topic.CONSENTS).toString();
        Gauge.builder(
                        "licet.webhooks.failing",
                        () -> all().stream()
                                .filter(receiver -> !health(receiver)
                                        .json()
                                        .path("state")
                                        .asText()
                                        .equals("active"))
                                .count())
                .description("Receivers that are failing or stopped")
                .register(context.metrics());
    }

    public void start() {
        supervisor.start();
    }

    List<Receiver> all() {
        return facts.all(Fact.WEBHOOK).values().stream()
                .map(Receiver::of)
                .sorted(Comparator.comparingLong(Receiver::createdAt).thenComparing(Receiver::id))
                .toList();
    }

    /** The ID of this installation's consent log. */
    String log() {
        return log;
    }

    ReceiverHealth health(Receiver receiver) {
        return new ReceiverHealth(facts, receiver);
    }

    /** Adds a receiver, which gets the changes from now on, and returns its secret. */
    String add(Receiver receiver) {
        if (all().size() >= MAX_RECEIVERS) {
            throw new Refusal("there are " + MAX_RECEIVERS + " webhooks already, which is the limit");
        }
        try {
            addresses.resolve(receiver.url().getHost(), receiver.isEncrypted());
        } catch (AllowedAddresses.Forbidden e) {
            throw new Refusal("url", String.valueOf(e.getMessage()));
        } catch (UnknownHostException e) {
            throw new Refusal("url", "the host " + Refusal.quote(receiver.url().getHost()) + " cannot be found");
        }
        begin(receiver, context.cluster().ends(Topic.CONSENTS, Topic.NOTICES));
        return receiver.secret(context.secret());
    }

    /** Starts a round of a receiver at a position. */
    void begin(Receiver receiver, Offsets position) {
        context.cluster().commit(receiver.group(context.cluster()), position);
        facts.put(Fact.WEBHOOK.of(receiver.id()), receiver.fact());
    }

    void remove(Receiver receiver) {
        facts.put(Fact.WEBHOOK.of(receiver.id()), null);
        health(receiver).forget();
    }

    private void supervise(Worker running) {
        do {
            List<Receiver> wanted = all();
            for (Receiver former : List.copyOf(deliveries.keySet())) {
                if (!wanted.contains(former)) {
                    requireNonNull(deliveries.remove(former)).close();
                }
            }
            wanted.forEach(receiver -> deliveries.computeIfAbsent(receiver, first -> {
                // A backup's grants may have been withdrawn since, and a restore may be only a drill.
                if (!receiver.log().equals(log)) {
                    health(receiver)
                            .failed(
                                    "the installation was restored from a backup",
                                    true,
                                    context.clock().millis());
                }
                Worker delivery = new Worker(
                        "licet-webhook-" + receiver.id(),
                        new Delivery(context, receiver, health(receiver), items, addresses));
                delivery.start();
                return delivery;
            }));
        } while (running.pause(BETWEEN_LOOKS));
    }

    @Override
    public void close() {
        supervisor.close();
        deliveries.values().forEach(Worker::abandon);
        deliveries.values().forEach(Worker::close);
    }
}
