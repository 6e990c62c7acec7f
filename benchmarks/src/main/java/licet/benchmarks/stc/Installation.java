package licet.benchmarks.stc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import licet.benchmarks.Pace;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Licet's processes, with topics and indices of their own that go when they do. */
final class Installation implements AutoCloseable {
    static final String EVENTS = "application-logs";
    static final String CHECKERS_EVENTS = "policy-log";
    static final String RESULTS = "checked-application-logs";
    private static final String CONSENTS = "consents";
    private static final String PASS_THROUGH = "licet.launcher.PassThrough";
    private static final String READY = "Licet is ready at (\\S+)";

    /** So long without any progress fails a run. */
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** Tells how far something has come. */
    interface Gauge {
        long read() throws IOException;
    }

    final Site site;
    final Progress progress;
    final String prefix;
    final Product.Issuer tokens;
    private final Settings settings;
    private final Path folder;
    private final String name;
    private final List<Child> children = new CopyOnWriteArrayList<>();
    private final Map<String, List<TopicPartition>> partitions = new ConcurrentHashMap<>();
    private Setup setup = Setup.PASS_THROUGH;
    private @Nullable Http api;
    private int starts;
    private boolean warm;
    private boolean closed;

    /** Starts nothing yet. {@code name} is for its logs. */
    Installation(Site site, Settings settings, String name, Progress progress) throws IOException {
        this.site = site;
        this.settings = settings;
        this.name = name;
        this.progress = progress;
        prefix = site.product.prefix() + "bench-" + UUID.randomUUID().toString().substring(0, 8) + "-";
        folder = Files.createDirectories(site.folder.resolve(prefix));
        tokens = site.product.createSecret(folder.resolve("secret"));
    }

    Setup setup() {
        return setup;
    }

    List<Child> children() {
        return children;
    }

    /** An admin's client of the first process. */
    Http api() {
        return requireNonNull(api);
    }

    /** Whether these processes have yet to be warmed up. True only once. */
    boolean takeCold() {
        boolean cold = !warm;
        warm = true;
        return cold;
    }

    /** Asks for another warm-up, since the load is about to change. */
    void cool() {
        warm = false;
    }

    /** Has just these processes run. The pass-through needs topics that Licet has made before. */
    void run(Setup wanted) throws IOException {
        if (!children.isEmpty() && wanted.equals(setup)) {
            return;
        }
        stop();
        setup = wanted;
        warm = false;
        starts++;
        progress.say("starting " + (wanted.services().isEmpty() ? "the pass-through" : wanted.describe()));
        if (wanted.services().isEmpty()) {
            startPassThrough();
            return;
        }
        api = new Http(URI.create(serve("licet", wanted.services()).await(READY)), null, null).as(tokens.token(null));
        List<Child> others = new ArrayList<>();
        for (int checker = 2; wanted.separate() && checker <= wanted.checkers(); checker++) {
            others.add(serve("checker-" + checker, List.of(Setup.CHECKER)));
        }
        List<Http> checkers = new ArrayList<>(List.of(api()));
        for (Child other : others) {
            checkers.add(new Http(URI.create(other.await(READY)), null, null));
        }
        if (!others.isEmpty()) {
            await(
                    "checkers with partitions",
                    Math.min(checkers.size(), partitions(CONSENTS).size()),
                    () -> {
                        long busy = 0;
                        for (Http checker : checkers) {
                            busy += checker.metric("licet_checker_partitions") > 0 ? 1 : 0;
                        }
                        return busy;
                    });
        }
    }

    void restart() throws IOException {
        stop();
        run(setup);
    }

    private Child serve(String node, List<String> services) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "serve",
                "--port",
                "0",
                "--data",
                folder.resolve(node).toString(),
                "--secret-file",
                folder.resolve("secret").toString(),
                "--prefix",
                prefix,
                "--kafka",
                site.kafka,
                "--services",
                String.join(",", services),
                "--reasoner",
                setup.reasoner()));
        if (setup.checkers() > 1 && !setup.separate()) {
            arguments.addAll(List.of("--checker-threads", Integer.toString(setup.checkers())));
        }
        if (setup.indexes() && site.product.elasticsearch() == null) {
            arguments.addAll(
                    List.of("--elasticsearch", site.elasticsearch().url().toString()));
        }
        arguments.addAll(site.product.arguments());
        arguments.addAll(settings.serveOptions());
        return start(node, Site.MAIN, arguments);
    }

    private void startPassThrough() throws IOException {
        String group = prefix + "pass-through-" + starts;
        Map<TopicPartition, OffsetAndMetadata> now = new HashMap<>();
        ends(CHECKERS_EVENTS).forEach((partition, end) -> now.put(partition, new OffsetAndMetadata(end)));
        Background.await(site.admin.alterConsumerGroupOffsets(group, now).all());
        Properties streams = new Properties();
        site.settings(Product.Client.STREAMS).forEach((key, value) -> streams.setProperty(key, value.toString()));
        streams.setProperty("application.id", group);
        streams.setProperty("state.dir", folder.resolve("pass-through").toString());
        Child child = start("pass-through", PASS_THROUGH, List.of(topic(CHECKERS_EVENTS), topic(RESULTS)));
        try (OutputStream input = child.process.getOutputStream()) {
            streams.store(input, null);
        }
        child.await("The pass-through is (ready)");
    }

    private synchronized Child start(String node, String main, List<String> arguments) throws IOException {
        if (closed) {
            throw new IOException("the run was stopped");
        }
        String label = name + "-" + starts + "-" + (setup.isSlow() ? node + "-hermit" : node);
        List<String> command = new ArrayList<>();
        settings.jvmOptions().forEach(option -> command.add(option.replace("{name}", label)));
        command.add(main);
        command.addAll(arguments);
        Child child =
                new Child(node, site.product, command, site.product.variables(), site.logs.resolve(label + ".log"));
        children.add(child);
        return child;
    }

    String topic(String defaultName) {
        return prefix + defaultName;
    }

    /** What the names of the indices of results start with. */
    String resultsStem() {
        return prefix + "licet-results-";
    }

    /** A consumer of the results that come from now on. */
    KafkaConsumer<byte[], byte[]> followResults() throws IOException {
        Map<String, Object> client = site.settings(Product.Client.CONSUMER);
        client.put("enable.auto.commit", false);
        Map<TopicPartition, Long> ends = ends(RESULTS);
        KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(client, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.assign(ends.keySet());
        ends.forEach(consumer::seek);
        return consumer;
    }

    /** The number of offsets that a topic has used. */
    long length(String topic) throws IOException {
        return ends(topic).values().stream().mapToLong(Long::longValue).sum();
    }

    private Map<TopicPartition, Long> ends(String topic) throws IOException {
        Map<TopicPartition, OffsetSpec> request = new HashMap<>();
        partitions(topic).forEach(partition -> request.put(partition, OffsetSpec.latest()));
        Map<TopicPartition, Long> ends = new HashMap<>();
        Background.await(site.admin.listOffsets(request).all())
                .forEach((partition, end) -> ends.put(partition, end.offset()));
        return ends;
    }

    private List<TopicPartition> partitions(String topic) throws IOException {
        if (!partitions.containsKey(topic)) {
            var described = Background.await(
                    site.admin.describeTopics(List.of(topic(topic))).allTopicNames());
            partitions.put(
                    topic,
                    requireNonNull(described.get(topic(topic))).partitions().stream()
                            .map(partition -> new TopicPartition(topic(topic), partition.partition()))
                            .toList());
        }
        return requireNonNull(partitions.get(topic));
    }

    /** Waits until every service has taken in the consents, so that this work falls into no measurement. */
    void awaitConsents(long versionsApplied) throws IOException {
        await("consents in the store", versionsApplied, this::versionsApplied);
        long length = length(CONSENTS);
        for (String group : setup.indexes() ? List.of(Setup.CHECKER, "indexer", "repair") : List.of(Setup.CHECKER)) {
            await(
                    "consents read by the " + group,
                    length,
                    () -> Background.await(site.admin
                                    .listConsumerGroupOffsets(prefix + "licet-" + group)
                                    .partitionsToOffsetAndMetadata())
                            .entrySet()
                            .stream()
                            .filter(entry -> entry.getKey().topic().equals(topic(CONSENTS)) && entry.getValue() != null)
                            .mapToLong(entry -> entry.getValue().offset())
                            .sum());
        }
    }

    long versionsApplied() throws IOException {
        return (long) api().metric("licet_store_versions_applied_total");
    }

    /** Waits for a gauge to reach a goal. Fails if a process stops, or the gauge does. */
    void await(String what, long goal, Gauge gauge) throws IOException {
        long best = -1;
        long lastNews = 0;
        for (long now = gauge.read(); now < goal; now = gauge.read()) {
            requireAlive();
            progress.tick(what, now, goal);
            if (now > best) {
                best = now;
                lastNews = System.nanoTime();
            } else if (System.nanoTime() - lastNews > PATIENCE.toNanos()) {
                throw new IOException("missing " + what + ": " + Words.number(now) + " of " + Words.number(goal)
                        + ", and no more for " + Words.time(PATIENCE));
            }
            Pace.sleep(100);
        }
    }

    void requireAlive() throws IOException {
        for (Child child : children) {
            child.requireAlive();
        }
    }

    private void stop() {
        children.forEach(child -> child.process.destroy());
        children.forEach(Child::close);
        children.clear();
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        stop();
        site.remove(prefix);
        FileUtils.deleteDirectory(folder.toFile());
    }
}
