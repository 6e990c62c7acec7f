package licet.benchmarks.stc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import licet.benchmarks.harness.ChildJvm;
import licet.benchmarks.harness.NumberText;

/** Samples the CPU time and memory of each process during a measurement. */
final class ResourceSampler {
    /** The name of the measured process that holds the services. */
    static final String LICET = "licet";

    private static final int STOLEN_FIELD = 8;
    private static final int WITHHELD_WARNING_PERCENT = 20;

    private record ResourceReading(double cpuSeconds, double megabytes) {}

    private final MeasuredPlatform licet;
    private final OutcomeBuilder findings;
    private final Map<String, ProcessHandle> processes = new LinkedHashMap<>();
    private final long start = System.nanoTime();
    private final long gap;
    private final Map<String, ResourceReading> first;
    private final double firstStolen = stolenSeconds();
    private Map<String, ResourceReading> last;
    private long lastAt = start;

    /** {@code gap} is the least time between two samples. */
    ResourceSampler(MeasuredPlatform licet, OutcomeBuilder findings, Duration gap) throws IOException {
        this.licet = licet;
        this.findings = findings;
        this.gap = gap.toNanos();
        licet.processes()
                .forEach(child -> processes.put(child.name(), child.process().toHandle()));
        ChildJvm embedded = licet.servers.embedded;
        if (embedded != null) {
            processes.put(embedded.name(), embedded.process().toHandle());
        }
        processes.put("driver", ProcessHandle.current());
        first = read();
        last = first;
    }

    /** Takes a sample if it is time to, and says whether it was. */
    boolean tick() throws IOException {
        boolean due = System.nanoTime() - lastAt >= gap;
        if (due) {
            sample();
        }
        return due;
    }

    double seconds() {
        return (System.nanoTime() - start) / 1e9;
    }

    /**
     * Records each process's mean CPU use, where 100% is one core, and its peak memory. If {@code events} is positive,
     * it also records the CPU time per event.
     */
    void finish(long events) throws IOException {
        Map<String, ResourceReading> now = read();
        double withheld = 100 * (stolenSeconds() - firstStolen) / seconds();
        findings.figure("CPU withheld by the host", withheld, "%");
        if (withheld > WITHHELD_WARNING_PERCENT) {
            licet.progress.say("the host withheld " + NumberText.number(withheld)
                    + "% of a core, so this was slower than it can be");
        }
        now.forEach((name, reading) -> {
            double used = reading.cpuSeconds - first.getOrDefault(name, reading).cpuSeconds;
            findings.figure("CPU of " + name, 100 * used / seconds(), "%");
            if (events > 0) {
                findings.figure("CPU an event of " + name, 1e6 * used / events, "µs");
            }
            findings.figure(
                    "memory of " + name,
                    findings.values("memory of " + name).stream().reduce(reading.megabytes, Math::max),
                    "MB");
        });
    }

    private void sample() throws IOException {
        Map<String, ResourceReading> now = read();
        double interval = (System.nanoTime() - lastAt) / 1e9;
        lastAt = System.nanoTime();
        now.forEach((name, reading) -> {
            findings.point(
                    "CPU of " + name,
                    "%",
                    seconds(),
                    100 * (reading.cpuSeconds - last.getOrDefault(name, reading).cpuSeconds) / interval);
            findings.point("memory of " + name, "MB", seconds(), reading.megabytes);
        });
        last = now;
    }

    private Map<String, ResourceReading> read() throws IOException {
        Map<String, ResourceReading> readings = new LinkedHashMap<>();
        for (Map.Entry<String, ProcessHandle> process : processes.entrySet()) {
            readings.put(
                    process.getKey(),
                    new ResourceReading(
                            process.getValue()
                                            .info()
                                            .totalCpuDuration()
                                            .orElse(Duration.ZERO)
                                            .toMillis()
                                    / 1e3,
                            resident(process.getValue())));
        }
        if (licet.layout().indexes()) {
            // Elasticsearch's nodes may be on other machines, so their own statistics are used. Those lack the resident
            // size, so the JVM's committed memory stands in for it.
            JsonNode nodes = licet.servers
                    .elasticsearch()
                    .json("/_nodes/stats/process,jvm?filter_path=nodes.*.name,nodes.*.process.cpu,nodes.*.jvm.mem")
                    .path("nodes");
            for (JsonNode node : nodes) {
                readings.put(
                        "elasticsearch"
                                + (nodes.size() > 1 ? " " + node.path("name").asText() : ""),
                        new ResourceReading(
                                node.at("/process/cpu/total_in_millis").asDouble() / 1e3,
                                (node.at("/jvm/mem/heap_committed_in_bytes").asDouble()
                                                + node.at("/jvm/mem/non_heap_committed_in_bytes")
                                                        .asDouble())
                                        / 1e6));
            }
        }
        return readings;
    }

    /**
     * The steal time so far, during which the host ran something else on this virtual machine's cores. It is zero on
     * systems that do not report it.
     */
    private static double stolenSeconds() throws IOException {
        Path statistics = Path.of("/proc/stat");
        String[] ticks =
                Files.exists(statistics) ? Files.readAllLines(statistics).get(0).split(" +", -1) : new String[0];
        return ticks.length > STOLEN_FIELD ? Long.parseLong(ticks[STOLEN_FIELD]) / 100.0 : 0;
    }

    private static double resident(ProcessHandle process) throws IOException {
        Path status = Path.of("/proc", Long.toString(process.pid()), "status");
        String line;
        if (Files.exists(status)) {
            line = Files.readAllLines(status).stream()
                    .filter(field -> field.startsWith("VmRSS"))
                    .findFirst()
                    .orElse("");
        } else {
            try (InputStream in = new ProcessBuilder("ps", "-o", "rss=", "-p", Long.toString(process.pid()))
                    .start()
                    .getInputStream()) {
                line = new String(in.readAllBytes(), UTF_8);
            }
        }
        return Long.parseLong("0" + line.replaceAll("\\D", "")) * 1024 / 1e6;
    }
}
