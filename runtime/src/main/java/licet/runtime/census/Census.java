package licet.runtime.census;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import licet.policy.model.Limits;
import licet.policy.model.Version;
import licet.policy.timeline.Standing;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.consentlog.KeptObjection;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.service.ServiceContext;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link Row} for each subject who has a version, in a {@link Sheet} for each partition of the consent log.
 *
 * <p>It catches up by reading the log from where it stopped. A subject's only version makes their row by itself. For a
 * subject with more versions, with an erasure or with a row that has lapsed, it loads the history. Safe to share between threads.
 */
public final class Census implements AutoCloseable {

    /** So many records are read at a time, and their rows held in memory. */
    private static final int STRIDE = 200_000;

    /** Reads the records of the consent log that lie between two offsets. */
    interface Log {
        void read(Offsets from, Offsets to, Consumer<ConsumerRecord<byte[], byte[]>> reader);
    }

    /** What some records of one partition change. */
    private static final class Changes {
        /** By subject. It is empty where the history must be loaded. */
        final Map<String, Optional<Row>> rows = new LinkedHashMap<>();

        final Set<Integer> erasedTags = new HashSet<>();
    }

    private final Log log;
    private final Histories histories;
    private final Judge judge;
    private final Secret secret;
    private final Erasures erasures;
    private final Map<TopicPartition, Sheet> sheets = new HashMap<>();
    private final Map<TopicPartition, Long> read = new ConcurrentHashMap<>();
    private Catalogue catalogue = new Catalogue();

    /** Reads nothing yet. */
    public Census(ServiceContext context, Histories histories) {
        this(
                (from, to, reader) -> context.cluster().read(Topic.CONSENTS, from, to, reader),
                histories,
                context.engine().judge(),
                context.secret(),
                context.erasures());
    }

    Census(Log log, Histories histories, Judge judge, Secret secret, Erasures erasures) {
        this.log = log;
        this.histories = histories;
        this.judge = judge;
        this.secret = secret;
        this.erasures = erasures;
    }

    /** How many records it has yet to read. */
    long behind() {
        return new Offsets(read).behind(histories.position());
    }

    /** Catches up, and returns everybody as they then stand. */
    public synchronized Survey survey() throws IOException {
        catchUp(() -> true);
        return new Survey(sheets.values().stream().map(Sheet::share).toList(), catalogue.policies(), histories, judge);
    }

    synchronized void catchUp(BooleanSupplier goOn) throws IOException {
        if (!sheets.values().stream().allMatch(Sheet::isOpen)) {
            close();
        }
        Offsets target = histories.position();
        do {
            advance(stride(target));
        } while (!new Offsets(read).reach(target) && goOn.getAsBoolean());
    }

    private Offsets stride(Offsets target) {
        Map<TopicPartition, Long> next = new HashMap<>();
        long room = STRIDE;
        for (TopicPartition partition : target.next().keySet()) {
            long from = read.getOrDefault(partition, 0L);
            long step = Math.min(room, Math.max(0, target.of(partition) - from));
            next.put(partition, from + step);
            room -= step;
        }
        return new Offsets(next);
    }

    private void advance(Offsets to) throws IOException {
        long now = System.currentTimeMillis();
        Map<Integer, Changes> changes = new HashMap<>();
        log.read(
                new Offsets(read),
                to,
                record -> note(
                        Change.read(record.value()),
                        changes.computeIfAbsent(record.partition(), first -> new Changes()),
                        now));
        for (TopicPartition partition : to.next().keySet()) {
            Changes own = changes.getOrDefault(partition.partition(), new Changes());
            Sheet sheet = sheets.get(partition);
            if (!own.rows.isEmpty() || (sheet != null && (!own.erasedTags.isEmpty() || sheet.hasLapsedRows(now)))) {
                sheets.put(partition, rewrite(sheet, own, now));
                if (sheet != null) {
                    sheet.close();
                }
            }
            read.put(partition, to.of(partition));
        }
    }

    private void note(Change change, Changes changes, long now) {
        if (change instanceof Change.NewVersion added && added.version().kind() == Version.Kind.CONSENT) {
            String subject = added.version().owner();
            boolean alone = !changes.rows.containsKey(subject)
                    && (erasures.isEmpty() || erasures.timeOf(secret.pseudonym(subject)) == 0);
            changes.rows.put(
                    subject,
                    alone
                            ? Optional.of(row(subject, judge.compile(Timeline.of(List.of(added.version()))), now))
                            : Optional.empty());
        } else if (change instanceof Change.Erasure erasure) {
            erasures.add(erasure);
            changes.erasedTags.add(erasure.pseudonym().hashCode());
        }
    }

    private Sheet rewrite(@Nullable Sheet earlier, Changes changes, long now) throws IOException {
        Sheet sheet = new Sheet();
        try {
            Loader loader = new Loader(histories, (subject, consent) -> {
                if (hasVersions(consent)) {
                    sheet.add(row(subject, consent, now));
                }
            });
            Consumer<Row> keep = row -> {
                if (row.until() <= now || changes.erasedTags.contains(row.tag())) {
                    loader.add(row.subject());
                } else {
                    sheet.add(row);
                }
            };
            if (earlier != null) {
                earlier.forEach(row -> {
                    if (changes.rows.replace(row.subject(), Optional.empty()) == null) {
                        keep.accept(row);
                    }
                });
            }
            changes.rows.forEach((subject, row) -> row.ifPresentOrElse(keep, () -> loader.add(subject)));
            loader.finish();
            sheet.finish();
            return sheet;
        } catch (IOException | RuntimeException e) {
            sheet.close();
            throw e;
        }
    }

    /** An objection that outlived an erasure is no reason to keep the subject's ID. */
    private static boolean hasVersions(CompiledTimeline consent) {
        return consent.timeline().entries().stream().anyMatch(entry -> !KeptObjection.isKept(entry.version()));
    }

    private Row row(String subject, CompiledTimeline consent, long clock) {
        Timeline timeline = consent.timeline();
        long now = timeline.now(clock);
        int period = timeline.period(now);
        Standing standing = judge.standingAtOnce(consent, now);
        String policies = catalogue.numbersOf(standing.grants());
        boolean whole = standing.objections().isEmpty()
                && standing.withdrawals().isEmpty()
                && standing.restriction() == null
                && timeline.bytes() <= Math.min(Limits.IN_FORCE_BYTES, Limits.FULL_HISTORY_BYTES);
        return new Row(
                subject,
                secret.pseudonym(subject).hashCode(),
                Math.max(timeline.start(period), timeline.lastReceipt()),
                timeline.start(period + 1),
                policies == null ? Row.Detail.NONE : whole ? Row.Detail.WHOLE : Row.Detail.AT_MOST,
                policies == null ? "" : policies);
    }

    /** Removes every row. The next survey reads the log from its start. */
    @Override
    public synchronized void close() {
        sheets.values().forEach(Sheet::close);
        sheets.clear();
        read.clear();
        catalogue = new Catalogue();
    }
}
