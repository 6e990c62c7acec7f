package licet.consent.notifications;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Subscriber;
import licet.runtime.kafka.Topic;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Sends the changes to one receiver. Every instance runs one for each receiver, and those of a receiver are one consumer group.
 * So Kafka shares the subjects among the instances, keeps the position through crashes, and lets no receiver wait for another.
 *
 * <p>A batch is committed once all of it has been taken. Within a batch, each subject's items go one after another, and
 * different subjects' side by side. The consumer goes on polling meanwhile, so it gives a batch up as soon as its partitions go to another.
 */
final class Delivery implements Worker.Job {
    private static final int LANES = 8;
    private static final int BATCH = 500;
    private static final Duration POLL = Duration.ofMillis(200);

    private final ServiceContext context;
    private final Receiver receiver;
    private final ReceiverHealth health;
    private final ChangeItems items;
    private final AllowedAddresses addresses;

    /** These two belong to the batch under way. */
    private CountDownLatch cancelled = new CountDownLatch(0);

    private List<Future<Boolean>> lanes = List.of();

    Delivery(
            ServiceContext context,
            Receiver receiver,
            ReceiverHealth health,
            ChangeItems items,
            AllowedAddresses addresses) {
        this.context = context;
        this.receiver = receiver;
        this.health = health;
        this.items = items;
        this.addresses = addresses;
    }

    @Override
    public void run(Worker worker) throws IOException {
        if (health.isStopped()) {
            worker.pause(Duration.ofSeconds(1));
            return;
        }
        Cluster cluster = context.cluster();
        KafkaConsumer<byte[], byte[]> consumer = cluster.consumer(Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                receiver.group(cluster),
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                BATCH));
        ExecutorService threads = Executors.newFixedThreadPool(
                LANES,
                BasicThreadFactory.builder()
                        .namingPattern("licet-webhook-%d")
                        .daemon(true)
                        .build());
        try (Courier courier = new Courier(receiver, health, context, addresses, LANES)) {
            consumer.subscribe(
                    ChangeItems.TOPICS.stream().map(cluster::name).toList(), new ConsumerRebalanceListener() {
                        @Override
                        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                            cancel();
                        }

                        @Override
                        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
                    });
            follow(consumer, threads, courier, worker);
        } finally {
            cancelled.countDown();
            lanes = List.of();
            threads.shutdownNow();
            Thread.interrupted();
            consumer.close(CloseOptions.timeout(Duration.ofSeconds(2)));
        }
    }

    private void follow(
            KafkaConsumer<byte[], byte[]> consumer, ExecutorService threads, Courier courier, Worker worker) {
        Offsets committed = Offsets.NONE;
        while (worker.isRunning() && !health.isStopped()) {
            ConsumerRecords<byte[], byte[]> batch = consumer.poll(POLL);
            Offsets positions = Offsets.positions(consumer);
            if (!batch.isEmpty()) {
                start(batch, threads, courier);
                if (!await(consumer, worker)) {
                    // Whatever was read since the commit is read again.
                    Offsets kept = context.cluster().committed(receiver.group(context.cluster()), ChangeItems.TOPICS);
                    consumer.assignment().forEach(partition -> consumer.seek(partition, kept.of(partition)));
                    continue;
                }
            }
            if (!positions.equals(committed) && Subscriber.commit(consumer, positions)) {
                committed = positions;
            }
        }
    }

    private void start(ConsumerRecords<byte[], byte[]> batch, ExecutorService threads, Courier courier) {
        // A receiver that was stopped for too long is told so when it is started again, and must then get all that is
        // left.
        ChangeItems.Batch changes = items.new Batch(context.cluster().name(Topic.NOTICES), Long.MAX_VALUE);
        Map<Integer, List<Item>> byLane = StreamSupport.stream(batch.spliterator(), false)
                .flatMap(record -> changes.itemsOf(record).stream())
                .filter(item -> receiver.types().contains(item.type()))
                .collect(Collectors.groupingBy(
                        item -> Math.floorMod(item.orderKey().hashCode(), LANES)));
        CountDownLatch own = new CountDownLatch(1);
        cancelled = own;
        lanes = byLane.values().stream()
                .map(lane -> threads.submit(() -> {
                    for (Item item : lane) {
                        if (!courier.deliver(item, () -> items.mayStillSend(item), own)) {
                            return false;
                        }
                    }
                    return true;
                }))
                .toList();
    }

    /** Returns whether the whole batch has been taken. */
    private boolean await(KafkaConsumer<byte[], byte[]> consumer, Worker worker) {
        consumer.pause(consumer.assignment());
        try {
            for (Future<Boolean> lane : lanes) {
                while (!isDone(lane, POLL) && worker.isRunning() && !health.isStopped() && cancelled.getCount() > 0) {
                    consumer.poll(Duration.ZERO);
                }
                if (cancelled.getCount() == 0
                        || !lane.isDone()
                        || !Unavailable.await(lane, POLL, "a webhook was not sent")) {
                    cancel();
                    return false;
                }
            }
            return true;
        } finally {
            consumer.resume(consumer.assignment());
        }
    }

    /** Waits for the requests under way, so that none of them overtakes what is sent after it. */
    private void cancel() {
        cancelled.countDown();
        lanes.forEach(lane -> isDone(lane, Duration.ofSeconds(30)));
    }

    private static boolean isDone(Future<?> lane, Duration patience) {
        try {
            lane.get(patience.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (ExecutionException | TimeoutException e) {
            return lane.isDone();
        } catch (InterruptedException e) {
            throw Unavailable.interrupted(e);
        }
    }
}
