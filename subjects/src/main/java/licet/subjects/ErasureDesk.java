package licet.subjects;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.model.Links;
import licet.policy.model.Measure;
import licet.policy.model.Version;
import licet.policy.timeline.Person;
import licet.policy.timeline.Standing;
import licet.policy.timeline.Timeline;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.consentlog.WriteKey;
import licet.runtime.failure.Unavailable;
import licet.subjects.store.ErasureRules;
import licet.subjects.store.SubjectStore;
import org.jspecify.annotations.Nullable;

/**
 * Writes holds and requests for erasure to the consent log, and reads back what {@link ErasureRules} made of them. It decides nothing
 * about one ID itself, so two requests that meet cannot disagree.
 *
 * <p>A person's IDs lie on different partitions, which have no common order. So their erasure is one transaction with a request for each
 * ID. Before the requests it has what must outlive the links: each ID gets the person's objections, and each ID that stays gets what it
 * had inherited. Safe to share between threads.
 */
public final class ErasureDesk {
    private static final int MAX_ATTEMPTS = 10;

    private final Subjects subjects;
    private final Secret secret;
    private final Erasures erasures;
    private final InstantSource clock;

    public ErasureDesk(Subjects subjects, Secret secret, Erasures erasures, InstantSource clock) {
        this.subjects = subjects;
        this.secret = secret;
        this.erasures = erasures;
        this.clock = clock;
    }

    /**
     * A person's hold, and the erasure that waits for it.
     *
     * @param hold the version that placed it, under any of their IDs; null if none stands
     */
    public record State(@Nullable Version hold, OptionalLong erasureRequestedAt) {}

    /**
     * What the store of results has of a person who is to be erased.
     *
     * @param latest a time that the erasure must cover, besides the present
     * @param noDocuments it is certain that no event or refused record is about them
     */
    public record Findings(long latest, boolean noDocuments) {
        public static final Findings NONE = new Findings(0, false);
    }

    /** The erasure that a request would only repeat, as of all that was acknowledged before this call. */
    public Optional<Change.Erasure> madeBefore(String subject, @Nullable WriteKey once) {
        subjects.awaitLog();
        String pseudonym = secret.pseudonym(subject);
        publish(pseudonym);
        // A mark repeats the keys of earlier ones.
        return Lists.reverse(erasures.marksOf(pseudonym)).stream()
                .filter(mark -> once != null && mark.writes().contains(once.name()))
                .findFirst();
    }

    /** As of all that was acknowledged before this call. */
    public State state(String subject) {
        subjects.awaitLog();
        List<String> ids = subjects.store().persons().idsOf(subject);
        return new State(
                ids.stream()
                        .map(this::holdOn)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null),
                ids.stream().flatMapToLong(id -> waitingSince(id).stream()).min());
    }

    private @Nullable Version holdOn(String id) {
        return ErasureRules.standingHold(subjects.store().own(id));
    }

    private OptionalLong waitingSince(String id) {
        return subjects.store().erasing().waitingSince(secret.pseudonym(id));
    }

    /** The IDs that an erasure takes: the person's, and those that they share with nobody else and that no hold keeps. */
    public List<String> idsToErase(String subject) {
        SubjectStore store = subjects.store();
        List<String> own = store.persons().idsOf(subject);
        return Stream.concat(
                        own.stream(),
                        store.persons().boundBy(subject).stream()
                                .filter(id -> !own.contains(id))
                                .filter(id -> {
                                    Person shared = store.persons().person(id);
                                    return own.containsAll(shared.neighbours(id))
                                            && shared.ids().stream().allMatch(spelling -> holdOn(spelling) == null);
                                })
                                .flatMap(id -> store.persons().idsOf(id).stream()))
                .distinct()
                .toList();
    }

    /** The pseudonyms of all who are under a hold that was acknowledged before this call. */
    public Set<String> held() {
        subjects.awaitLog();
        return subjects.store().erasing().held();
    }

    /** Returns once the hold stands. If a lifting or an erasure came first, it is placed after that. */
    public void placeHold(String subject, String reason, String by) {
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            subjects.awaitLog();
            Subjects.Appender log = subjects.appender();
            Version hold = addHold(subject, new Measure(Measure.Type.HOLD, true, reason), by, 0, log);
            log.awaitStored();
            subjects.awaitLog();
            if (subjects.store().own(subject).has(hold)) {
                return;
            }
        }
        throw new Unavailable("other requests kept changing this subject's hold");
    }

    /**
     * Lifts the holds that stand on a person now, unless another is placed before this reaches the log.
     *
     * @param upTo a time that the erasure must cover, if one waits
     * @return the mark, if the subject has now been erased
     */
    public Optional<Change.Erasure> liftHold(String subject, String by, long upTo) {
        boolean erasing = state(subject).erasureRequestedAt.isPresent();
        if (erasing) {
            subjects.awaitFreshFor(List.of(subject));
        }
        long erasedBefore = erasures.timeOf(secret.pseudonym(subject));
        List<String> ids =
                erasing ? idsToErase(subject) : subjects.store().persons().idsOf(subject);
        List<String> others =
                ids.stream().filter(id -> erasing && waitingSince(id).isEmpty()).toList();
        Subjects.Appender log = appender(subject);
        long at = erasing ? bequeath(subject, ids, upTo, log) : upTo;
        long occasion = newOccasion();
        if (erasing && ids.size() > 1) {
            // Requests that wait under several IDs become one erasure.
            ids.stream()
                    .filter(id -> !others.contains(id))
                    .forEach(id -> log.add(new Change.ErasureRequest(id, at, false, occasion), null));
        }
        ids.stream()
                .filter(id -> holdOn(id) != null)
                .forEach(id -> addHold(id, new Measure(Measure.Type.HOLD, false, null), by, at, log));
        others.forEach(id -> log.add(new Change.ErasureRequest(id, at, false, occasion), null));
        log.awaitStored();
        publishAll(ids);
        return markSince(secret.pseudonym(subject), erasedBefore + 1);
    }

    /** Of the writes that follow one and the same state of an ID's hold, only the first on the log counts. */
    private Version addHold(String id, Measure measure, String by, long notBefore, Subjects.Appender log) {
        Timeline seen = subjects.store().own(id);
        Timeline.Entry last = ErasureRules.lastHold(seen);
        long erasedAt = erasures.timeOf(secret.pseudonym(id));
        long at = Math.max(Math.max(clock.millis(), notBefore), Math.max(seen.lastReceipt(), erasedAt) + 1);
        Version version = Version.measure(id, measure, at, by);
        log.add(version, WriteKey.of(secret, "hold\n" + id + "\n" + (last == null ? erasedAt : last.identity()), ""));
        return version;
    }

    /**
     * Requests an erasure. From then on it completes whatever crashes: at once, or when the hold is lifted.
     *
     * @param once null if the caller gave no key
     * @return the mark; empty if the erasure waits for a hold
     */
    public Optional<Change.Erasure> erase(String subject, Findings findings, @Nullable WriteKey once) {
        String pseudonym = secret.pseudonym(subject);
        Version hold = state(subject).hold;
        if (hold == null) {
            // An objection and its lifting may both be waiting on full-policies, and the mark should know of both.
            subjects.awaitFreshFor(List.of(subject));
            hold = state(subject).hold;
        }
        List<String> ids = hold == null ? idsToErase(subject) : List.of(subject);
        Subjects.Appender log = appender(subject);
        long at = hold == null
                ? bequeath(subject, ids, findings.latest, log)
                : Math.max(Math.max(clock.millis(), findings.latest), erasures.timeOf(pseudonym) + 1);
        if (hold != null && holdOn(subject) == null) {
            // The request must wait under the ID that made it, in case the link turns out to be wrong.
            addHold(subject, requireNonNull(hold.measure()), hold.receipt().by(), 0, log);
        }
        if (waitingSince(subject).isEmpty() || once != null) {
            long occasion = newOccasion();
            ids.forEach(id -> log.add(
                    new Change.ErasureRequest(id, at, findings.noDocuments, occasion),
                    id.equals(subject) ? once : null));
        }
        log.awaitStored();
        publishAll(ids);
        return madeBefore(subject, once).or(() -> markSince(pseudonym, at));
    }

    /** A mark is handed out in proofs, and JavaScript would round a larger number. */
    private static long newOccasion() {
        return ThreadLocalRandom.current().nextLong(1, 1L << 53);
    }

    private Subjects.Appender appender(String subject) {
        return subjects.store().persons().reachedBy(subject).size() > 1
                ? subjects.atomicAppender()
                : subjects.appender();
    }

    /** Adds what must outlive the links of some IDs, and returns the time for their erasure. */
    private long bequeath(String subject, List<String> ids, long notBefore, Subjects.Appender log) {
        SubjectStore store = subjects.store();
        long at = Math.max(
                Math.max(clock.millis(), notBefore),
                ids.stream()
                        .mapToLong(id -> erasures.timeOf(secret.pseudonym(id)) + 1)
                        .max()
                        .orElseThrow());
        List<String> reached = ids.stream()
                .flatMap(id -> store.persons().reachedBy(id).stream())
                .distinct()
                .toList();
        if (reached.size() == 1) {
            return at;
        }
        long now = Math.max(at, store.history(subject).lastReceipt() + 1);
        Set<String> erased = ids.stream().map(Links::folded).collect(Collectors.toSet());
        reached.stream()
                .map(Links::folded)
                .distinct()
                .filter(id -> !erased.contains(id))
                .flatMap(id -> store.persons().person(id).bequest(erased, now).stream())
                .forEach(version -> log.add(version, null));
        ids.stream().flatMap(id -> objectionsOfItsPerson(id, now)).forEach(version -> log.add(version, null));
        return now;
    }

    /** Versions by which an ID alone has just the objections that it has now through its person. */
    private Stream<Version> objectionsOfItsPerson(String id, long now) {
        Timeline whole = subjects.store().history(id);
        Standing standing = whole.at(now, (policy, scopes) -> false);
        Map<String, List<Standing.Objection>> byConsent = new TreeMap<>();
        subjects.store()
                .own(id)
                .at(now, (policy, scopes) -> false)
                .objections()
                .forEach(own -> byConsent.put(requireNonNull(own.consentId()), new ArrayList<>()));
        standing.objections()
                .forEach(objection -> byConsent
                        .computeIfAbsent(requireNonNull(objection.consentId()).strip(), first -> new ArrayList<>())
                        .add(objection));
        return byConsent.entrySet().stream().map(consent -> {
            Long expires = whole.entries().stream()
                    .filter(entry -> consent.getValue().stream()
                            .anyMatch(objection -> objection.version().equals(entry.identity())))
                    .findFirst()
                    .map(entry -> entry.version().expires())
                    .orElse(null);
            Version empty = Version.withdrawal(Version.Kind.CONSENT, id, consent.getKey(), now, Links.INHERITED);
            return empty.narrowedTo(
                            consent.getKey(),
                            consent.getValue().stream()
                                    .map(Standing.Objection::terms)
                                    .toList(),
                            List.of())
                    .timed(now, expires, new Version.Receipt(now, Links.INHERITED, false));
        });
    }

    private Optional<Change.Erasure> markSince(String pseudonym, long time) {
        return Optional.ofNullable(subjects.store().erasing().markOf(pseudonym)).filter(mark -> mark.at() >= time);
    }

    private void publishAll(List<String> ids) {
        subjects.awaitLog();
        publish(ids.stream()
                .flatMap(id -> subjects.store().erasing().unpublished(secret.pseudonym(id)).stream())
                .toList());
    }

    /**
     * Publishes the marks of the subjects whose pseudonyms start so, which the store must be fresh enough to know. Two processes may
     * publish the same mark, which changes nothing.
     */
    public void publish(String pseudonyms) {
        publish(subjects.store().erasing().unpublished(pseudonyms));
    }

    private void publish(List<ErasureRules.Unpublished> marks) {
        if (!marks.isEmpty()) {
            Subjects.Appender log = subjects.appender();
            marks.forEach(log::add);
            log.awaitStored();
        }
    }
}
