package licet.consent.notifications;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import licet.consent.replica.ConsentView;
import licet.policy.json.Json;
import licet.policy.json.PolicyJson;
import licet.policy.model.Measure;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.timeline.Meaning;
import licet.policy.timeline.Standing;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.consentlog.Notice;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.service.ServiceContext;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Tells what records of the consent log and of {@code licet-notices} mean to other systems. Nothing is stored for that, so an erased
 * subject's changes leave the feed with their versions. Safe to share between threads.
 */
public final class ChangeItems {
    static final List<Topic> TOPICS = List.of(Topic.CONSENTS, Topic.NOTICES);

    private static final int MAX_POLICIES = 100;

    /** A subject's history, worked out once for all of their records in a batch. */
    private record History(Map<String, Meaning> meanings, Set<String> granting) {}

    private final Cluster cluster;
    private final Erasures erasures;
    private final Judge judge;
    private final ConsentView view;
    private final Map<String, Notice> erased = new HashMap<>();
    private Offsets noticesRead = Offsets.NONE;

    public ChangeItems(ServiceContext context, ConsentView view) {
        cluster = context.cluster();
        erasures = context.erasures();
        judge = context.engine().judge();
        this.view = view;
    }

    /**
     * Gives the items of records that have just been read. The function is for one thread.
     *
     * @throws Unavailable if the replica cannot catch up with them
     */
    Function<ConsumerRecord<byte[], byte[]>, List<Item>> forBatch() {
        view.awaitFresh(waiting -> true);
        Cache<String, History> histories = Caffeine.newBuilder()
                .maximumWeight(100_000)
                .<String, History>weigher((subject, history) -> history.meanings.size())
                .executor(Runnable::run)
                .build();
        return record -> {
            if (record.topic().equals(cluster.name(Topic.NOTICES))) {
                // The notice of an erasure comes with its mark, which has its place among the subject's changes.
                Notice notice = Notice.read(record.value());
                return notice.type().equals(Notice.ERASED) ? List.of() : List.of(Item.of(notice));
            }
            Change change = Change.read(record.value());
            if (change instanceof Change.Erasure mark) {
                return noticeOf(mark).map(Item::of).stream().toList();
            }
            return change instanceof Change.NewVersion added
                            && added.version().kind() == Version.Kind.CONSENT
                            && !erasures.covers(change)
                    ? items(added.version(), histories.get(added.version().owner(), this::history))
                    : List.of();
        };
    }

    private History history(String subject) {
        CompiledTimeline timeline = view.timeline(Version.Kind.CONSENT, subject);
        return new History(
                judge.meanings(timeline.timeline()).stream()
                        .collect(Collectors.toMap(meaning -> meaning.entry().identity(), meaning -> meaning)),
                judge.standingAtOnce(timeline, timeline.timeline().now(System.currentTimeMillis())).grants().stream()
                        .map(Standing.Grant::version)
                        .collect(Collectors.toSet()));
    }

    private static List<Item> items(Version version, History history) {
        String identity = version.identity();
        Meaning meaning = history.meanings.getOrDefault(identity, Meaning.alone(version, identity));
        List<Item> items = new ArrayList<>();
        BiConsumer<String, Map<String, List<Terms>>> add =
                (type, lists) -> items.add(item(type, version, identity, lists));
        if (meaning.withdraws()
                || !meaning.ended().isEmpty()
                || (version.unreadable() && !version.withdraws().isEmpty())) {
            add.accept(Item.WITHDRAWN, Map.of("ended", terms(meaning.ended()), "withdraws", version.withdraws()));
        }
        if (meaning.gives()) {
            add.accept(Item.GRANTED, Map.of("simplePolicies", terms(version.policies())));
            // A grant that is dated back may arrive after the withdrawal that ends it.
            items.get(items.size() - 1)
                    .data()
                    .put("inForce", history.granting.contains(identity))
                    .put("expires", version.expires());
        }
        if (!meaning.objected().isEmpty()) {
            add.accept(Item.OBJECTED, Map.of("objections", meaning.objected()));
        }
        Measure measure = version.measure();
        if (measure != null && measure.type() == Measure.Type.RESTRICTION && measure.stands()) {
            add.accept(Item.RESTRICTED, Map.of());
        }
        return items;
    }

    private static List<Terms> terms(List<Policy> policies) {
        return policies.stream().map(Policy::terms).toList();
    }

    private static Item item(String type, Version version, String identity, Map<String, List<Terms>> lists) {
        ObjectNode data = Json.object()
                .put("userID", version.owner())
                .put("version", identity)
                .put("consentID", version.consentId());
        new TreeMap<>(lists).forEach((field, all) -> {
            data.putArray(field)
                    .addAll(all.stream()
                            .limit(MAX_POLICIES)
                            .map(terms -> PolicyJson.tree(Policy.of(terms)))
                            .toList());
            if (all.size() > MAX_POLICIES) {
                data.put("incomplete", true);
            }
        });
        return new Item(
                type,
                identity,
                version.timestamp(),
                data,
                lists.values().stream().flatMap(List::stream).toList());
    }

    /** Empty once the notice has expired. */
    private synchronized Optional<Notice> noticeOf(Change.Erasure mark) {
        long oldest = System.currentTimeMillis() - erasures.period().toMillis();
        erased.values().removeIf(notice -> notice.at() < oldest);
        if (mark.at() >= oldest && !erased.containsKey(Notice.idOf(mark))) {
            Offsets ends = cluster.ends(Topic.NOTICES);
            cluster.read(Topic.NOTICES, noticesRead, ends, record -> {
                Notice notice = Notice.read(record.value());
                if (notice.type().equals(Notice.ERASED)) {
                    erased.put(notice.id(), notice);
                }
            });
            noticesRead = ends;
        }
        return Optional.ofNullable(erased.get(Notice.idOf(mark)));
    }

    /** An item may wait for days. By then its subject may have been erased, or the date on an erasure's receipt have come. */
    boolean mayStillSend(Item item) {
        if (item.type().equals(Notice.ERASED)) {
            return item.at() >= System.currentTimeMillis() - erasures.period().toMillis();
        }
        return !item.data().has("userID") || !erasures.covers(item.orderKey(), item.at());
    }

    /** The items that a caller may see. An application sees its own cases, and the changes that touch its policy. */
    Predicate<Item> visibleTo(Caller caller) {
        if (caller.role() != Role.APPLICATION || caller.applications().contains(Caller.ANY_APPLICATION)) {
            return item -> true;
        }
        List<Policy> declared = caller.applications().stream()
                .map(name -> view.timeline(Version.Kind.APPLICATION, name))
                .flatMap(policy ->
                        judge.policiesAtOnce(policy, policy.timeline().now(System.currentTimeMillis())).stream())
                .toList();
        return item -> item.type().equals(Notice.CASE_OPENED)
                ? caller.applications().contains(item.data().path("process").asText())
                : !item.type().equals(Notice.CHECKPOINT)
                        && declared.stream()
                                .anyMatch(policy -> item.uses().isEmpty()
                                        ? isAboutEveryUse(item)
                                        : item.uses().stream().anyMatch(use -> judge.touches(policy.terms(), use)));
    }

    /** A withdrawal under an ID that ended nothing is about no use at all. */
    private static boolean isAboutEveryUse(Item item) {
        return !item.data().hasNonNull("consentID");
    }
}
