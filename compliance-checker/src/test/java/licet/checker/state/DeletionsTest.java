package licet.checker.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Properties;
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

class DeletionsTest {
    private static final class Idle implements Processor<String, String, Void, Void> {
        @Override
        public void process(Record<String, String> record) {}
    }

    @Test
    void repeat_afterTheChangelogMissedADeletion_sendsItAgain_andLeavesNoNote(@TempDir Path folder) {
        Topology topology = new Topology()
                .addSource("source", new StringDeserializer(), new StringDeserializer(), "in")
                .addProcessor("idle", Idle::new, "source")
                .addStateStore(
                        Stores.keyValueStoreBuilder(
                                Stores.persistentKeyValueStore("store"), Serdes.String(), Serdes.ByteArray()),
                        "idle");
        Properties settings = new Properties();
        settings.setProperty(StreamsConfig.APPLICATION_ID_CONFIG, "test");
        settings.setProperty(StreamsConfig.STATE_DIR_CONFIG, folder.toString());
        try (TopologyTestDriver driver = new TopologyTestDriver(topology, settings)) {
            var input = driver.createInputTopic("in", new StringSerializer(), new StringSerializer());
            var changelog = driver.createOutputTopic(
                    "test-store-changelog", new StringDeserializer(), new ByteArrayDeserializer());
            KeyValueStore<String, byte[]> store = driver.getKeyValueStore("store");
            store.put("ana", new byte[] {1});
            store.put("bo", new byte[] {2});
            Deletions.delete(store, "ana");
            input.pipeInput("commit");
            assertThat(changelog.readKeyValuesToList()).contains(KeyValue.pair("ana", null));

            Deletions.repeat(store);
            input.pipeInput("commit");

            assertThat(changelog.readKeyValuesToList()).contains(KeyValue.pair("ana", null));
            try (var left = store.all()) {
                assertThat(left).toIterable().extracting(record -> record.key).containsExactly("bo");
            }
        }
    }
}
