package licet.transparency.erasure;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import licet.policy.json.Json;
import licet.runtime.auth.Role;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.BackupKeys;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.consentlog.Erasures;
import licet.runtime.failure.Unavailable;
import licet.runtime.http.Audit;
import licet.runtime.http.Call;
import licet.runtime.http.Load;
import licet.runtime.http.Routes;
import licet.runtime.kafka.Cluster;
import licet.transparency.repair.RepairProgress;

/** {@code DELETE /v1/subjects/{id}}. */
public final class ErasureRoute {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final String CONSENTS = "Every consent, withdrawal and objection, with its evidence";
    private static final String DOCUMENTS =
            "Every event and its result, and every refused record that names the subject";

    private final Cluster cluster;
    private final Secret secret;
    private final Erasures erasures;
    private final RepairProgress progress;

    public ErasureRoute(Cluster cluster, Secret secret, Erasures erasures, RepairProgress progress) {
        this.cluster = cluster;
        this.secret = secret;
        this.erasures = erasures;
        this.progress = progress;
    }

    public void addTo(Routes routes) {
        routes.delete(
                "/v1/subjects/{subject}",
                Set.of(Role.SUBJECT, Role.CONTROLLER),
                Audit.ERASURE,
                Load.ORDINARY,
                Set.of(),
                this::erase);
    }

    private void erase(Call call) {
        String subject = call.subject();
        Duration period = erasures.period();
        List<String> longLived = cluster.topicsKeepingLongerThan(period);
        boolean backedUp = new BackupKeys(cluster).isUsed();
        long at = System.currentTimeMillis();
        erasures.add(new ChangeLog(cluster, secret).erase(subject, at));

        ObjectNode receipt = Json.object().put("userID", subject).put("erasedAt", at);
        ArrayNode gone = receipt.putArray("goneNow").add(CONSENTS);
        LocalDate date = LocalDate.ofInstant(Instant.ofEpochMilli(at).plus(period), ZoneOffset.UTC)
                .plusDays(1);
        ArrayNode remaining = receipt.put("goneBy", date.toString()).putArray("remaining");
        (awaitIndex() ? gone : remaining).add(DOCUMENTS);
        remaining
                .add("Copies on Kafka's topics, which expire")
                .add("Deleted data in the files of the stores and the index, which are rewritten");
        if (backedUp) {
            remaining.add(
                    "Encrypted copies in backups, which cannot be read once the operator has replaced the key file");
        }
        if (!longLived.isEmpty()) {
            receipt.put(
                    "warning",
                    "These topics are set to keep records past that date; their operator must shorten that: "
                            + String.join(", ", longLived));
        }
        call.reply(receipt);
    }

    /** Whether the index is rid of the subject. If not, it will be: the erasure is on the log. */
    private boolean awaitIndex() {
        Instant deadline = Instant.now().plus(PATIENCE);
        try {
            String position = progress.position();
            while (!progress.hasPassed(position)) {
                if (Instant.now().isAfter(deadline)) {
                    return false;
                }
                LockSupport.parkNanos(100_000_000);
            }
            return true;
        } catch (Unavailable e) {
            return false;
        }
    }
}
