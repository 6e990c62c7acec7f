package licet.subjects.store;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import licet.policy.model.Links;
import licet.policy.model.Version;
import licet.policy.timeline.Person;
import licet.policy.timeline.Timeline;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import org.jspecify.annotations.Nullable;

/** Tells which IDs are one person, and what that person's history is. Safe to share between threads. */
public final class Persons {
    /** Each ID has a copy of the shared row, so its cost grows with the square of their number. */
    private static final int MAX_IDS_IN_ROW = 16;

    private final SubjectFiles files;
    private final Kinship kinship;
    private final Secret secret;
    private final Erasures erasures;

    Persons(SubjectFiles files, Kinship kinship, Secret secret, Erasures erasures) {
        this.files = files;
        this.kinship = kinship;
        this.secret = secret;
        this.erasures = erasures;
    }

    /** Whether any two IDs have ever been linked, or an address has versions in another spelling than its folded one. */
    public boolean hasKin() {
        return kinship.isUsed();
    }

    public Person person(String subject) {
        return Person.gather(subject, source(subject));
    }

    /** The same as it would be with one more version. */
    public Person person(String subject, Version added) {
        return Person.gather(subject, source(subject).with(added));
    }

    private Person.Source source(String subject) {
        Person.Source source = kinship;
        for (Version left : hasOwnMark(subject) ? kinship.spelled(subject) : List.<Version>of()) {
            source = source.with(left);
        }
        return source;
    }

    Timeline history(String subject) {
        return hasOwnMark(subject) || !isAlone(subject)
                ? person(subject).timeline()
                : Timeline.of(kinship.spelled(Links.folded(subject)));
    }

    /** Nothing leads from an address to an erased spelling of it, so that mark is found only by the spelling. */
    boolean hasOwnMark(String subject) {
        Change.Erasure mark = erasures.isEmpty() || Links.folded(subject).equals(subject)
                ? null
                : erasures.markOf(secret.pseudonym(subject));
        return mark != null && !(mark.objections().isEmpty() && erasures.covers(Links.folded(subject), mark.at()));
    }

    /** Whether one read shows that an ID has nothing to do with any other. */
    private boolean isAlone(String subject) {
        if (!kinship.isUsed()) {
            return true;
        }
        Row own = row(Keys.ROW + secret.pseudonym(Links.folded(subject)));
        return own != null && own.isListed();
    }

    /** The IDs of a subject's person now, with the given one first. */
    public List<String> idsOf(String subject) {
        return withOthers(subject, () -> person(subject).ids().stream());
    }

    /** As {@link Person#links}. */
    public List<Person.Link> linksOf(String subject) {
        return isAlone(subject) ? List.of() : person(subject).links();
    }

    /** Those, and the shared IDs that the person's refusals bind. */
    public List<String> boundBy(String subject) {
        return withOthers(subject, () -> {
            Person person = person(subject);
            return Stream.concat(person.ids().stream(), person.links().stream().map(Person.Link::id));
        });
    }

    /** Every ID whose results, of any time, a version of this one may govern. */
    public List<String> reachedBy(String subject) {
        return withOthers(subject, () -> Person.gather(subject, kinship).reached().stream());
    }

    /** The IDs of a subject's person whose events are judged as its own. One that others share also takes their refusals, so it stands alone. */
    public List<String> judgedAlike(String subject) {
        return judgedAlike(subject, person(subject));
    }

    static List<String> judgedAlike(String subject, Person person) {
        return withFirst(
                subject,
                person.ids().stream()
                        .filter(id -> Links.folded(id).equals(Links.folded(subject))
                                || !(person.isShared(subject) || person.isShared(id)))
                        .sorted());
    }

    private List<String> withOthers(String subject, Supplier<Stream<String>> others) {
        return withFirst(subject, isAlone(subject) ? Stream.empty() : others.get());
    }

    private static List<String> withFirst(String subject, Stream<String> others) {
        return Stream.concat(Stream.of(subject, Links.folded(subject)), others)
                .distinct()
                .toList();
    }

    /** The one ID that stands for a person, in a count or a list of people. It has a version, if any of theirs does. */
    public String personOf(String subject) {
        Row shared = hasKin() ? sharedRow(secret.pseudonym(subject)) : null;
        return shared != null ? shared.subject() : standingFor(subject, idsOf(subject));
    }

    String standingFor(String subject, List<String> ids) {
        return ids.size() == 1
                ? subject
                : ids.stream().sorted().filter(this::has).findFirst().orElse(Links.folded(subject));
    }

    boolean has(String subject) {
        return files.get(Keys.ROW + secret.pseudonym(subject)) != null;
    }

    /** The row of a person with several IDs. It is null if they are many, or if one has ever been shared, unlinked or erased. */
    @Nullable
    Row sharedRow(String pseudonym) {
        Row shared = kinship.isUsed() ? row(Keys.sharedRow(pseudonym)) : null;
        return shared == null ? null : ifCurrent(shared);
    }

    /** The registry may tell of a mark before the log does. That hides the links, so later versions miss the shared row. */
    @Nullable
    Row ifCurrent(Row shared) {
        return hasMark(shared.ids()) ? null : shared;
    }

    private boolean hasMark(List<String> ids) {
        return !erasures.isEmpty() && ids.stream().anyMatch(id -> erasures.markOf(secret.pseudonym(id)) != null);
    }

    private @Nullable Row row(String key) {
        byte[] row = files.get(key);
        return row == null ? null : Row.read(row);
    }

    /** Gives a person a shared row, if they can have one. {@code writer} is the ID whose version is about to be stored. */
    void shareRow(Person person, String writer, SubjectFiles.Edit edit) {
        List<String> ids = person.reached();
        if (ids.size() <= MAX_IDS_IN_ROW && person.hasOneHistory(Row.MAX_VERSIONS) && !hasMark(ids)) {
            String standing = ids.stream()
                    .sorted()
                    .filter(id -> id.equals(writer) || has(id))
                    .findFirst()
                    .orElseThrow();
            Row row = Row.of(judgedAlike(standing, person), person.timeline());
            if (row.isListed() && row.isShared()) {
                byte[] bytes = row.bytes();
                ids.forEach(id -> edit.put(Keys.sharedRow(secret.pseudonym(id)), bytes));
            }
        }
    }

    /** Deletes the shared row of an ID under all who have it. Whatever changes that ID's history must do so. */
    void dropSharedRow(String pseudonym, SubjectFiles.Edit edit) {
        byte[] row = files.get(Keys.sharedRow(pseudonym));
        if (row != null) {
            Row.read(row).ids().forEach(id -> edit.delete(Keys.sharedRow(secret.pseudonym(id))));
        }
    }
}
