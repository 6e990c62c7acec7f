package licet.runtime.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import licet.runtime.consentlog.ChangeLog;

/** Every kind of record in the registry. The keys are stored, so they never change. One that ends in a slash is followed by a name. */
public enum Fact {
    /** What every process must agree with: the partitions and the secret. */
    INSTALLATION("installation"),
    /** Stands while a restore is unfinished. Half a consent log could lack a withdrawal, so no process starts then. */
    RESTORING("restoring"),
    /** A process's heartbeat. */
    INSTANCE("instance/"),
    /** Names the vocabulary of the process that started last. */
    CURRENT_VOCABULARY("current-vocabulary"),
    /** By version. It is written after the chunks, and says that they are whole. */
    VOCABULARY("vocabulary/"),
    VOCABULARY_CHUNK("vocabulary-chunk/"),
    REVOKED_TOKEN("revoked/"),
    ERASURE(ChangeLog.ERASURE),
    RETENTION("retention"),

    CONTROLLER_DETAILS("controller"),
    APPLICATION_DETAILS("application/"),
    MAPPING("mapping/"),
    WEBHOOK("webhook/"),
    WEBHOOK_HEALTH("webhook-health/"),
    /** By case, time and ID, what a controller has changed or noted. */
    CASE_CHANGE("case/"),
    /** What a case was about, for when its violations are gone. */
    CASE_ABOUT("case-about/"),

    /** How far a partition of {@code full-policies} has been read. */
    RELAYED("relayed/"),
    /** By a notice's version, that every grant of it has been ended. */
    RETIREMENT_DONE("retirement-done/"),
    CASE_ANNOUNCED("case-announced/"),
    EXPIRIES_ANNOUNCED("expiries-announced"),
    CHECKPOINT_ANNOUNCED("ledger/announced"),
    /** Stands once every record from before the ledger has been committed. */
    LEDGER_UPGRADED("ledger/upgraded"),
    /** By edition of the rules, that the statistics have been told to count the stored versions again. */
    EFFECTS_RECOUNTED("effects/");

    /** The key of one record. */
    public record Key(String text) {}

    private final String prefix;

    Fact(String prefix) {
        this.prefix = prefix;
    }

    /** The key of the only record of this kind. */
    public Key key() {
        Preconditions.checkState(!prefix.endsWith("/"), "%s needs a name", this);
        return new Key(prefix);
    }

    public Key of(String name) {
        Preconditions.checkState(prefix.endsWith("/"), "%s takes no name", this);
        return new Key(prefix + name);
    }

    /** Whether a stored key is of this kind. */
    public boolean has(String key) {
        return prefix.endsWith("/") ? key.startsWith(prefix) : key.equals(prefix);
    }

    /** Whether a fact is one that nearly every case has. Cases may be millions, so processes remember only that such a fact exists. */
    public static boolean isRoutine(String key, JsonNode fact) {
        return (CASE_ABOUT.has(key) && !fact.path("freeText").asBoolean(true))
                || (CASE_ANNOUNCED.has(key) && fact.path("fixedAt").asLong() == 0);
    }

    String prefix() {
        return prefix;
    }
}
