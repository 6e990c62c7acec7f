package licet.subjects.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.stream.Stream;
import licet.policy.Engine;
import licet.policy.json.Times;
import licet.policy.model.Links;
import licet.policy.model.Origin;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.policy.notice.NoticeBook;
import licet.policy.timeline.Person;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.consentlog.WriteKey;
import licet.subjects.store.SubjectFiles.Edit;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that the consent log says of every subject and application. Each process has one, which all of its services read. One
 * thread calls {@link #apply}, and any number may read meanwhile.
 *
 * <p>Its content is a function of the log, so every process comes to the same conclusions without asking another. Each record's
 * effect is written together with its offset, so after a crash the store goes on from where it stood.
 */
public final class SubjectStore implements AutoCloseable {
    private static final int FORMAT = 3;

    /** A record of the consent log. */
    @SuppressWarnings("ArrayRecordComponent") // Records are never compared.
    public record LogRecord(int partition, long offset, String key, byte @Nullable [] value) {}

    private final SubjectFiles files;
    private final Secret secret;
    private final Erasures erasures;
    private final Engine engine;
    private final Kinship kinship;
    private final Persons persons;
    private final ErasureRules erasing;
    private final AtomicLongArray positions;
    private final TimelineCache consents;
    private final TimelineCache applications;
    private final CompiledTimeline nothing;
    private volatile NoticeBook notices = NoticeBook.EMPTY;

    /**
     * Opens the store in a folder.
     *
     * @param log tells this consent log from any other. A store of another log is emptied.
     * @param erasures learns of every erasure that the store decides or reads
     * @param cacheSize how many versions and policies to keep compiled
     */
    public SubjectStore(
            Path folder, String log, int partitions, Secret secret, Erasures erasures, Engine engine, int cacheSize)
            throws IOException {
        this.secret = secret;
        this.erasures = erasures;
        this.engine = engine;
        files = new SubjectFiles(folder, FORMAT + "/" + log);
        kinship = new Kinship(files, secret, erasures);
        persons = new Persons(files, kinship, secret, erasures);
        erasing = new ErasureRules(files, kinship, persons, secret, erasures, engine);
        nothing = engine.judge().compile(Timeline.EMPTY);
        consents = new TimelineCache(cacheSize, subject -> compile(history(subject)));
        applications = new TimelineCache(cacheSize, name -> compile(Timeline.of(versions(Keys.policies(name)))));
        files.forEachValue(Keys.NOTICE, record -> note((Change.Published) Change.read(record)));
        positions = new AtomicLongArray(partitions);
        files.forEach(
                Keys.POSITION,
                (partition, offset) -> positions.set(Integer.parseInt(partition), Longs.fromByteArray(offset)));
    }

    /** The offset below which it has every record of a partition. */
    public long position(int partition) {
        return positions.get(partition);
    }

    /**
     * Applies the next record of a partition.
     *
     * @throws licet.runtime.failure.NewerFormat if a later release wrote it
     */
    public synchronized void apply(LogRecord record) {
        Change change = Change.read(record.value());
        Edit edit = new Edit();
        Runnable inMemory = () -> {};
        if (change instanceof Change.NewVersion added) {
            inMemory = added.version().kind() == Version.Kind.CONSENT
                    ? addConsent(added.version(), record, edit)
                    : addPolicy(added.version(), record, edit);
        } else if (change instanceof Change.ErasureRequest request) {
            String pseudonym = secret.pseudonym(request.subject());
            edit.put(Keys.LOGGED + record.key(), Longs.toByteArray(request.at()));
            inMemory = erased(
                    erasing.request(request, WriteKey.in(record.key()), pseudonym, record.partition(), edit),
                    request.subject());
        } else if (change instanceof Change.Erasure mark) {
            inMemory = erased(erasing.published(mark, edit), null);
        } else if (change instanceof Change.Published published) {
            edit.put(
                    Keys.NOTICE + StringUtils.leftPad(Long.toString(record.offset()), 19, '0'),
                    requireNonNull(record.value()));
            inMemory = () -> note(published);
        } else if (change instanceof Change.Gap gap) {
            note(gap, edit);
        } else if (change instanceof Change.Recheck) {
            engine.reasoner().forgetUndecided();
        } else if (change instanceof Change.Nothing) {
            kinship.unlog(record.key(), edit);
            edit.delete(Keys.LOGGED + record.key());
        }
        write(edit, record.partition(), record.offset() + 1, inMemory);
    }

    /** Moves a partition's position past offsets that hold no record, and hands all writes so far to the operating system. */
    public synchronized void advance(int partition, long offset) {
        if (offset > position(partition)) {
            write(new Edit(), partition, offset, () -> {});
        }
        files.flush();
    }

    /** Readers go by the position, so it moves last. */
    private void write(Edit edit, int partition, long next, Runnable inMemory) {
        edit.put(Keys.POSITION + partition, Longs.toByteArray(next));
        files.write(edit);
        inMemory.run();
        positions.set(partition, next);
    }

    /** Every partition has each policy, and the first to bring it counts. */
    private Runnable addPolicy(Version policy, LogRecord record, Edit edit) {
        String key = Keys.policies(policy.owner()) + policy.identity();
        if (files.get(key) != null) {
            return () -> {};
        }
        edit.put(key, requireNonNull(record.value()));
        ExpiryIndex.add(policy, key, edit);
        edit.put(Keys.APPLICATION + policy.owner(), new byte[0]);
        return () -> applications.add(policy, null);
    }

    private Runnable addConsent(Version version, LogRecord record, Edit edit) {
        String subject = version.owner();
        String pseudonym = secret.pseudonym(subject);
        if (version.links() == null || files.get(Keys.LOGGED + record.key()) == null) {
            edit.put(Keys.LOGGED + record.key(), Longs.toByteArray(version.earliest()));
        }
        Change.Erasure covering = erasing.covering(version, pseudonym);
        if (covering == null
                && !Links.folded(subject).equals(subject)
                && erasures.markOf(pseudonym) == null
                && erasures.covers(version)) {
            covering = erasing.covering(version, secret.pseudonym(Links.folded(subject)));
        }
        if (covering != null) {
            return erased(erasing.keepObjections(version, covering, record.partition(), edit), subject);
        }
        if (version.linked().stream().anyMatch(id -> erasures.covers(id, version.earliest()))) {
            return () -> {};
        }
        String identity = version.identity();
        WriteKey once = WriteKey.in(record.key());
        if (once != null) {
            if (!firstWrite(subject, once).isEmpty()) {
                return () -> {};
            }
            edit.put(
                    Keys.WRITE + pseudonym + once.name(),
                    (once.content() + " " + identity + " " + version.receipt().at()).getBytes(UTF_8));
        }
        byte[] row = files.get(Keys.ROW + pseudonym);
        if (row != null && files.get(Keys.VERSION + pseudonym + identity) != null) {
            return () -> {};
        }
        edit.put(Keys.VERSION + pseudonym + identity, requireNonNull(record.value()));
        ExpiryIndex.add(version, Keys.VERSION + pseudonym + identity, edit);
        String source = version.origin().key();
        if (source != null) {
            edit.put(Keys.SOURCE + Keys.hashOfRow(secret, source) + pseudonym + identity, new byte[0]);
        }
        boolean relates = Kinship.relates(version);
        if (relates) {
            kinship.add(version, pseudonym, record, edit);
        }
        if (relates || (kinship.isUsed() && (row == null || !Row.read(row).isListed()))) {
            Person person = Person.gather(subject, kinship.with(version));
            if (relates || person.reached().size() > 1) {
                return addRelated(version, person, record.partition(), edit);
            }
        }
        if (row != null && !Row.read(row).isListed() && !ErasureRules.isHold(version)) {
            return () -> consents.add(version, null);
        }
        Timeline timeline = (row == null ? Timeline.of(erasures.surviving(subject, List.of())) : history(subject))
                .with(new Timeline.Entry(identity, version));
        edit.put(Keys.ROW + pseudonym, Row.of(List.of(subject), timeline).bytes());
        Change.Erasure mark =
                ErasureRules.isHold(version) ? erasing.hold(version, pseudonym, record.partition(), edit) : null;
        return mark != null ? erased(mark, subject) : () -> consents.add(version, () -> compile(timeline));
    }

    /** A version of an ID that has to do with others is a part of their histories too, so those are read again when they are next wanted. */
    private Runnable addRelated(Version version, Person person, int partition, Edit edit) {
        String subject = version.owner();
        String pseudonym = secret.pseudonym(subject);
        List<String> reached = person.reached();
        edit.put(Keys.ROW + pseudonym, Row.unlisted(subject).bytes());
        for (String id : reached) {
            persons.dropSharedRow(secret.pseudonym(id), edit);
            if (Kinship.relates(version) && has(id)) {
                edit.put(Keys.ROW + secret.pseudonym(id), Row.unlisted(id).bytes());
            }
        }
        Change.Erasure mark = ErasureRules.isHold(version) ? erasing.hold(version, pseudonym, partition, edit) : null;
        if (mark != null) {
            return erased(mark, subject);
        }
        persons.shareRow(person, subject, edit);
        return () -> reached.forEach(consents::forget);
    }

    /** What a new mark changes in memory. A mark from the log does not tell whose it is. */
    private Runnable erased(Change.@Nullable Erasure mark, @Nullable String subject) {
        List<String> reached = mark == null || subject == null ? List.of() : persons.reachedBy(subject);
        return () -> {
            if (mark != null) {
                erasures.add(mark);
                consents.forget(subject == null ? null : Links.folded(subject));
                reached.forEach(consents::forget);
            }
        };
    }

    private synchronized void note(Change.Published published) {
        notices = notices.with(published.publication());
    }

    public NoticeBook notices() {
        return notices;
    }

    private void note(Change.Gap gap, Edit edit) {
        Change.Gap open = gap();
        if (gap.isAcknowledgement()) {
            edit.delete(Keys.GAP);
        } else {
            edit.put(
                    Keys.GAP,
                    Change.write(open == null ? gap : new Change.Gap(open.at(), open.records() + gap.records())));
        }
    }

    /** The consent of a subject's person. */
    public CompiledTimeline consent(String subject) {
        return persons.hasOwnMark(subject) ? compile(history(subject)) : consents.get(Links.folded(subject));
    }

    /** An application's policy, which is empty for null. */
    public CompiledTimeline application(@Nullable String name) {
        return name == null ? nothing : applications.get(name);
    }

    public CompiledTimeline timeline(Version.Kind kind, String owner) {
        return kind == Version.Kind.CONSENT ? consent(owner) : application(owner);
    }

    /** The versions of a subject's person, with what an erasure has left of earlier ones. It does not disturb the cache. */
    public Timeline history(String subject) {
        return persons.history(subject);
    }

    /** The versions of one ID in one spelling alone. */
    public Timeline own(String subject) {
        return Timeline.of(kinship.spelled(subject));
    }

    public Persons persons() {
        return persons;
    }

    private List<Version> versions(String prefix) {
        return Keys.versions(files, prefix);
    }

    private CompiledTimeline compile(Timeline timeline) {
        return timeline.entries().isEmpty() ? nothing : engine.judge().compile(timeline);
    }

    /** Whether a version of the subject is stored. What an erasure has left is none. */
    public boolean has(String subject) {
        return persons.has(subject);
    }

    /** Whether an erasure of this ID waits for a hold. */
    public boolean awaitsErasure(String subject) {
        return erasing.waitingSince(secret.pseudonym(subject)).isPresent();
    }

    /** Whether a consent's version is all that its subject has. */
    public boolean isOnlyVersion(Version version) {
        List<String> identities = new ArrayList<>();
        String pseudonym = secret.pseudonym(version.owner());
        byte[] row = files.get(Keys.ROW + pseudonym);
        if (row != null && Row.read(row).isListed()) {
            files.forEach(Keys.VERSION + pseudonym, (identity, record) -> identities.add(identity));
        }
        return identities.equals(List.of(version.identity()));
    }

    /** The names of the applications that have ever had a policy. */
    public List<String> applications() {
        List<String> names = new ArrayList<>();
        files.forEach(Keys.APPLICATION, (name, empty) -> names.add(name));
        return names;
    }

    /** Visits every subject, or every application, that has a version, at the visitor's pace. */
    public void forEach(Version.Kind kind, Consumer<Timeline> visitor) {
        if (kind == Version.Kind.CONSENT) {
            rows().forEach((subject, row) -> visitor.accept(own(subject)));
        } else {
            applications().forEach(name -> visitor.accept(application(name).timeline()));
        }
    }

    RowReader rows() {
        return new RowReader(files, persons, secret);
    }

    /** The content, the identity and the receipt of the first write under a key's name; empty if there has been none. */
    private List<String> firstWrite(String subject, WriteKey key) {
        byte[] stored = files.get(Keys.WRITE + secret.pseudonym(subject) + key.name());
        return stored == null ? List.of() : List.of(new String(stored, UTF_8).split(" ", -1));
    }

    /** Whether a version of the log, which the store has applied, lost to an earlier one with the same key. */
    public boolean isRepeat(Version version, WriteKey key) {
        List<String> first = firstWrite(version.owner(), key);
        return !first.isEmpty() && !first.get(1).equals(version.identity());
    }

    /**
     * The version that an earlier write with this key stored; null if there has been none.
     *
     * @throws Refusal if that write had other content, or has been erased
     */
    public @Nullable Version writtenBefore(String subject, WriteKey key) {
        String pseudonym = secret.pseudonym(subject);
        List<String> first = firstWrite(subject, key);
        byte[] record = first.isEmpty() ? null : files.get(Keys.VERSION + pseudonym + first.get(1));
        Change.Erasure mark = erasures.markOf(pseudonym);
        if (record == null && mark != null && mark.writes().contains(key.name())) {
            throw new Refusal(
                    "Idempotency-Key", "this write has been made before, and its subject has been erased since");
        } else if (record != null && !first.get(0).equals(key.content())) {
            throw new Refusal(
                    "Idempotency-Key", "has been used for another record of this subject; a new write needs a new key");
        }
        return Change.read(record) instanceof Change.NewVersion added ? added.version() : null;
    }

    /** The versions that came from a database's row, as {@link licet.policy.model.RowLookup} asks. An erasure stands for those that are gone. */
    public List<Version> versionsOfRow(String key) {
        List<Version> versions = new ArrayList<>();
        files.forEach(Keys.SOURCE + Keys.hashOfRow(secret, key), (version, empty) -> {
            if (version.isEmpty()) {
                versions.add(Version.erasure("", 0));
            } else if (Change.read(files.get(Keys.VERSION + version)) instanceof Change.NewVersion added) {
                versions.add(added.version());
            }
        });
        return versions;
    }

    /** Whether an erasure covers a version. A grant of unknown age may be older than any erasure. */
    public boolean isErased(Version version) {
        return erasures.covers(version)
                || ((version.isGrantOfUnknownAge() || (version.origin().ageUnknown() && version.links() != null))
                        && Stream.concat(Stream.of(version.owner()), version.linked().stream())
                                .anyMatch(id -> erasures.covers(id, Times.EARLIEST)));
    }

    /**
     * What a writer should append of a version; null if nothing. That is all of it, unless an erasure covers it or it only repeats
     * an undated row. An erasure drops no objection, so those that it does not keep yet still go to the log.
     */
    public @Nullable Version worthAppending(Version version) {
        if (!isErased(version)) {
            return version.origin().ageUnknown()
                            && consent(version.owner()).timeline().isRepeatedBy(version)
                    ? null
                    : version;
        } else if (version.links() != null) {
            // A link without a time may be older than any erasure, as a grant may.
            long time = version.origin().ageUnknown() ? Times.EARLIEST : version.earliest();
            return erasures.covers(version.owner(), time)
                    ? null
                    : Person.without(id -> erasures.covers(id, time), version)
                            .findFirst()
                            .orElse(null);
        }
        Change.Erasure mark = requireNonNull(erasures.markFor(version.owner()));
        return erasing.lacksObjections(mark, version)
                ? version.narrowedTo(version.consentId(), version.objections(), List.of())
                        .withOrigin(Origin.NONE)
                        .timed(Math.min(version.timestamp(), mark.at()), version.expires(), version.receipt())
                : null;
    }

    /** Who is held, who waits to be erased, and what remains to be done about the erasures that have been decided. */
    public ErasureRules erasing() {
        return erasing;
    }

    public ExpiryIndex expiries() {
        return new ExpiryIndex(files);
    }

    /** The records that expired unread since an operator last acknowledged that; null if none did. */
    public Change.@Nullable Gap gap() {
        return Change.read(files.get(Keys.GAP)) instanceof Change.Gap open ? open : null;
    }

    /** Rewrites the files if they may hold what an erasure has deleted. It may take minutes, and blocks nobody. */
    public void cleanUp() {
        byte[] before = files.get(Keys.RESIDUE);
        if (before != null) {
            files.compact();
            synchronized (this) {
                if (Arrays.equals(before, files.get(Keys.RESIDUE))) {
                    Edit edit = new Edit();
                    edit.delete(Keys.RESIDUE);
                    files.write(edit);
                }
            }
        }
    }

    /** How often a subject's timeline was asked for, and how often it had to be read. */
    public TimelineCache cache() {
        return consents;
    }

    /** Whether its files have failed a write or a checksum, so that only a restart helps. */
    public boolean isBroken() {
        return files.isBroken();
    }

    @Override
    public void close() {
        files.close();
    }
}
