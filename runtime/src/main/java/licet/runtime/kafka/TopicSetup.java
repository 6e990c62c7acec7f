package licet.runtime.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Function;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the topics that are missing, and checks those that are not. */
final class TopicSetup {
    private static final Logger LOG = LoggerFactory.getLogger(TopicSetup.class);
    private static final int DEFAULT_PARTITIONS = 10;
    private static final int DEFAULT_REPLICATION = 3;
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final List<Topic> BY_SUBJECT = List.of(Topic.CONSENTS, Topic.POLICY_LOG, Topic.RECHECKS);

    /** The most that Confluent Cloud allows, and far longer than any other record waits to be read. */
    private static final Duration TOMBSTONE_LIFE = Duration.ofDays(701);

    private static final Set<Topic> UNDIVIDED = Set.of(
            Topic.REGISTRY,
            Topic.REJECTED,
            Topic.AUDIT,
            Topic.NOTICES,
            Topic.LEDGER,
            Topic.BACKUP_KEYS,
            Topic.REQUESTS);

    private static final Map<String, String> KAFKAS_DEFAULTS = Map.of(
            TopicConfig.SEGMENT_MS_CONFIG, Long.toString(Duration.ofDays(7).toMillis()),
            TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG, "0",
            TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG, Long.toString(Long.MAX_VALUE),
            TopicConfig.DELETE_RETENTION_MS_CONFIG,
                    Long.toString(Duration.ofDays(1).toMillis()),
            TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false");

    private final Admin admin;
    private final KafkaSettings settings;

    /** The values that Licet asked for, where the broker did not allow them. */
    private final Map<Topic, Map<String, String>> refused = new EnumMap<>(Topic.class);

    /** A request that gives one topic some settings. */
    private interface Request {
        Future<Void> send(Map<String, String> config, boolean validateOnly);
    }

    TopicSetup(Admin admin, KafkaSettings settings) {
        this.admin = admin;
        this.settings = settings;
    }

    Map<Topic, TopicDescription> run() throws IOException {
        Map<Topic, TopicDescription> found = describe();
        int replication = settings.replication() != null ? settings.replication() : usualReplication(found);
        int partitions = settings.partitions() != null
                ? settings.partitions()
                : BY_SUBJECT.stream()
                        .map(found::get)
                        .filter(Objects::nonNull)
                        .map(topic -> topic.partitions().size())
                        .findFirst()
                        .orElse(DEFAULT_PARTITIONS);
        requireCopartitioned(found, partitions);
        adjust(found.keySet());
        if (found.containsKey(Topic.FULL_POLICIES)) {
            keepWithdrawals();
        }
        create(
                EnumSet.allOf(Topic.class).stream()
                        .filter(topic -> !found.containsKey(topic))
                        .toList(),
                partitions,
                replication);
        Deadline deadline = Deadline.in(PATIENCE);
        Map<Topic, TopicDescription> all = describe();
        while (all.size() < Topic.values().length && !deadline.hasPassed()) {
            LockSupport.parkNanos(50_000_000);
            all = describe();
        }
        if (all.size() < Topic.values().length) {
            throw new IOException("Kafka at " + settings.servers() + " does not show the topics that it created");
        }
        requireCopartitioned(all, partitions);
        reportRefusals();
        return all;
    }

    /** A broker that is late for the first start must not cost the topics a copy for ever. */
    private int usualReplication(Map<Topic, TopicDescription> found) throws IOException {
        TopicDescription consents = found.get(Topic.CONSENTS);
        if (consents != null) {
            return consents.partitions().get(0).replicas().size();
        }
        int listed = Math.min(
                DEFAULT_REPLICATION,
                Set.copyOf(List.of(settings.servers().split("[,\\s]+"))).size());
        Deadline deadline = Deadline.in(PATIENCE);
        while (true) {
            int brokers = await(admin.describeCluster().nodes()).size();
            if (brokers >= listed) {
                return Math.min(DEFAULT_REPLICATION, brokers);
            }
            if (deadline.hasPassed()) {
                throw new IOException(
                        "only %d of the brokers at %s are up, so new topics would lack copies; start the others, or give --replication %1$d"
                                .formatted(brokers, settings.servers()));
            }
            LockSupport.parkNanos(200_000_000);
        }
    }

    private void requireCopartitioned(Map<Topic, TopicDescription> found, int partitions) throws IOException {
        for (Topic topic : BY_SUBJECT) {
            TopicDescription description = found.get(topic);
            if (description != null && description.partitions().size() != partitions) {
                throw new IOException(
                        "topic %s has %d partitions, not %d; %s must all keep the number that they were created with"
                                .formatted(
                                        description.name(),
                                        description.partitions().size(),
                                        partitions,
                                        BY_SUBJECT.stream().map(settings::name).toList()));
            }
        }
    }

    private Map<Topic, TopicDescription> describe() throws IOException {
        var answers = admin.describeTopics(
                        Arrays.stream(Topic.values()).map(settings::name).toList())
                .topicNameValues();
        Map<Topic, TopicDescription> found = new EnumMap<>(Topic.class);
        for (Topic topic : Topic.values()) {
            try {
                found.put(topic, await(requireNonNull(answers.get(settings.name(topic)))));
            } catch (IOException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
            }
        }
        return found;
    }

    private void create(List<Topic> topics, int partitions, int replication) throws IOException {
        BiFunction<Topic, Map<String, String>, NewTopic> layout = (topic, config) -> new NewTopic(
                        settings.name(topic), UNDIVIDED.contains(topic) ? 1 : partitions, (short) replication)
                .configs(config);
        var answers = admin.createTopics(topics.stream()
                        .map(topic -> layout.apply(topic, wanted(topic, replication)))
                        .toList())
                .values();
        for (Topic topic : topics) {
            if (objection(requireNonNull(answers.get(settings.name(topic)))) != null) {
                negotiate(
                        topic,
                        wanted(topic, replication),
                        (config, validateOnly) -> admin.createTopics(
                                        List.of(layout.apply(topic, config)),
                                        new CreateTopicsOptions().validateOnly(validateOnly))
                                .all());
            }
        }
    }

    private Map<String, String> wanted(Topic topic, int replication) {
        Map<String, String> config = new HashMap<>(required(topic));
        config.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, Cluster.inSyncCopies(replication));
        if (topic != Topic.LEDGER) {
            settings.expiry().forEach(config::putIfAbsent);
        }
        config.putIfAbsent(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(Cluster.MAX_MESSAGE_BYTES));
        if (!config.containsKey(TopicConfig.CLEANUP_POLICY_CONFIG)) {
            config.put(
                    TopicConfig.RETENTION_MS_CONFIG,
                    Long.toString(settings.retention().toMillis()));
        }
        if ((topic == Topic.CONSENTS || topic == Topic.LEDGER || topic == Topic.REQUESTS) && replication == 1) {
            // With no second copy, only the disk keeps a withdrawal, or what has been signed, through a power cut.
            config.put(TopicConfig.FLUSH_MESSAGES_INTERVAL_CONFIG, "1");
        }
        return config;
    }

    /** A topic that someone else created keeps its settings, except those that Licet cannot work without. */
    private void adjust(Set<Topic> topics) throws IOException {
        for (Map.Entry<Topic, Config> found : configs(topics).entrySet()) {
            Map<String, String> changes = new HashMap<>(required(found.getKey()));
            changes.entrySet().removeIf(setting -> isMet(found.getValue(), setting.getKey(), setting.getValue()));
            Request change = alteration(found.getKey());
            if (!changes.isEmpty() && objection(change.send(changes, false)) != null) {
                negotiate(found.getKey(), changes, change);
            }
        }
    }

    private Request alteration(Topic topic) {
        return (config, validateOnly) -> admin.incrementalAlterConfigs(
                        Map.of(
                                resource(topic),
                                config.entrySet().stream()
                                        .map(setting -> new AlterConfigOp(
                                                new ConfigEntry(setting.getKey(), setting.getValue()),
                                                AlterConfigOp.OpType.SET))
                                        .toList()),
                        new AlterConfigsOptions().validateOnly(validateOnly))
                .all();
    }

    /** Sends a request again that the broker has refused, with the settings that it allows. */
    private void negotiate(Topic topic, Map<String, String> wanted, Request request) throws IOException {
        // An objection to the topic itself, such as to its number of copies, is not to be blamed on a setting.
        requireNone(topic, objection(request.send(Map.of(), true)));
        Map<String, String> allowed =
                BrokerLimits.negotiate(settings.name(topic), wanted, config -> objection(request.send(config, true)));
        requireNone(topic, objection(request.send(allowed, false)));
        refused.put(
                topic, Maps.filterEntries(wanted, setting -> !allowed.entrySet().contains(setting)));
    }

    private void requireNone(Topic topic, @Nullable String objection) throws IOException {
        if (objection != null) {
            throw new IOException("Kafka at %s refuses the topic %s: %s"
                    .formatted(settings.servers(), settings.name(topic), objection));
        }
    }

    /** Null if the broker agrees, or if another process has just created the topic. */
    private @Nullable String objection(Future<Void> answer) throws IOException {
        try {
            await(answer);
        } catch (IOException e) {
            Throwable cause = e.getCause();
            if (cause instanceof PolicyViolationException
                    || cause instanceof InvalidConfigurationException
                    || cause instanceof InvalidRequestException) {
                return String.valueOf(cause.getMessage());
            } else if (!(cause instanceof TopicExistsException)) {
                throw e;
            }
        }
        return null;
    }

    /** Says which promises the broker's own values break. Those that break none are taken without a word. */
    private void reportRefusals() throws IOException {
        if (refused.isEmpty()) {
            return;
        }
        Map<String, Set<String>> topicsByWarning = new TreeMap<>();
        List<String> late = keepingLongerThan(settings.erasurePeriod());
        configs(refused.keySet())
                .forEach((topic, config) -> requireNonNull(refused.get(topic)).forEach((key, value) -> {
                    String name = settings.name(topic);
                    boolean broken = switch (key) {
                        case TopicConfig.SEGMENT_MS_CONFIG, TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG ->
                            late.contains(name);
                        // The usual minute is well within what the erasure period has to spare.
                        case TopicConfig.FILE_DELETE_DELAY_MS_CONFIG -> false;
                        default -> !isMet(config, key, value);
                    };
                    if (broken) {
                        topicsByWarning
                                .computeIfAbsent(
                                        key + "=" + value + ", so " + BrokerLimits.risk(key), any -> new TreeSet<>())
                                .add(name);
                    }
                }));
        topicsByWarning.forEach(
                (warning, topics) -> LOG.warn("On the topics {}, Kafka does not allow {}", topics, warning));
    }

    private static boolean isMet(Config config, String key, String wanted) {
        String current = value(config, key);
        boolean moreWillDo =
                key.equals(TopicConfig.MAX_MESSAGE_BYTES_CONFIG) || key.equals(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG);
        return moreWillDo ? NumberUtils.toLong(current) >= Long.parseLong(wanted) : current.equals(wanted);
    }

    /** A managed broker may not show a setting that it fixes. It is then taken to have Kafka's default. */
    private static String value(Config config, String key) {
        ConfigEntry entry = config.get(key);
        return entry != null && entry.value() != null ? entry.value() : KAFKAS_DEFAULTS.getOrDefault(key, "");
    }

    /**
     * Compaction of {@code full-policies} drops a tombstone after a day, and any record once its key has a later one, whether
     * or not a consent store has read it. So all records are kept for at least as long as on Licet's own topics.
     */
    private void keepWithdrawals() throws IOException {
        Topic topic = Topic.FULL_POLICIES;
        Config config = requireNonNull(configs(Set.of(topic)).get(topic));
        if (!config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value().contains(TopicConfig.CLEANUP_POLICY_COMPACT)) {
            return;
        }
        long lag = settings.retention().toMillis();
        Map<String, Long> least = new TreeMap<>(Map.of(
                TopicConfig.DELETE_RETENTION_MS_CONFIG, TOMBSTONE_LIFE.toMillis(),
                TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG, lag,
                // Kafka refuses a maximum below the minimum.
                TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG, lag));
        least.entrySet().removeIf(setting -> Long.parseLong(value(config, setting.getKey())) >= setting.getValue());
        if (least.isEmpty()) {
            return;
        }
        try {
            await(alteration(topic).send(Maps.transformValues(least, String::valueOf), false));
        } catch (IOException e) {
            throw new IOException(
                    "topic %s is compacted, and could lose a withdrawal before it is read; set its cleanup.policy to delete, or set %s, which Licet could not do: %s"
                            .formatted(settings.name(topic), least, e.getMessage()),
                    e);
        }
        LOG.warn(
                "Set {} on the compacted topic {}, so that no withdrawal is dropped unread",
                least,
                settings.name(topic));
    }

    List<String> keepingLongerThan(Duration period) throws IOException {
        List<String> names = new ArrayList<>();
        configs(EnumSet.complementOf(EnumSet.of(Topic.REGISTRY, Topic.AUDIT, Topic.LEDGER)))
                .forEach((topic, config) -> {
                    Function<String, Long> millis = key -> Long.valueOf(value(config, key));
                    boolean compacted =
                            topic == Topic.CONSENTS || topic == Topic.BACKUP_KEYS || topic == Topic.REQUESTS;
                    long kept = millis.apply(
                            compacted ? TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG : TopicConfig.RETENTION_MS_CONFIG);
                    boolean expires = compacted
                            || config.get(TopicConfig.CLEANUP_POLICY_CONFIG)
                                    .value()
                                    .contains(TopicConfig.CLEANUP_POLICY_DELETE);
                    if (!expires
                            || kept < 0
                            || kept > period.toMillis() - millis.apply(TopicConfig.SEGMENT_MS_CONFIG)) {
                        names.add(settings.name(topic));
                    }
                });
        return names;
    }

    private Map<Topic, Config> configs(Set<Topic> topics) throws IOException {
        var found =
                await(admin.describeConfigs(topics.stream().map(this::resource).toList())
                        .all());
        Map<Topic, Config> configs = new EnumMap<>(Topic.class);
        topics.forEach(topic -> configs.put(topic, requireNonNull(found.get(resource(topic)))));
        return configs;
    }

    private ConfigResource resource(Topic topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, settings.name(topic));
    }

    private static Map<String, String> required(Topic topic) {
        String size = Integer.toString(Cluster.MAX_MESSAGE_BYTES);
        return switch (topic) {
            case APPLICATION_LOGS, FULL_POLICIES -> Map.of();
            case CONSENTS, REGISTRY, BACKUP_KEYS, REQUESTS ->
                Map.of(
                        TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                        size,
                        TopicConfig.CLEANUP_POLICY_CONFIG,
                        TopicConfig.CLEANUP_POLICY_COMPACT);
            case LEDGER ->
                Map.of(
                        TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                        size,
                        TopicConfig.CLEANUP_POLICY_CONFIG,
                        TopicConfig.CLEANUP_POLICY_DELETE,
                        TopicConfig.RETENTION_MS_CONFIG,
                        "-1",
                        TopicConfig.RETENTION_BYTES_CONFIG,
                        "-1",
                        TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG,
                        "false");
            // A restore gives a notice the time of its erasure, so that it still expires before the date on the
            // receipt.
            case NOTICES ->
                Map.of(
                        TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                        size,
                        TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
                        "CreateTime");
            default -> Map.of(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, size);
        };
    }

    private <T> T await(Future<T> answer) throws IOException {
        try {
            return Unavailable.await(answer, PATIENCE, "Kafka at " + settings.servers());
        } catch (Unavailable e) {
            Throwable cause = e.getCause();
            if (cause instanceof AuthorizationException) {
                throw new IOException(
                        e.getMessage() + " does not allow this user to create, describe and configure topics such as "
                                + settings.name(Topic.CONSENTS) + "; docs/security.md lists the ACLs",
                        cause);
            }
            boolean silent = cause == null || cause.getClass().getSimpleName().equals("TimeoutException");
            throw new IOException(
                    e.getMessage() + (cause == null || silent ? " does not answer" : " says: " + cause.getMessage()),
                    cause);
        }
    }
}
