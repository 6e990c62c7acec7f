package licet.subjects.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import licet.policy.Engine;
import licet.policy.json.VersionJson;
import licet.policy.model.Measure;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.timeline.Person;
import licet.policy.timeline.Standing;
import licet.policy.timeline.Timeline;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.consentlog.KeptObjection;
import licet.runtime.consentlog.WriteKey;
import licet.subjects.store.SubjectFiles.Edit;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Decides erasures, by the order of the consent log. A subject is erased at the first record at which a request stands and no
 * hold does: the request itself, or the lifting of the last hold. Every store comes to that decision at the same record, so a
 * hold before it always defers the erasure, and an objection before it is always in the mark.
 *
 * <p>The mark then covers records by their times. An objection that comes later on the log but is covered is added to the mark.
 * A mark is <em>unpublished</em> until some process has written it to the log and the registry, for those that have no store.
 */
public final class ErasureRules {
    /** So many of a subject's latest write keys outlive an erasure, and as many hashes of their rows' keys. */
    private static final int MAX_WRITES = 1_000;

    /** An erasure that waits for a hold: the time of its first request, the latest time that it has to cover, and the latest request's occasion. */
    private record Waiting(long since, long upTo, long occasion) {
        byte[] bytes() {
            return ByteBuffer.allocate(3 * Long.BYTES)
                    .putLong(since)
                    .putLong(upTo)
                    .putLong(occasion)
                    .array();
        }
    }

    /**
     * A mark that the log lacks.
     *
     * @param subject who is to be announced as erased; null if the mark only adds objections to one that has been published
     */
    public record Unpublished(
            Change.Erasure mark, int partition, @Nullable String subject) {}

    private final SubjectFiles files;
    private final Kinship kinship;
    private final Persons persons;
    private final Secret secret;
    private final Erasures erasures;
    private final Engine engine;

    /** A record of the log, which is on its mark's partition if it names none. */
    public record Logged(@Nullable Integer partition, String key) {}

    ErasureRules(
            SubjectFiles files, Kinship kinship, Persons persons, Secret secret, Erasures erasures, Engine engine) {
        this.persons = persons;
        this.secret = secret;
        this.files = files;
        this.kinship = kinship;
        this.erasures = erasures;
        this.engine = engine;
        files.forEachValue(Keys.MARK, mark -> erasures.add((Change.Erasure) Change.read(mark)));
    }

    /** Whether a version places or lifts a hold. */
    public static boolean isHold(Version version) {
        return version.measure() != null && version.measure().type() == Measure.Type.HOLD;
    }

    /** The version that last placed or lifted a hold; null if none has. */
    public static Timeline.@Nullable Entry lastHold(Timeline timeline) {
        return timeline.entries().stream()
                .filter(entry -> isHold(entry.version()))
                .reduce((earlier, later) -> later)
                .orElse(null);
    }

    /** The version that placed the hold that stands; null if none does. */
    public static @Nullable Version standingHold(Timeline timeline) {
        Timeline.Entry last = lastHold(timeline);
        return last != null && requireNonNull(last.version().measure()).stands() ? last.version() : null;
    }

    /** The pseudonyms of all IDs whose person is under a hold. */
    public Set<String> held() {
        Set<String> held = new HashSet<>();
        files.forEach(Keys.HELD, (pseudonym, empty) -> {
            held.add(pseudonym);
            byte[] row = kinship.isUsed() ? files.get(Keys.ROW + pseudonym) : null;
            if (row != null) {
                Person.gather(Row.read(row).subject(), kinship).ids().stream()
                        .map(secret::pseudonym)
                        .forEach(held::add);
            }
        });
        return held;
    }

    /** When the erasure that waits for a subject's hold was first requested; empty if none waits. */
    public OptionalLong waitingSince(String pseudonym) {
        Waiting waiting = waiting(pseudonym);
        return waiting == null ? OptionalLong.empty() : OptionalLong.of(waiting.since);
    }

    private @Nullable Waiting waiting(String pseudonym) {
        byte[] stored = files.get(Keys.WAITING + pseudonym);
        if (stored == null) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(stored);
        return new Waiting(in.getLong(), in.getLong(), in.getLong());
    }

    /** The unpublished marks of the subjects whose pseudonyms start so. */
    public List<Unpublished> unpublished(String pseudonyms) {
        List<Unpublished> found = new ArrayList<>();
        files.forEach(Keys.UNPUBLISHED + pseudonyms, (rest, value) -> {
            String[] parts = new String(value, UTF_8).split("\n", 2);
            found.add(new Unpublished(
                    requireNonNull(markOf(pseudonyms + rest)),
                    Integer.parseInt(parts[0]),
                    parts.length == 2 ? parts[1] : null));
        });
        return found;
    }

    /** The records that a mark covers, and that have no tombstone on the log yet. */
    public List<Logged> erasedRecords(Change.Erasure mark) {
        String pseudonym = mark.pseudonym();
        List<Logged> records = new ArrayList<>();
        files.forEach(Keys.LOGGED + pseudonym, (rest, earliest) -> {
            String[] link = rest.split(" ", 3);
            if (mark.coversVersion(Longs.fromByteArray(earliest))
                    && (link.length == 1 || files.get(Keys.LOGGED + link[2]) != null)) {
                records.add(
                        link.length == 1
                                ? new Logged(null, pseudonym + rest)
                                : new Logged(Integer.valueOf(link[1]), link[2]));
            }
        });
        return records;
    }

    /** The subject's mark as far as the log has been applied. The registry may already have told of a later one. */
    public Change.@Nullable Erasure markOf(String pseudonym) {
        return Change.read(files.get(Keys.MARK + pseudonym)) instanceof Change.Erasure mark ? mark : null;
    }

    /** Applies a request. Like the methods below, it returns the subject's mark if that has changed. */
    Change.@Nullable Erasure request(
            Change.ErasureRequest request, @Nullable WriteKey once, String pseudonym, int partition, Edit edit) {
        Change.Erasure earlier = markOf(pseudonym);
        if (earlier != null
                && (request.at() <= earlier.at()
                        || (once != null && earlier.writes().contains(once.name())))) {
            return null;
        }
        Waiting waiting = waiting(pseudonym);
        long upTo = Math.max(request.at(), waiting == null ? 0 : waiting.upTo);
        if (files.get(Keys.HELD + pseudonym) == null) {
            List<Version> versions = stored(pseudonym);
            Change.Erasure asked = new Change.Erasure(
                    pseudonym,
                    upTo,
                    List.of(),
                    List.of(),
                    once == null ? List.of() : List.of(once.name()),
                    new Change.Circumstances(0, request.noDocuments() && versions.isEmpty(), true, request.occasion()));
            return erase(request.subject(), asked, versions, partition, edit);
        } else if (once != null) {
            edit.put(Keys.WRITE + pseudonym + once.name(), ("- - " + request.at()).getBytes(UTF_8));
        }
        edit.put(
                Keys.WAITING + pseudonym,
                new Waiting(waiting == null ? request.at() : waiting.since, upTo, request.occasion()).bytes());
        return null;
    }

    /** Applies a version that places or lifts a hold. */
    Change.@Nullable Erasure hold(Version version, String pseudonym, int partition, Edit edit) {
        List<Version> versions = new ArrayList<>(stored(pseudonym));
        versions.add(version);
        Waiting waiting = waiting(pseudonym);
        if (noteHold(pseudonym, versions, edit) || waiting == null) {
            return null;
        }
        Change.Erasure asked = new Change.Erasure(
                pseudonym,
                Math.max(waiting.upTo, version.timestamp()),
                List.of(),
                List.of(),
                List.of(),
                new Change.Circumstances(waiting.since, false, true, waiting.occasion));
        return erase(version.owner(), asked, versions, partition, edit);
    }

    /** Returns whether a hold stands. */
    private static boolean noteHold(String pseudonym, List<Version> versions, Edit edit) {
        boolean held = standingHold(Timeline.of(versions)) != null;
        if (held) {
            edit.put(Keys.HELD + pseudonym, new byte[0]);
        } else {
            edit.delete(Keys.HELD + pseudonym);
        }
        return held;
    }

    /** Completes the mark that was asked for with what follows from the subject's versions. */
    private Change.Erasure erase(
            String subject, Change.Erasure asked, List<Version> versions, int partition, Edit edit) {
        String pseudonym = asked.pseudonym();
        Change.Erasure mark = asked.merge(new Change.Erasure(
                pseudonym,
                asked.at(),
                versions.stream().map(Version::earliest).sorted().toList(),
                objectionsFrom(asked.at(), Timeline.of(erasures.surviving(subject, versions))),
                Stream.concat(
                                latestWrites(pseudonym, edit).stream(),
                                versions.stream()
                                        .flatMap(this::hashOfRow)
                                        .distinct()
                                        .limit(MAX_WRITES))
                        .toList()));
        edit.put(Keys.UNPUBLISHED + pseudonym, (partition + "\n" + subject).getBytes(UTF_8));
        kinship.forget(subject, edit);
        return store(mark, versions, edit);
    }

    /** A database may delete an erased person's row later, which is then no cause for alarm. */
    private Stream<String> hashOfRow(Version version) {
        return Stream.ofNullable(version.origin().key()).map(key -> Keys.hashOfRow(secret, key));
    }

    /** Those in force at a time, and those that are dated later and so are waiting to take effect. */
    private List<KeptObjection> objectionsFrom(long at, Timeline timeline) {
        long present = timeline.now(at);
        Map<String, Set<Terms>> objecting = LongStream.concat(
                        LongStream.of(present),
                        timeline.entries().stream()
                                .mapToLong(entry -> entry.version().timestamp())
                                .filter(time -> time > present))
                .mapToObj(time -> timeline.at(time, (policy, scopes) -> false))
                .flatMap(standing -> standing.objections().stream())
                .collect(Collectors.groupingBy(
                        Standing.Objection::version,
                        Collectors.mapping(Standing.Objection::terms, Collectors.toCollection(LinkedHashSet::new))));
        return timeline.entries().stream()
                .filter(entry -> objecting.containsKey(entry.identity()))
                .map(entry -> entry.version()
                        .narrowedTo(null, List.copyOf(requireNonNull(objecting.get(entry.identity()))), List.of()))
                .map(version -> KeptObjection.of(version, engine.vocabulary()))
                .distinct()
                .toList();
    }

    /** Moves the subject's write keys out of the store. A grant that is sent again must not bring an erased person back. */
    private List<String> latestWrites(String pseudonym, Edit edit) {
        Map<String, Long> receipts = new TreeMap<>();
        files.forEach(Keys.WRITE + pseudonym, (name, value) -> {
            receipts.put(name, Long.valueOf(StringUtils.substringAfterLast(new String(value, UTF_8), " ")));
            edit.delete(Keys.WRITE + pseudonym + name);
        });
        return receipts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MAX_WRITES)
                .map(Map.Entry::getKey)
                .toList();
    }

    /**
     * The mark that covers a version at this point of the log; null if there is none. A restored installation has older marks in the
     * registry alone, and whatever arrived after such a mark's time is behind it.
     */
    Change.@Nullable Erasure covering(Version version, String pseudonym) {
        Change.Erasure known = erasures.markOf(pseudonym);
        if (known == null || !known.coversVersion(version.earliest())) {
            return null;
        }
        Change.Erasure own = markOf(pseudonym);
        if (own != null && own.coversVersion(version.earliest())) {
            return own;
        }
        Version.Import imported = version.receipt().imported();
        long arrived = imported != null ? imported.at() : version.receipt().at();
        return arrived > known.at() + VersionJson.MAX_AHEAD ? known : null;
    }

    /** Whether a covered version has objections that a mark should keep, and does not. */
    boolean lacksObjections(Change.Erasure mark, Version version) {
        return !version.objections().isEmpty()
                && (version.expires() == null || version.expires() > mark.at())
                && !mark.objections().contains(KeptObjection.of(version, engine.vocabulary()));
    }

    /** Applies a version that a mark covers. */
    Change.@Nullable Erasure keepObjections(Version version, Change.Erasure mark, int partition, Edit edit) {
        if (!lacksObjections(mark, version)) {
            return null;
        }
        String pseudonym = mark.pseudonym();
        if (files.get(Keys.UNPUBLISHED + pseudonym) == null) {
            edit.put(Keys.UNPUBLISHED + pseudonym, Integer.toString(partition).getBytes(UTF_8));
        }
        List<KeptObjection> added = List.of(KeptObjection.of(version, engine.vocabulary()));
        return store(
                mark.merge(new Change.Erasure(pseudonym, mark.at(), List.of(), added, List.of())),
                stored(pseudonym),
                edit);
    }

    /** Applies a mark that is on the log. It is nearly always the one that this store has decided itself. */
    Change.@Nullable Erasure published(Change.Erasure mark, Edit edit) {
        String pseudonym = mark.pseudonym();
        Change.Erasure own = markOf(pseudonym);
        Change.Erasure merged = own == null ? mark : own.merge(mark);
        byte[] unpublished = files.get(Keys.UNPUBLISHED + pseudonym);
        if (unpublished != null && mark.at() == merged.at()) {
            noteResidue(edit);
            if (mark.objections().containsAll(merged.objections())) {
                edit.delete(Keys.UNPUBLISHED + pseudonym);
            } else {
                edit.put(
                        Keys.UNPUBLISHED + pseudonym,
                        StringUtils.substringBefore(new String(unpublished, UTF_8), "\n")
                                .getBytes(UTF_8));
            }
        }
        return merged.equals(own) ? null : store(merged, stored(pseudonym), edit);
    }

    /** Stores a mark, and deletes what it covers of a subject's versions. */
    private Change.Erasure store(Change.Erasure added, List<Version> versions, Edit edit) {
        String pseudonym = added.pseudonym();
        Change.Erasure earlier = markOf(pseudonym);
        Change.Erasure mark = earlier == null ? added : earlier.merge(added);
        edit.put(Keys.MARK + pseudonym, Change.write(mark));
        persons.dropSharedRow(pseudonym, edit);
        mark.writes().forEach(hash -> edit.put(Keys.SOURCE + hash, new byte[0]));
        List<Version> left = new ArrayList<>();
        for (Version version : versions) {
            if (mark.coversVersion(version.earliest())) {
                String name = pseudonym + version.identity();
                kinship.delete(version, edit);
                ExpiryIndex.remove(version, edit);
                hashOfRow(version).forEach(hash -> edit.delete(Keys.SOURCE + hash + name));
            } else {
                left.add(version);
            }
        }
        kinship.storedNaming(pseudonym).stream()
                .filter(link -> mark.coversVersion(link.earliest()))
                .forEach(link -> kinship.delete(link, edit));
        if (left.isEmpty()) {
            edit.delete(Keys.ROW + pseudonym);
            versions.stream().limit(1).forEach(version -> kinship.forget(version.owner(), edit));
        } else {
            String subject = left.get(0).owner();
            edit.put(
                    Keys.ROW + pseudonym,
                    (kinship.isUsed()
                                    ? Row.unlisted(subject)
                                    : Row.of(List.of(subject), Timeline.of(mark.surviving(subject, left))))
                            .bytes());
        }
        noteHold(pseudonym, left, edit);
        Waiting waiting = waiting(pseudonym);
        if (waiting != null && waiting.upTo <= mark.at()) {
            edit.delete(Keys.WAITING + pseudonym);
        }
        noteResidue(edit);
        return mark;
    }

    private void noteResidue(Edit edit) {
        byte[] count = files.get(Keys.RESIDUE);
        edit.put(Keys.RESIDUE, Longs.toByteArray(count == null ? 1 : Longs.fromByteArray(count) + 1));
    }

    private List<Version> stored(String pseudonym) {
        return Keys.versions(files, Keys.VERSION + pseudonym);
    }
}
