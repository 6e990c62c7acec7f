package licet.subjects.store;

import java.util.ArrayList;
import java.util.List;
import licet.policy.model.Version;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;

/**
 * The prefixes of the store's keys. A key outlives its value, as a tombstone and in RocksDB's own records, so it names a subject
 * only by pseudonym. Pseudonyms have one length, so none is the start of another.
 */
final class Keys {
    /** Then a partition. The value is its next offset. */
    static final String POSITION = "p/";

    /** Then a pseudonym and an identity. The value is the log's record of that version. */
    static final String VERSION = "v/";

    /** Then a pseudonym. The value is a {@link Row}, which stands for as long as that ID has a version. */
    static final String ROW = "r/";

    /** Then the key of a subject's record that the log still has. The value is the time by which an erasure covers it. A link is also there
     * under each ID that it names, as that ID's pseudonym, the partition and the key, with a space between them. Its own value then goes on with those keys. */
    static final String LOGGED = "l/";

    /** Then a pseudonym and the name of a write key. The value has that key's content, the version's identity and its receipt. */
    static final String WRITE = "w/";

    /** Then the {@link #hashOfRow} of a database's row and, unless that row's subject has been erased, a pseudonym and an identity. */
    static final String SOURCE = "s/";

    /** Then the pseudonym of a folded ID, and the pseudonym and the identity of a version that links or unlinks it. */
    static final String NAMED = "n/";

    /** Then the pseudonyms of a folded address and of another spelling of it that has versions. The value is that spelling. */
    static final String SPELLING = "c/";

    /** Stands once there has been a link or such a spelling. Until then no ID needs to be looked up in either. */
    static final String KIN = "kin";

    /** Then the pseudonym of a subject who is under a legal hold. */
    static final String HELD = "h/";

    /** Then a pseudonym. The value has the times of the first and the latest request of an erasure that waits, and the latest one's occasion. */
    static final String WAITING = "q/";

    /** Then a pseudonym. The value is the subject's mark. */
    static final String MARK = "m/";

    /** Then the pseudonym of a mark that the log lacks. The value has its partition and, for a new erasure, the subject's ID. */
    static final String UNPUBLISHED = "u/";

    /** Then the name of an application that has a policy. */
    static final String APPLICATION = "a/";

    /** The value changes whenever personal data is deleted, and goes when the files have been rewritten. */
    static final String RESIDUE = "residue";

    /** The value is the gap that nobody has acknowledged. */
    static final String GAP = "gap";

    /** Then an offset, in 19 digits. The value is the log's record of a notice's publication. */
    static final String NOTICE = "o/";

    private Keys() {}

    /** Under any ID of a person who has several, the {@link Row} of all of them. A scan meets it right after that ID's own. */
    static String sharedRow(String pseudonym) {
        return ROW + pseudonym + "+";
    }

    /** Then an identity. No name has a control character, so one application's prefix does not start another's. */
    static String policies(String application) {
        return "b/" + application + "\n";
    }

    /** A row's key may hold a subject's ID. No ID has a line break, so this is nobody's pseudonym. */
    static String hashOfRow(Secret secret, String key) {
        return secret.pseudonym("row\n" + key);
    }

    /** The versions that are stored under a prefix. */
    static List<Version> versions(SubjectFiles files, String prefix) {
        List<Version> versions = new ArrayList<>();
        files.forEachValue(prefix, record -> versions.add(((Change.NewVersion) Change.read(record)).version()));
        return versions;
    }
}
