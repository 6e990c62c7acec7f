package licet.backup;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import licet.runtime.consentlog.Announcement;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.service.ServiceContext;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Carries the notices of recent erasures through a restore, so that the feed and the webhooks still tell of them.
 *
 * <p>A notice has the erased person's ID, which must be gone by the date on their receipt. An archive is kept for long, so the
 * notices go into the key file, of which only the current one is kept. That also covers the erasures that are later than the
 * archive. The file names a person for the first half of the erasure period, which leaves the second half to replace it in.
 */
public final class ErasureNotices {
    /** Who was erased, and when. */
    public record Erased(String userID, long at) {}

    private ErasureNotices() {}

    /** The erasures that a key file names if it is written at that time, oldest first. */
    static List<Erased> recent(ServiceContext context, long now) {
        Cluster cluster = context.cluster();
        long earliest = now - context.erasures().period().dividedBy(2).toMillis();
        Set<Erased> recent = new HashSet<>();
        cluster.read(Topic.NOTICES, Offsets.NONE, cluster.ends(Topic.NOTICES), record -> {
            Announcement notice = Announcement.read(record.value());
            if (notice.type().equals(Announcement.ERASED) && notice.at() > earliest) {
                recent.add(new Erased(notice.data().path("userID").asText(), notice.at()));
            }
        });
        return recent.stream().sorted(Comparator.comparingLong(Erased::at)).toList();
    }

    /** Tells the operator when a key file that names these people must be written again. */
    public static String advice(List<Erased> named, Duration period) {
        return "It names %d erased subjects, so that receivers hear of them after a restore. Write it again before %s, and go on doing so at least every %s until it names none."
                .formatted(
                        named.size(),
                        Instant.ofEpochMilli(named.get(0).at).plus(period),
                        DurationFormatUtils.formatDurationWords(
                                period.dividedBy(2).toMillis(), true, true));
    }

    /** The records that each erasure wrote, except for those whose notices would have expired by now. */
    static List<ProducerRecord<byte[], byte[]>> restore(ServiceContext context, KeyFile file) {
        ChangeLog log = new ChangeLog(context.cluster(), context.secret());
        long earliest = context.clock().millis()
                - context.cluster().settings().retention().toMillis();
        Map<String, List<Change.Erasure>> marks =
                file.erasures().stream().collect(Collectors.groupingBy(Change.Erasure::pseudonym));
        return file.erased().stream()
                .filter(erased -> erased.at > earliest)
                .flatMap(erased -> marks.getOrDefault(context.secret().pseudonym(erased.userID), List.of()).stream()
                        .filter(mark -> mark.at() == erased.at)
                        .flatMap(mark -> log.records(erased.userID, mark).stream()))
                // The registry gets every mark from the key file, under the key that it had.
                .filter(record -> !record.topic().equals(context.cluster().name(Topic.REGISTRY)))
                .toList();
    }
}
