package licet.transparency;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import licet.ledger.Leaf;
import licet.ledger.LedgerAppender;
import licet.ledger.Removal;
import licet.ledger.Salts;
import licet.policy.json.Arrival;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.json.ResultJson;
import licet.policy.model.Event;
import licet.policy.verdict.Result;
import licet.runtime.consentlog.RevisionStamp;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.worker.Worker;
import licet.subjects.MemoryLog;
import licet.subjects.MemoryRegistry;
import licet.transparency.index.Documents;
import licet.transparency.index.LedgerFirstWriter;
import licet.transparency.indexing.Indexer;
import licet.transparency.pipeline.Pipeline;
import licet.transparency.store.MemoryResultStore;
import licet.transparency.store.People;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** The surroundings of this service in memory: the consent log, the other topics, the ledger, the registry and the store of results. */
public final class MemoryService implements Pipeline, LedgerAppender, AutoCloseable {
    public final MemoryLog log;
    public final MemoryResultStore store = new MemoryResultStore();
    public final MemoryRegistry facts = new MemoryRegistry();
    public final People people;
    public final Worker worker = new Worker("test", running -> {});
    public final List<ProducerRecord<byte[], byte[]>> sent = new ArrayList<>();
    public final List<Leaf> leaves = new ArrayList<>();
    public final List<Removal> removals = new ArrayList<>();

    /** Is run while some stage is waited for. */
    public Consumer<Group> whileAwaiting = group -> {};

    private final Indexer indexer;

    public MemoryService(Path folder) throws IOException {
        log = new MemoryLog(folder);
        people = new People(store, log.store(), log.secret);
        indexer = new Indexer(
                this,
                facts,
                new Documents(this, log.secret, log.erasures, MemoryLog.ENGINE.vocabulary(), "urn:user:", UTF_8),
                new LedgerFirstWriter(store, this, log.secret, log.erasures),
                new SimpleMeterRegistry());
    }

    /** The result that the checker would now give for a use at some time. */
    public ConsumerRecord<byte[], byte[]> judge(String subject, String purpose, long time) {
        Event event = MemoryLog.ENGINE.event(
                MemoryLog.json(
                        "{'userID': '%s', 'timestamp': %d, 'process': 'app', 'data': 'location', 'processing': 'analyse', 'purpose': '%s', 'recipient': 'ours', 'storage': 'eu'}"
                                .formatted(subject, time, purpose)),
                Arrival.of(log.now, "test"),
                warning -> {});
        return result(ResultJson.write(judge(event)));
    }

    /** The revision that the checker would now give for a result, having read so much of the consent log. */
    public ConsumerRecord<byte[], byte[]> revise(byte[] result, long consentsRead) {
        JsonNode earlier = Json.parseOwn(result);
        var revision = result(ResultJson.revise(earlier, judge(EventJson.within(earlier))));
        RevisionStamp.of(consentsRead).forEach(revision.headers()::add);
        return revision;
    }

    private Result judge(Event event) {
        return MemoryLog.ENGINE
                .judge()
                .judge(event, log.store().consent(event.subject()), log.store().application("app"), log.now);
    }

    public ConsumerRecord<byte[], byte[]> result(byte[] value) {
        var record = new ConsumerRecord<byte[], byte[]>(name(Topic.RESULTS), 0, 0, null, value);
        record.headers().add(Salts.header());
        return record;
    }

    public void index(List<ConsumerRecord<byte[], byte[]>> records) {
        indexer.handle(batch(records), worker);
    }

    public static ConsumerRecords<byte[], byte[]> batch(List<ConsumerRecord<byte[], byte[]>> records) {
        return new ConsumerRecords<>(
                records.stream()
                        .collect(Collectors.groupingBy(
                                record -> new TopicPartition(record.topic(), record.partition()))),
                Map.of());
    }

    /** Takes the values that have been sent to a topic. */
    public List<JsonNode> take(Topic topic) {
        var records = sent.stream()
                .filter(record -> record.topic().equals(name(topic)))
                .toList();
        sent.removeAll(records);
        return records.stream().map(record -> Json.parseOwn(record.value())).toList();
    }

    @Override
    public String name(Topic topic) {
        return topic.name();
    }

    @Override
    public int partitions() {
        return 1;
    }

    @Override
    public void send(List<ProducerRecord<byte[], byte[]>> records) {
        sent.addAll(records);
    }

    @Override
    public Offsets ends(Topic topic) {
        return topic == Topic.CONSENTS ? Offsets.after(log.records) : Offsets.NONE;
    }

    @Override
    public void await(Group group, Offsets target, Worker waiting) {
        whileAwaiting.accept(group);
    }

    @Override
    public long commit(List<Leaf> added) {
        leaves.addAll(added);
        return leaves.size();
    }

    @Override
    public void note(List<Removal> added) {
        removals.addAll(added);
    }

    @Override
    public void close() {
        log.close();
    }
}
