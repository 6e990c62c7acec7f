package licet.consent.notifications;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.json.PolicyJson;
import licet.policy.model.Links;
import licet.policy.model.Measure;
import licet.policy.model.Origin;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.timeline.Meaning;
import licet.policy.timeline.Standing;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.consentlog.Announcement;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.consentlog.Erasures;
import licet.runtime.kafka.Topic;
import licet.subjects.Subjects;
import licet.subjects.store.SubjectStore;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Tells what records of the consent log and of {@code licet-notices} mean to other systems. Nothing is stored for that, so an erased
 * subject's changes leave the feed with their versions. Safe to share between threads.
 */
public final class ChangeItems {
    static final List<Topic> TOPICS = List.of(Topic.CONSENTS, Topic.NOTICES);

    /**
     * A subject's history, worked out once for all of their records in a batch.
     *
     * @param lapsed the grants that are not in force
     */
    private record History(Map<String, Meaning> meanings, Set<String> granting, List<Version> lapsed) {}

    /** The notice of an erasure is gone, and with it the ID that a reader would have had to hear of. */
    static final class Expired extends RuntimeException {
        Expired() {
            super(null, null, false, false);
        }
    }

    private final Subjects subjects;
    private final Erasures erasures;
    private final Judge judge;
    private final Function<Change.Erasure, Optional<Announcement>> notices;
    private final InstantSource clock;

    /** {@code notices} finds the notice of a mark, until that has expired. */
    public ChangeItems(
            Subjects subjects,
            Erasures erasures,
            Judge judge,
            Function<Change.Erasure, Optional<Announcement>> notices,
            InstantSource clock) {
        this.subjects = subjects;
        this.erasures = erasures;
        this.judge = judge;
        this.notices = notices;
        this.clock = clock;
    }

    /** The items of records that have just been read. For one thread. */
    final class Batch {
        private final Cache<String, History> histories = Caffeine.newBuilder()
                .maximumWeight(100_000)
                .<String, History>weigher((subject, history) -> history.meanings.size())
                .executor(Runnable::run)
                .build();
        private final String noticeTopic;
        private final long since;
        private boolean passedErased;

        /**
         * Waits until the store has those records.
         *
         * @param since the reader must hear of every erasure from this time on
         * @throws Unavailable if the store cannot catch up with them
         */
        Batch(String noticeTopic, long since) {
            this.noticeTopic = noticeTopic;
            this.since = since;
            subjects.awaitLog();
        }

        /** Whether it has left out a change because its subject has been erased since. */
        boolean hasPassedErased() {
            return passedErased;
        }

        /** Throws {@link Expired} for an erasure that the reader must hear of, and cannot. */
        List<Item> itemsOf(ConsumerRecord<byte[], byte[]> record) {
            List<Item> items =
                    record.topic().equals(noticeTopic) ? ofNotice(Announcement.read(record.value())) : ofChange(record);
            items.forEach(ChangeItems.this::addIds);
            return items;
        }

        /** The notice of an erasure comes with its mark, which has its place among the subject's changes. */
        private List<Item> ofNotice(Announcement notice) {
            return notice.type().equals(Announcement.ERASED)
                    ? List.of()
                    : Stream.of(Item.of(notice))
                            .filter(ChangeItems.this::mayStillSend)
                            .toList();
        }

        private List<Item> ofChange(ConsumerRecord<byte[], byte[]> record) {
            Change change = Change.read(record.value());
            if (change instanceof Change.Erasure mark && !ChangeLog.isSupplement(record)) {
                Optional<Announcement> notice = notices.apply(mark);
                if (notice.isEmpty() && mark.at() >= since) {
                    throw new Expired();
                }
                return notice.map(Item::of).stream().toList();
            }
            if (!(change instanceof Change.NewVersion added)) {
                return List.of();
            }
            Version version = added.version();
            if (version.kind() == Version.Kind.APPLICATION) {
                // Every partition has a copy.
                return record.partition() == 0 ? List.of(policyChanged(version)) : List.of();
            } else if (isErased(version)) {
                passedErased = true;
                return List.of();
            }
            return version.links() != null
                    ? linksChanged(version, version.links())
                    : items(version, histories.get(version.owner(), ChangeItems.this::history));
        }
    }

    /** Adds every ID that a change binds. Who has been erased has no links any more, and a notice for each ID. */
    private void addIds(Item item) {
        ObjectNode data = item.data();
        if (!data.has("userID") || data.has("userIDs")) {
            return;
        }
        String subject = data.get("userID").asText();
        Version version = item.version();
        SubjectStore store = subjects.store();
        // What was decided before IDs were parted still binds both, although no grant passes.
        boolean beforeParting = version != null
                && store.persons().hasKin()
                && !item.type().equals(Item.GRANTED)
                && store.consent(subject).timeline().since() > version.earliest() - (version.links() == null ? 1 : 0);
        Stream.concat(Stream.of(subject), version == null ? Stream.empty() : version.linked().stream())
                .flatMap(id -> (beforeParting
                                ? store.persons().reachedBy(id)
                                : store.persons().boundBy(id))
                        .stream())
                .distinct()
                .forEach(data.putArray("userIDs")::add);
    }

    private History history(String subject) {
        CompiledTimeline timeline = subjects.store().consent(subject);
        Map<String, Meaning> meanings = judge.meanings(timeline.timeline()).stream()
                .collect(Collectors.toMap(meaning -> meaning.entry().identity(), meaning -> meaning));
        Set<String> granting = judge
                .standingAtOnce(timeline, timeline.timeline().now(clock.millis()))
                .grants()
                .stream()
                .map(Standing.Grant::version)
                .collect(Collectors.toSet());
        return new History(
                meanings,
                granting,
                timeline.timeline().entries().stream()
                        .filter(entry -> entry.version().grants() && !granting.contains(entry.identity()))
                        .map(Timeline.Entry::version)
                        .toList());
    }

    private List<Item> linksChanged(Version version, Links links) {
        Item item = item(
                links.type() == Links.Type.NONE ? Item.UNLINKED : Item.LINKED,
                version,
                version.identity(),
                Map.of(),
                List.of());
        ObjectNode data = item.data().without("consentID");
        if (links.type() != Links.Type.NONE) {
            data.put("shared", links.type() == Links.Type.SHARED);
        }
        links.ids().forEach(data.putArray(links.type() == Links.Type.NONE ? "unlinks" : "links")::add);
        return List.of(item);
    }

    private static Item policyChanged(Version policy) {
        Item item = item(Item.POLICY_CHANGED, policy, policy.identity(), Map.of(), List.of());
        item.data()
                .put("expires", policy.expires())
                .putArray("simplePolicies")
                .addAll(policy.policies().stream().map(PolicyJson::tree).toList());
        return item;
    }

    private static List<Item> items(Version version, History history) {
        String identity = version.identity();
        Meaning meaning = history.meanings.get(identity);
        if (meaning == null || (meaning.voided() && !version.origin().equals(Origin.NONE))) {
            // It repeats an earlier write, has been erased meanwhile, or is a row that changed nothing.
            return List.of();
        }
        List<Item> items = new ArrayList<>();
        BiConsumer<String, Map<String, List<Terms>>> add =
                (type, lists) -> items.add(item(type, version, identity, lists, List.of()));
        List<Terms> overtaken = overtaken(version, history);
        if (meaning.withdraws()
                || !meaning.ended().isEmpty()
                || (version.unreadable() && !version.withdraws().isEmpty())
                || (!overtaken.isEmpty() && !version.grants())) {
            items.add(item(
                    Item.WITHDRAWN,
                    version,
                    identity,
                    Map.of("ended", terms(meaning.ended()), "withdraws", version.withdraws()),
                    overtaken));
        }
        // What a version keeps may now expire sooner.
        if (meaning.gives() || (!meaning.kept().isEmpty() && version.expires() != null)) {
            add.accept(Item.GRANTED, Map.of("simplePolicies", terms(version.policies())));
            // A grant that is dated back may arrive after the withdrawal that ends it.
            items.get(items.size() - 1)
                    .data()
                    .put("inForce", history.granting.contains(identity))
                    .put("expires", version.expires());
        }
        List<Terms> objected =
                version.expires() != null && !meaning.voided() ? version.objections() : meaning.objected();
        if (!objected.isEmpty()) {
            add.accept(Item.OBJECTED, Map.of("objections", objected));
        }
        if (!meaning.lifted().isEmpty()) {
            add.accept(Item.OBJECTION_LIFTED, Map.of("objections", meaning.lifted()));
        }
        Measure measure = version.measure();
        if (measure != null && measure.type() == Measure.Type.RESTRICTION) {
            add.accept(measure.stands() ? Item.RESTRICTED : Item.RESTRICTION_LIFTED, Map.of());
        }
        return items;
    }

    /** A withdrawal that arrives late also ends some grants that are dated after it: those of unknown age and, if it has only a date, that day's. */
    private static List<Terms> overtaken(Version version, History history) {
        return !version.isWithdrawal() && !version.unreadable()
                ? List.of()
                : history.lapsed.stream()
                        .filter(grant -> grant.timestamp() >= version.timestamp()
                                && grant.receipt().at() <= version.receipt().at()
                                && (grant.isGrantOfUnknownAge() || version.endsWithItsDay(grant)))
                        .filter(grant ->
                                version.endsEveryGrant() || Objects.equals(grant.consentId(), version.consentId()))
                        .flatMap(grant -> terms(grant.policies()).stream())
                        .distinct()
                        .toList();
    }

    private static List<Terms> terms(List<Policy> policies) {
        return policies.stream().map(Policy::terms).toList();
    }

    /** It is about the uses in its lists, and about some {@code more}. */
    private static Item item(
            String type, Version version, String identity, Map<String, List<Terms>> lists, List<Terms> more) {
        return new Item(
                type,
                identity,
                version.timestamp(),
                Item.data(version, identity, lists),
                Stream.concat(lists.values().stream().flatMap(List::stream), more.stream())
                        .toList(),
                version);
    }

    /** An item may wait for days. By then its subject may have been erased, or the date on an erasure's receipt have come. */
    boolean mayStillSend(Item item) {
        if (item.type().equals(Announcement.ERASED)) {
            return item.at() >= clock.millis() - erasures.period().toMillis();
        }
        Version version = item.version();
        if (version == null && item.data().has("expired") && item.data().has("userID")) {
            return !erasures.covers(item.data().path("userID").asText(), item.at());
        }
        return version == null || !isErased(version);
    }

    /** A link goes with anybody whom it names. */
    private boolean isErased(Version version) {
        return erasures.covers(version)
                || version.linked().stream().anyMatch(id -> erasures.covers(id, version.earliest()));
    }

    /**
     * The items that a caller may see. An application may still hold what it got under a policy that has lapsed, so it sees the
     * changes that touch any policy that it has had. It also sees its own cases, policies and tasks, and every erasure.
     */
    Predicate<Item> visibleTo(Caller caller) {
        if (seesAll(caller)) {
            return item -> true;
        }
        List<Terms> declared = caller.applications().stream()
                .flatMap(name -> subjects.store().application(name).timeline().entries().stream())
                .flatMap(entry -> terms(entry.version().policies()).stream())
                .distinct()
                .toList();
        return item -> switch (item.type()) {
            case Announcement.ERASED -> true;
            case Announcement.CHECKPOINT -> false;
            case Item.REQUEST_OPENED ->
                item.data()
                        .path("applications")
                        .valueStream()
                        .anyMatch(name -> caller.applications().contains(name.asText()));
            case Announcement.CASE_OPENED, Item.POLICY_CHANGED ->
                caller.applications().contains(item.data().path("process").asText());
            default ->
                declared.stream()
                        .anyMatch(policy -> item.uses().isEmpty()
                                ? isAboutEveryUse(item)
                                : item.uses().stream().anyMatch(use -> judge.touches(policy, use)));
        };
    }

    /** A withdrawal under an ID, or the end of a row, that ended nothing is about no use at all. */
    private static boolean isAboutEveryUse(Item item) {
        Version version = item.version();
        return version == null
                || (version.consentId() == null && !version.origin().rowEnded());
    }

    /** Whether the feed keeps nothing from a caller who may read it. */
    public static boolean seesAll(Caller caller) {
        return caller.role() != Role.APPLICATION || caller.applications().contains(Caller.ANY_APPLICATION);
    }
}
