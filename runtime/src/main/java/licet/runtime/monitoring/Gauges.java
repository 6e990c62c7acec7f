package licet.runtime.monitoring;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Shows the latest survey as metrics, so that a scrape asks no server. What a survey lacks has no series. */
final class Gauges {
    private final MeterRegistry metrics;
    private final Map<String, MultiGauge> gauges = new ConcurrentHashMap<>();

    Gauges(MeterRegistry metrics) {
        this.metrics = metrics;
    }

    void showReadiness(Map<String, Boolean> services) {
        show(
                "licet.ready",
                List.copyOf(services.entrySet()),
                service -> Tags.of("service", service.getKey()),
                service -> service.getValue() ? 1 : 0);
    }

    void showKafka(KafkaState kafka) {
        show("licet.kafka.brokers", kafka.brokers());
        show("licet.kafka.partitions.under.replicated", kafka.underReplicatedPartitions());
        show("licet.kafka.partitions.offline", kafka.offlinePartitions());
        Function<KafkaState.Stage, Tags> tags = stage -> Tags.of("group", stage.group(), "topic", stage.topic());
        List<KafkaState.Stage> known =
                kafka.stages().stream().filter(stage -> stage.lag() != null).toList();
        show("licet.lag.records", known, tags, stage -> requireNonNull(stage.lag()));
        show("licet.lag.age.seconds", known, tags, KafkaState.Stage::ageSeconds);
        Map<String, Long> retentions = new HashMap<>();
        for (KafkaState.Stage stage : kafka.stages()) {
            if (stage.retentionSeconds() != null) {
                retentions.put(stage.topic(), stage.retentionSeconds());
            }
        }
        show(
                "licet.topic.retention.seconds",
                List.copyOf(retentions.entrySet()),
                topic -> Tags.of("topic", topic.getKey()),
                Map.Entry::getValue);
    }

    void showElasticsearch(ElasticsearchState elasticsearch) {
        show("licet.elasticsearch.health", ElasticsearchState.HEALTHS.indexOf(elasticsearch.health()));
        show("licet.elasticsearch.nodes", elasticsearch.nodes());
    }

    void showDisks(Map<String, List<Disk>> byStore) {
        List<Map.Entry<String, Disk>> disks = byStore.entrySet().stream()
                .flatMap(store -> store.getValue().stream().map(disk -> Map.entry(store.getKey(), disk)))
                .toList();
        Function<Map.Entry<String, Disk>, Tags> tags =
                disk -> Tags.of("store", disk.getKey(), "node", disk.getValue().node());
        show("licet.disk.free.bytes", disks, tags, disk -> disk.getValue().freeBytes());
        show("licet.disk.total.bytes", disks, tags, disk -> disk.getValue().totalBytes());
    }

    private void show(String name, int value) {
        show(name, List.of(value), only -> Tags.empty(), only -> only);
    }

    private <T> void show(String name, List<T> items, Function<T, Tags> tags, Function<T, Number> value) {
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        items.forEach(item -> rows.add(MultiGauge.Row.of(tags.apply(item), value.apply(item))));
        gauges.computeIfAbsent(name, absent -> MultiGauge.builder(name).register(metrics))
                .register(rows, true);
    }
}
