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

/** The processor time and memory of each process, over the time of a measurement. */
final class Usage {
    /** The name of the measured process that holds the services. */
    static final String LICET = "licet";

    private static final int STOLEN_FIELD = 8;
    private static final int TELLING_PERCENT = 20;

    private record Reading(double cpuSeconds, double megabytes) {}

    private final Installation licet;
    private final Findings findings;
    private final Map<String, ProcessHandle> processes = new LinkedHashMap<>();
    private final long start = System.nanoTime();
    private final long gap;
    private final Map<String, Reading> first;
    private final double firstStolen = stolenSeconds();
    private Map<String, Reading> last;
    private long lastAt = start;

    /** {@code gap} is the least time between two samples. */
    Usage(Installation licet, Findings findings, Duration gap) throws IOException {
        this.licet = licet;
        this.findings = findings;
        this.gap = gap.toNanos();
        licet.children().forEach(child -> processes.put(child.name, child.process.toHandle()));
        Child servers = licet.site.servers;
        if (servers != null) {
            processes.put(servers.name, servers.process.toHandle());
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

    /** Gives the means; 100% is one core. With some events, also what each cost. */
    void finish(long events) throws IOException {
        Map<String, Reading> now = read();
        double withheld = 100 * (stolenSeconds() - firstStolen) / seconds();
        findings.figure("CPU withheld by the host", withheld, "%");
        if (withheld > TELLING_PERCENT) {
            licet.progress.say(
                    "the host withheld " + Words.number(withheld) + "% of a core, so this was slower than it can be");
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
        Map<String, Reading> now = read();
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

    private Map<String, Reading> read() throws IOException {
        Map<String, Reading> readings = new LinkedHashMap<>();
        for (Map.Entry<String, ProcessHandle> process : processes.entrySet()) {
            readings.put(
                    process.getKey(),
                    new Reading(
                            process.getValue()
                                            .info()
                                            .totalCpuDuration()
                                            .orElse(Duration.ZERO)
                                            .toMillis()
                                    / 1e3,
                            resident(process.getValue())));
        }
        if (licet.setup().indexes()) {
            // Its nodes may be on other machines, so they are asked. They do not know their resident size.
            JsonNode nodes = licet.site
                    .elasticsearch()
                    .json("/_nodes/stats/process,jvm?filter_path=nodes.*.name,nodes.*.process.cpu,nodes.*.jvm.mem")
                    .path("nodes");
            for (JsonNode node : nodes) {
                readings.put(
                        "elasticsearch"
                                + (nodes.size() > 1 ? " " + node.path("name").asText() : ""),
                        new Reading(
                                node.at("/process/cpu/total_in_millis").asDouble() / 1e3,
                                (node.at("/jvm/mem/heap_committed_in_bytes").asDouble()
                                                + node.at("/jvm/mem/non_heap_committed_in_bytes")
                                                        .asDouble())
                                        / 1e6));
            }
        }
        return readings;
    }

    /** The time for which a virtual machine's cores were wanted and ran something else. Zero where Linux does not tell. */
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
