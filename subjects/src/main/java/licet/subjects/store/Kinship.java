package licet.subjects.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import licet.policy.model.Links;
import licet.policy.model.Version;
import licet.policy.timeline.Person;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;

/** The store's indices of links and of the spellings of addresses, and the versions that they lead to. */
final class Kinship implements Person.Source {
    private final SubjectFiles files;
    private final Secret secret;
    private final Erasures erasures;
    private volatile boolean used;

    Kinship(SubjectFiles files, Secret secret, Erasures erasures) {
        this.files = files;
        this.secret = secret;
        this.erasures = erasures;
        used = files.get(Keys.KIN) != null;
    }

    /** Whether any ID has ever had to do with another. */
    boolean isUsed() {
        return used;
    }

    /** Whether a version makes its owner have to do with another ID. */
    static boolean relates(Version version) {
        return version.links() != null || !Links.folded(version.owner()).equals(version.owner());
    }

    /** Indexes a version that is about to be stored. */
    void add(Version version, String pseudonym, SubjectStore.LogRecord record, SubjectFiles.Edit edit) {
        used = true;
        edit.put(Keys.KIN, new byte[0]);
        String folded = Links.folded(version.owner());
        if (!folded.equals(version.owner())) {
            edit.put(
                    Keys.SPELLING + secret.pseudonym(folded) + pseudonym,
                    version.owner().getBytes(UTF_8));
        }
        byte[] time = Longs.toByteArray(version.earliest());
        StringJoiner aliases = new StringJoiner("\n");
        for (String id : version.linked()) {
            String named = secret.pseudonym(Links.folded(id));
            String alias = Keys.LOGGED + named + " " + record.partition() + " " + record.key();
            aliases.add(alias);
            edit.put(Keys.NAMED + named + pseudonym + version.identity(), new byte[0]);
            edit.put(alias, time);
        }
        edit.put(
                Keys.LOGGED + record.key(),
                Bytes.concat(time, aliases.toString().getBytes(UTF_8)));
    }

    /** Forgets under which other IDs a record was noted, once the log has dropped it. */
    void unlog(String key, SubjectFiles.Edit edit) {
        byte[] noted = used ? files.get(Keys.LOGGED + key) : null;
        if (noted != null) {
            new String(noted, Long.BYTES, noted.length - Long.BYTES, UTF_8)
                    .lines()
                    .forEach(edit::delete);
        }
    }

    /** Deletes a version with all that leads to it. */
    void delete(Version version, SubjectFiles.Edit edit) {
        String name = secret.pseudonym(version.owner()) + version.identity();
        edit.delete(Keys.VERSION + name);
        version.linked().forEach(id -> edit.delete(Keys.NAMED + secret.pseudonym(Links.folded(id)) + name));
    }

    /** Forgets a spelling that has no version left. */
    void forget(String subject, SubjectFiles.Edit edit) {
        edit.delete(Keys.SPELLING + secret.pseudonym(Links.folded(subject)) + secret.pseudonym(subject));
    }

    @Override
    public List<Version> ownedBy(String id) {
        List<Version> versions = new ArrayList<>(spelled(id));
        if (used && Links.isAddress(id)) {
            files.forEachValue(
                    Keys.SPELLING + secret.pseudonym(id),
                    spelling -> versions.addAll(spelled(new String(spelling, UTF_8))));
        }
        return versions;
    }

    /** The versions of one spelling, with what an erasure has left of earlier ones. */
    List<Version> spelled(String subject) {
        String pseudonym = secret.pseudonym(subject);
        // Whoever has a version has a row, and to look for one key is far quicker than to look into a range.
        List<Version> stored = files.get(Keys.ROW + pseudonym) == null
                ? new ArrayList<>()
                : Keys.versions(files, Keys.VERSION + pseudonym);
        stored.removeIf(version -> version.links() != null && erasures.covers(version));
        return erasures.surviving(subject, stored);
    }

    @Override
    public List<Version> naming(String id) {
        return !used
                ? List.of()
                : storedNaming(secret.pseudonym(id)).stream()
                        .filter(version -> !erasures.covers(version))
                        .toList();
    }

    List<Version> storedNaming(String pseudonym) {
        List<Version> versions = new ArrayList<>();
        files.forEach(Keys.NAMED + pseudonym, (name, empty) -> {
            if (Change.read(files.get(Keys.VERSION + name)) instanceof Change.NewVersion added) {
                versions.add(added.version());
            }
        });
        return versions;
    }
}
