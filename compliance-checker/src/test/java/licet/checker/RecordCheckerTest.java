package licet.checker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import licet.checker.state.DeferredEvents;
import licet.checker.state.TimelineStore;
import licet.policy.Engine;
import licet.policy.json.Json;
import licet.policy.model.Version;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.consentlog.RevisionStamp;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Topic;
import licet.runtime.kafka.TopicLayout;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordCheckerTest {
    private static final long T0 = 1_709_251_200_000L;
    private static final Engine ENGINE = Engine.builtIn("compiled");
    private static final String EVENT = "{\"timestamp\":" + T0 + ",\"userID\":\"ana\",\"purpose\":\"news\"}";
    private static final TopicLayout TOPICS = new TopicLayout() {
        @Override
        public String name(Topic topic) {
            return topic.name();
        }

        @Override
        public int partitions() {
            return 2;
        }
    };
    private static final int OWN = TOPICS.partitionOf("ana");

    private final List<RecordChecker.Output> published = new ArrayList<>();
    private final Secret secret;
    private final KeyValueStore<String, byte[]> store;
    private final TimelineStore timelines;
    private final RecordChecker checker;

    RecordCheckerTest(@TempDir Path folder) throws IOException {
        secret = Secret.create(folder.resolve("secret"));
        Erasures erasures = new Erasures(secret, Duration.ofDays(28));
        store = Stores.keyValueStoreBuilder(
                        Stores.inMemoryKeyValueStore(TimelineStore.STORE), Serdes.String(), Serdes.ByteArray())
                .withLoggingDisabled()
                .build();
        store.init(new MockProcessorContext<byte[], byte[]>().getStateStoreContext(), store);
        SimpleMeterRegistry metrics = new SimpleMeterRegistry();
        timelines = new TimelineStore(store, secret, erasures, ENGINE.judge(), 1_000, metrics);
        checker = new RecordChecker(
                TOPICS, erasures, ENGINE.judge(), new TimeAccounts("compiled"), new CheckerMeters(metrics));
    }

    @Test
    void recheck_givesARevisionOnlyIfSomethingChanged() {
        String first = result(check(Topic.POLICY_LOG, OWN, EVENT).orElseThrow()).toString();
        assertThat(check(Topic.RECHECKS, OWN, first)).isEmpty();

        Version withdrawal = Version.withdrawal(Version.Kind.CONSENT, "ana", null, T0, "test");
        timelines.add(withdrawal, Change.write(withdrawal));
        RecordChecker.Output revision = check(Topic.RECHECKS, OWN, first).orElseThrow();

        assertThat(result(revision).path("reason").asText()).isEqualTo("withdrawn");
        assertThat(result(revision).at("/firstVerdict/reason").asText()).isEqualTo("no-consent");
        assertThat(RevisionStamp.read(revision.record().headers())).hasValue(7);
    }

    @Test
    void event_onAnotherSubjectsPartition_isRerouted() {
        assertThat(check(Topic.POLICY_LOG, 1 - OWN, EVENT))
                .map(RecordChecker.Output::sink)
                .hasValue(RecordChecker.Sink.REROUTED);
    }

    @Test
    void record_thatIsNoEvent_isRejected() {
        assertThat(check(Topic.POLICY_LOG, OWN, "["))
                .map(RecordChecker.Output::sink)
                .hasValue(RecordChecker.Sink.REJECTED);
    }

    @Test
    void event_ofAnErasedSubject_isDropped() {
        timelines.erase(new Change.Erasure(secret.pseudonym("ana"), T0));

        assertThat(check(Topic.POLICY_LOG, OWN, EVENT)).isEmpty();
    }

    @Test
    void deferredEvent_outlivesItsChecker_andGetsOneVerdictWithItsSender() {
        defer();
        DeferredEvents restored = new DeferredEvents(store, secret);
        SlowLane lane = new SlowLane(restored, checker, timelines, Runnable::run, published::addAll);

        IntStream.range(0, 4).forEach(applied -> lane.step(applied, Set.of()));

        assertThat(published)
                .singleElement()
                .extracting(output -> result(output).path("sender").asText())
                .isEqualTo("topic:POLICY_LOG");
        assertThat(restored.isEmpty()).isTrue();
        assertThat(new DeferredEvents(store, secret).size()).isZero();
    }

    @Test
    void deferredVerdict_followsAVersionThatCameWhileItWasReached() {
        SlowLane lane = new SlowLane(defer(), checker, timelines, Runnable::run, published::addAll);
        lane.step(0, Set.of());

        Version withdrawal = Version.withdrawal(Version.Kind.CONSENT, "ana", null, T0, "test");
        timelines.add(withdrawal, Change.write(withdrawal));
        IntStream.range(1, 4).forEach(applied -> lane.step(applied, Set.of()));

        assertThat(published)
                .extracting(output -> result(output).path("reason").asText())
                .containsExactly("withdrawn");
    }

    @Test
    void deferredEvent_ofASubjectErasedMeanwhile_isDropped() {
        DeferredEvents deferred = defer();
        SlowLane lane = new SlowLane(deferred, checker, timelines, Runnable::run, published::addAll);
        lane.step(0, Set.of());

        timelines.erase(new Change.Erasure(secret.pseudonym("ana"), T0));
        IntStream.range(1, 4).forEach(applied -> lane.step(applied, Set.of()));

        assertThat(published).isEmpty();
        assertThat(new DeferredEvents(store, secret).size()).isZero();
    }

    @Test
    void deferredEvent_whoseResultKafkaDidNotTake_stays() {
        SlowLane lane = new SlowLane(defer(), checker, timelines, Runnable::run, outputs -> {
            throw new Unavailable("Kafka is away");
        });
        lane.step(0, Set.of());

        assertThatThrownBy(() -> lane.step(0, Set.of())).isInstanceOf(Unavailable.class);
        assertThat(new DeferredEvents(store, secret).size()).isOne();
    }

    private DeferredEvents defer() {
        DeferredEvents deferred = new DeferredEvents(store, secret);
        deferred.add(
                "ana",
                T0,
                DeferredEvents.write(
                        new ConsumerRecord<>(TOPICS.name(Topic.POLICY_LOG), OWN, 0, null, EVENT.getBytes(UTF_8)), T0));
        return deferred;
    }

    private Optional<RecordChecker.Output> check(Topic topic, int partition, String value) {
        return checker.check(
                new ConsumerRecord<>(TOPICS.name(topic), partition, 0, null, value.getBytes(UTF_8)),
                timelines,
                7,
                Set.of());
    }

    private static JsonNode result(RecordChecker.Output output) {
        assertThat(output.sink()).isEqualTo(RecordChecker.Sink.RESULTS);
        return Json.parseOwn(output.record().value());
    }
}
