package licet.consent.notifications;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.policy.verdict.Judge;
import licet.runtime.auth.Caller;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.service.ServiceContext;
import licet.subjects.log.LogFollower;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * {@code GET /v1/changes}. Its cursor is a position on each partition, so every instance can go on from it.
 *
 * <p>A reply to a request that waits also says whether it is <em>current</em>: whether the reader has now heard of all that a check would
 * have seen when the request arrived. Caches of verdicts rest on that.
 */
public final class ChangeFeed implements AutoCloseable {
    /** Below the idle timeouts of Jetty and of most proxies. */
    private static final int MAX_WAIT_SECONDS = 25;
    /** A change to a consent ends a wait at once. So often it looks for anything else. */
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);

    private static final int MAX_RECORDS = 10_000;
    private static final int MAX_BYTES = 4 << 20;
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Cluster cluster;
    private final ChangeItems items;
    private final LogFollower subjects;
    private final FeedReaders readers;
    private final InstantSource clock;
    /** Changes with the rules and the vocabulary, either of which can change any verdict. */
    private final String edition;

    private final List<TopicPartition> partitions;

    /** Offsets mean nothing on another installation's topics, as after a restore. */
    private final String origin;

    public ChangeFeed(ServiceContext context, LogFollower subjects, ChangeItems items) {
        clock = context.clock();
        cluster = context.cluster();
        this.subjects = subjects;
        readers = new FeedReaders(cluster);
        edition = Judge.RULES + "-" + context.engine().vocabulary().version();
        this.items = items;
        partitions = ChangeItems.TOPICS.stream()
                .flatMap(topic -> cluster.partitions(topic).stream())
                .toList();
        origin = Integer.toHexString(cluster.id(Topic.CONSENTS).hashCode());
    }

    public void addTo(Routes routes) {
        routes.add("listChanges", this::list);
    }

    /**
     * Where a reader stands.
     *
     * @param since when it began to read. It must hear of every erasure from then on.
     */
    private record Cursor(Offsets position, long since) {}

    /** The items of one reply, and how far it has come. */
    private static final class Page {
        final ArrayNode items = Json.MAPPER.createArrayNode();
        final Map<TopicPartition, Long> next;
        final long since;
        final int limit;
        int records;
        long bytes;
        boolean erasedChanges;

        Page(Cursor from, int limit) {
            next = new HashMap<>(from.position.next());
            since = from.since;
            this.limit = limit;
        }

        boolean isFull() {
            return items.size() >= limit || records >= MAX_RECORDS || bytes >= MAX_BYTES;
        }
    }

    private void list(Call call) {
        long now = clock.millis();
        Optional<Duration> wait = call.query("wait").map(ChangeFeed::seconds);
        Deadline deadline = Deadline.in(wait.orElse(Duration.ZERO));
        boolean fresh = wait.isPresent() && isLogComplete();
        Offsets oldest = cluster.starts(Topic.NOTICES);
        Offsets atArrival = cluster.ends(Topic.CONSENTS, Topic.NOTICES);
        Cursor from = call.query("cursor")
                .filter(cursor -> !cursor.isEmpty())
                .map(cursor -> cursor.equals("now") ? new Cursor(atArrival, now) : read(cursor))
                .orElse(new Cursor(oldest, now));
        if (!from.position.reach(oldest)) {
            throw expired();
        } else if (!atArrival.reach(from.position)) {
            throw foreign();
        }
        Page page = new Page(from, call.limit(100, 1_000));
        Offsets ends = atArrival;
        fill(page, ends, call.caller());
        while (page.items.isEmpty()
                && !page.erasedChanges
                && !page.isFull()
                && new Offsets(page.next).reach(ends)
                && !deadline.hasPassed()
                && call.isStillSignedIn()) {
            Offsets read = new Offsets(page.next);
            boolean grown = subjects.await(
                    position -> !read.reach(position), Deadline.in(ObjectUtils.min(deadline.left(), BETWEEN_LOOKS)));
            if (grown || !deadline.hasPassed()) {
                ends = cluster.ends(Topic.CONSENTS, Topic.NOTICES);
                fill(page, ends, call.caller());
            }
        }
        Offsets next = new Offsets(page.next);
        ObjectNode reply = Json.object()
                .<ObjectNode>set("items", page.items)
                .put("next", write(new Cursor(next, from.since)))
                .put("more", !next.reach(ends))
                .put("erasedChanges", page.erasedChanges)
                .put("edition", edition);
        call.reply(wait.isPresent() ? reply.put("current", fresh && next.reach(atArrival)) : reply);
    }

    private static Duration seconds(String text) {
        if (!text.matches("\\d{1,2}(\\.\\d{1,3})?") || Double.parseDouble(text) > MAX_WAIT_SECONDS) {
            throw new Refusal(
                    "wait", Refusal.quote(text) + " is not a number of seconds from 0 to " + MAX_WAIT_SECONDS);
        }
        return Duration.parse("PT" + text + "S");
    }

    /** Whether the consent log has all that a check would now go by. An erasure counts from its request, but is announced with its mark. */
    private boolean isLogComplete() {
        try {
            return subjects.awaitFresh(waiting -> true).isEmpty()
                    && subjects.store().gap() == null
                    && subjects.store().erasing().unpublished("").isEmpty();
        } catch (Unavailable e) {
            return false;
        }
    }

    private static Problem foreign() {
        return new Problem(
                410, "the cursor is another installation's, or from before a restore; start again without one");
    }

    private static Problem expired() {
        return new Problem(
                410,
                "notices after this cursor have expired, so erasures may have been missed; start again without one, and check everybody whose data you hold");
    }

    private void fill(Page page, Offsets ends, Caller caller) {
        Offsets read = new Offsets(page.next);
        List<TopicPartition> behind = partitions.stream()
                .filter(partition -> read.of(partition) < ends.of(partition))
                .toList();
        try {
            if (!behind.isEmpty()) {
                readers.lend(consumer -> fill(page, behind, ends, caller, consumer));
            }
        } catch (ChangeItems.Expired e) {
            throw expired();
        }
    }

    private void fill(
            Page page,
            List<TopicPartition> behind,
            Offsets ends,
            Caller caller,
            KafkaConsumer<byte[], byte[]> consumer) {
        consumer.assign(behind);
        behind.forEach(partition -> consumer.seek(partition, page.next.getOrDefault(partition, 0L)));
        Deadline deadline = Deadline.in(PATIENCE);
        while (!new Offsets(page.next).reach(ends) && !deadline.hasPassed()) {
            ConsumerRecords<byte[], byte[]> batch = consumer.poll(Duration.ofMillis(20));
            if (!batch.isEmpty() && !add(batch, page, caller)) {
                return;
            }
            // That is also past the markers of transactions.
            page.next.putAll(Offsets.positions(consumer).next());
        }
    }

    /** Returns whether there was room for all. */
    private boolean add(ConsumerRecords<byte[], byte[]> batch, Page page, Caller caller) {
        ChangeItems.Batch changes = items.new Batch(cluster.name(Topic.NOTICES), page.since);
        Predicate<Item> visible = items.visibleTo(caller);
        for (ConsumerRecord<byte[], byte[]> record : batch) {
            if (page.isFull()) {
                return false;
            }
            for (Item item : changes.itemsOf(record)) {
                if (visible.test(item)) {
                    ObjectNode json = item.json();
                    page.items.add(json);
                    page.bytes += Json.bytes(json).length;
                }
            }
            page.erasedChanges |= changes.hasPassedErased();
            page.records++;
            page.next.put(new TopicPartition(record.topic(), record.partition()), record.offset() + 1);
        }
        return true;
    }

    private String write(Cursor cursor) {
        return LongStream.concat(partitions.stream().mapToLong(cursor.position::of), LongStream.of(cursor.since))
                .mapToObj(number -> Long.toString(number, Character.MAX_RADIX))
                .collect(Collectors.joining("-", origin + "-", ""));
    }

    /** A cursor that does not end with its time counts as reading since the beginning. */
    private Cursor read(String cursor) {
        if (!cursor.matches("[0-9a-f]{1,8}(-[0-9a-z]{1,12}+)++")) {
            throw new Refusal("cursor", Refusal.quote(cursor) + " is neither \"now\" nor the \"next\" of a page");
        }
        long[] numbers = Stream.of(cursor.split("-", -1))
                .skip(1)
                .mapToLong(number -> Long.parseLong(number, Character.MAX_RADIX))
                .toArray();
        int size = partitions.size();
        if (!cursor.startsWith(origin + "-") || numbers.length < size || numbers.length > size + 1) {
            throw foreign();
        }
        return new Cursor(
                new Offsets(
                        IntStream.range(0, size).boxed().collect(Collectors.toMap(partitions::get, i -> numbers[i]))),
                numbers.length > size ? numbers[size] : 0);
    }

    @Override
    public void close() {
        readers.close();
    }
}
