package licet.checker.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import licet.policy.Engine;
import licet.policy.model.Version;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreSweeperTest {
    private static final long T0 = 1_709_251_200_000L;

    private static final class Idle implements Processor<String, String, Void, Void> {
        @Override
        public void process(Record<String, String> record) {}
    }

    @Test
    void sweep_beforeTheTaskHasReadTheMark_stillReachesTheCacheAndTheChangelog(@TempDir Path folder)
            throws IOException {
        Secret secret = Secret.create(folder.resolve("secret"));
        Erasures erasures = new Erasures(secret, Duration.ofDays(28));
        StoreSweeper sweeper = new StoreSweeper(erasures);
        Topology topology = new Topology()
                .addSource("source", new StringDeserializer(), new StringDeserializer(), "in")
                .addProcessor("idle", Idle::new, "source")
                .addStateStore(Stores.keyValueStoreBuilder(sweeper, Serdes.String(), Serdes.ByteArray()), "idle");
        Properties settings = new Properties();
        settings.setProperty(StreamsConfig.APPLICATION_ID_CONFIG, "test");
        settings.setProperty(StreamsConfig.STATE_DIR_CONFIG, folder.toString());
        try (TopologyTestDriver driver = new TopologyTestDriver(topology, settings);
                Engine engine = Engine.builtIn("compiled")) {
            KeyValueStore<String, byte[]> store = driver.getKeyValueStore(TimelineStore.STORE);
            TimelineStore timelines =
                    new TimelineStore(store, secret, erasures, engine.judge(), 1_000, new SimpleMeterRegistry());
            Version anas = Version.withdrawal(Version.Kind.CONSENT, "ana", null, T0, "test");
            Version bos = Version.withdrawal(Version.Kind.CONSENT, "bo", null, T0, "test");
            timelines.add(anas, Change.write(anas));
            timelines.add(bos, Change.write(bos));
            String key = "consent\n" + secret.pseudonym("ana") + "\n" + anas.identity();
            assertThat(store.get(key)).isNotNull();
            Change.Erasure mark = new Change.Erasure(secret.pseudonym("ana"), T0);

            erasures.add(mark);
            sweeper.sweep(T0);
            assertThat(store.get(key)).isNull();
            timelines.erase(mark);
            timelines.settle();
            timelines.cleanUp(T0);
            driver.createInputTopic("in", new StringSerializer(), new StringSerializer())
                    .pipeInput("commit");

            assertThat(timelines.consent("ana").timeline().entries()).isEmpty();
            assertThat(timelines.consent("bo").timeline().entries()).hasSize(1);
            assertThat(driver.createOutputTopic(
                                    "test-versions-v1-changelog", new StringDeserializer(), new ByteArrayDeserializer())
                            .readKeyValuesToList())
                    .contains(KeyValue.pair(key, null));
        }
    }
}
