package licet.benchmarks.stc;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import licet.benchmarks.harness.NumberText;

/** Describes the hardware and software of a run, for the report. */
final class MachineDescription {
    private MachineDescription() {}

    static Map<String, String> describe(BenchServers servers) throws IOException {
        Map<String, String> lines = new LinkedHashMap<>();
        Path processors = Path.of("/proc/cpuinfo");
        lines.put(
                "processor",
                (Files.exists(processors) ? Files.readAllLines(processors) : List.<String>of())
                        .stream()
                                .filter(line -> line.startsWith("model name"))
                                .map(line -> line.replaceFirst("[^:]*:\\s*", ""))
                                .findFirst()
                                .orElse(System.getProperty("os.arch")));
        lines.put("cores", Integer.toString(Runtime.getRuntime().availableProcessors()));
        lines.put(
                "memory",
                NumberText.number(ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                                        .getTotalMemorySize()
                                / 1e9)
                        + " GB");
        lines.put("system", System.getProperty("os.name") + " " + System.getProperty("os.version"));
        lines.put("Java", System.getProperty("java.vm.name") + " " + Runtime.version());
        lines.put("Licet", servers.product.version());
        lines.put(
                "Kafka",
                servers.embedded != null ? "embedded, on the same cores" : "external; brokers: " + servers.brokers());
        lines.put(
                "Elasticsearch",
                servers.product.elasticsearch() == null
                        ? "embedded, on the same cores, if used"
                        : "external; nodes: "
                                + servers.elasticsearch()
                                        .json("/_cluster/health")
                                        .path("number_of_nodes")
                                        .asInt());
        return lines;
    }
}
