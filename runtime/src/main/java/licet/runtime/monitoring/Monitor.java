package licet.runtime.monitoring;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import licet.policy.json.Json;
import licet.runtime.http.Routes;
import licet.runtime.registry.Heartbeats;
import licet.runtime.service.Service;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;

/** Surveys the process and its servers in the background, for the metrics, the heartbeats and {@code /v1/status}. */
public final class Monitor implements Service {
    private static final Duration SURVEY = Duration.ofSeconds(15);
    private static final Duration WHILE_READY = Duration.ofSeconds(5);
    private static final Duration WHILE_UNREADY = Duration.ofSeconds(1);

    private final Path data;
    private final Heartbeats heartbeats;
    private final InstantSource clock;
    private final List<Service> services;
    private final List<String> expected;
    private final KafkaSurvey kafka;
    private final Supplier<Optional<ElasticsearchState>> elasticsearch;
    private final Gauges gauges;
    private final Worker readiness = new Worker("licet-readiness", this::followReadiness);
    private final Worker surveyor = new Worker("licet-survey", this::followServers);
    private final ObjectNode description = Json.object();
    private volatile String instance = "";

    /**
     * Asks nothing yet.
     *
     * @param services those of this process
     * @param expected the names of the services that a whole installation has
     * @param elasticsearch empty if this process does not use it
     */
    public Monitor(
            ServiceContext context,
            Heartbeats heartbeats,
            KafkaWatch watch,
            List<Service> services,
            List<String> expected,
            Supplier<Optional<ElasticsearchState>> elasticsearch) {
        data = context.data();
        clock = context.clock();
        this.heartbeats = heartbeats;
        this.services = List.copyOf(services);
        this.expected = expected;
        this.elasticsearch = elasticsearch;
        kafka = new KafkaSurvey(context.cluster(), watch, clock);
        gauges = new Gauges(context.metrics());
    }

    /** Sets what people know this process by. Comes before {@link #start}. */
    public void nameInstance(String name) {
        instance = name;
        describe("name", name);
    }

    @Override
    public String name() {
        return "monitor";
    }

    @Override
    public void addRoutes(Routes routes) {
        routes.add("getStatus", call -> {
            KafkaState state = survey();
            checkReadiness();
            call.reply(new Status(heartbeats.instances(), state, expected, clock.millis())
                    .toJson(services.stream()
                            .flatMap(service -> service.problems().stream())
                            .toList()));
        });
    }

    @Override
    public void start() {
        readiness.start();
        surveyor.start();
    }

    private void followReadiness(Worker worker) {
        boolean ready;
        do {
            ready = checkReadiness();
        } while (worker.pause(ready ? WHILE_READY : WHILE_UNREADY));
    }

    private void followServers(Worker worker) throws IOException {
        do {
            survey();
        } while (worker.pause(SURVEY));
    }

    private boolean checkReadiness() {
        Map<String, Boolean> ready = new LinkedHashMap<>();
        services.forEach(service -> ready.put(service.name(), service.isAlive() && service.isReady()));
        gauges.showReadiness(ready);
        describe("services", ready);
        return !ready.containsValue(false);
    }

    private KafkaState survey() throws IOException {
        FileStore store = Files.getFileStore(data);
        Disk own = new Disk(instance, store.getUsableSpace(), store.getTotalSpace());
        describe("disk", own);
        Optional<ElasticsearchState> index = elasticsearch.get();
        index.ifPresent(state -> {
            gauges.showElasticsearch(state);
            describe("elasticsearch", state);
        });
        KafkaState state = kafka.take();
        gauges.showKafka(state);
        gauges.showDisks(Map.of(
                "data",
                List.of(own),
                "kafka",
                state.disks(),
                "elasticsearch",
                index.map(ElasticsearchState::disks).orElse(List.of())));
        return state;
    }

    private synchronized void describe(String key, Object value) {
        description.set(key, Json.MAPPER.valueToTree(value));
        heartbeats.describe(description.deepCopy());
    }

    /** No request depends on it. */
    @Override
    public boolean isReady() {
        return true;
    }

    @Override
    public boolean isAlive() {
        return readiness.isAlive() && surveyor.isAlive();
    }

    @Override
    public void close() {
        readiness.abandon();
        surveyor.abandon();
    }
}
