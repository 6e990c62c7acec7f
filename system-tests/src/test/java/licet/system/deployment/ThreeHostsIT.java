package licet.system.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import licet.launcher.serve.ServeOptions;
import licet.runtime.auth.Secret;
import licet.system.harness.CommandRun;
import licet.system.harness.Deployment;
import licet.system.harness.Launch;
import licet.system.harness.Tool;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The settings and units for three hosts, each read by the program that it is meant for. */
class ThreeHostsIT {
    private static final Path UNITS = Deployment.SOURCE.resolve("systemd");
    private static final int HOST_MEBIBYTES = 16 << 10;

    @Test
    void kafka_knowsEverySetting_keepsThreeCopies_andNoticesALossSoon() throws IOException {
        Path node = Deployment.hosts().resolve("node-2");
        Properties settings = Deployment.properties(node.resolve("kafka/server.properties"));

        KafkaConfig kafka = new KafkaConfig(settings, false);

        // The authorizer reads super.users, not the broker.
        assertThat(settings.stringPropertyNames())
                .filteredOn(key -> !kafka.values().containsKey(key))
                .containsExactly("super.users");
        assertThat(kafka.getInt("node.id")).isEqualTo(2);
        assertThat(kafka.getString("ssl.client.auth")).isEqualTo("required");
        assertThat(values(kafka, "(default|offsets.topic|transaction.state.log|share.*).replication.factor"))
                .containsExactly("3", "3", "3", "3");
        assertThat(values(kafka, "min.insync.replicas|(transaction|share).*min.isr"))
                .containsExactly("2", "2", "2");
        assertThat(values(kafka, "(broker.session.timeout|replica.lag.time.max|group.min.session.timeout).ms"))
                .hasSize(3)
                .allMatch(milliseconds -> Long.parseLong(milliseconds) <= 6_000);
        assertThat(Deployment.properties(node.resolve("services/kafka.properties"))
                        .stringPropertyNames())
                .isSubsetOf(ConsumerConfig.configNames());
    }

    @Test
    void licet_acceptsEverySetting_andListensWhereTheProxyLooks() throws IOException {
        Path node = Deployment.hosts().resolve("node-1");
        for (String service : ServeOptions.SERVICES) {
            ServeOptions options = service(service).parse(node);

            assertThat(options.services).containsExactly(service);
            assertThat(options.cluster.elasticsearch).hasSize(3);
            assertThat(options.installation.secret().fingerprint())
                    .isEqualTo(Secret.read(node.resolve("../node-3/services/licet.secret"))
                            .fingerprint());
            assertThat(Files.readString(node.resolve("proxy/replicas.conf")))
                    .containsPattern("upstream " + service + " \\{[^}]*server 127.0.0.3:" + options.port + " ");
        }
    }

    @Test
    void memory_fitsAHost_withRoomForThePageCache() throws IOException {
        List<Launch> jvms = new ArrayList<>();
        for (String server : List.of("licet-kafka.service", "licet-elasticsearch.service")) {
            jvms.add(unit(server, Files.readString(UNITS.resolve(server))));
        }
        for (String service : ServeOptions.SERVICES) {
            jvms.add(service(service));
        }
        long limits = jvms.stream().mapToLong(Launch::limitMebibytes).sum();
        Launch proxy = unit("proxy", Files.readString(UNITS.resolve("licet-proxy.service")));

        assertThat(jvms).allMatch(jvm -> jvm.mebibytes() <= jvm.limitMebibytes());
        assertThat(HOST_MEBIBYTES - limits - proxy.limitMebibytes())
                .as("for the system")
                .isGreaterThanOrEqualTo(1024);
        assertThat(limits - jvms.stream().mapToLong(Launch::mebibytes).sum())
                .as("for the page cache, which counts towards each limit")
                .isGreaterThanOrEqualTo(3 << 10);
    }

    @Test
    void systemd_findsNoFault_andEveryUnitHardened(@TempDir Path folder) throws IOException {
        Tool analyze = Tool.named("systemd-analyze").ofVersion("systemd 2[5-9]\\d", "--version");
        Path units = Deployment.copyTo(folder).resolve("systemd");
        for (File unit : FileUtils.listFiles(units.toFile(), new String[] {"service"}, false)) {
            // It insists that the programs are installed.
            Files.writeString(
                    unit.toPath(), Files.readString(unit.toPath()).replaceAll("(ExecStart\\w*)=\\S+", "$1=/bin/sh"));
        }
        Tool env = Tool.named("env");
        String search = "SYSTEMD_UNIT_PATH=" + units + ":";
        List<String> services = Pattern.compile("licet-\\S+\\.service")
                .matcher(Files.readString(units.resolve("licet.target")))
                .results()
                .map(found -> found.group())
                .toList();

        Stream<Object> verify = Stream.of(search, analyze.program(), "verify", "--man=no", "licet.target");
        CommandRun verified = env.run(Stream.concat(verify, services.stream()).toArray());

        assertThat(services).hasSize(7);
        assertThat(verified.err()).doesNotContain("licet");
        assertThat(verified.status()).as(verified.err()).isZero();
        for (String service : services) {
            assertThat(env.output(search, analyze.program(), "security", "--offline=true", "--threshold=25", service))
                    .contains("exposure level for " + service);
        }
    }

    @Test
    void prometheus_acceptsItsSettings_andScrapesEveryProcess() throws IOException {
        Path monitoring = Deployment.hosts().resolve("monitoring");

        Tool.named("promtool").output("check", "config", monitoring.resolve("prometheus.yml"));

        assertThat(Files.readAllLines(monitoring.resolve("targets.yml")))
                .filteredOn(line -> line.contains("127.0.0."))
                .hasSize(12)
                .doesNotHaveDuplicates();
    }

    @Test
    void configure_again_keepsTheSecrets_andRenewsTheCertificates(@TempDir Path folder) throws IOException {
        Path first = Deployment.hosts();
        FileUtils.copyDirectory(
                first.resolve("secrets").toFile(), folder.resolve("secrets").toFile());

        Deployment.configure(folder);

        for (String kept :
                List.of("services/licet.secret", "services/licet.password", "kafka/kafka.env", "kafka/kafka-ca.crt")) {
            assertThat(folder.resolve("node-1/" + kept)).hasSameBinaryContentAs(first.resolve("node-1/" + kept));
        }
        Path key = folder.resolve("node-1/kafka/kafka.pem");
        assertThat(Files.mismatch(key, first.resolve("node-1/kafka/kafka.pem"))).isNotNegative();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
                .isEqualTo("rw-------");
    }

    @ParameterizedTest
    @CsvSource({"a b, expected one of these", "a b a, must differ", "a b c:9092, is not a host name"})
    void configure_badHosts_areRefused(String hosts, String reason, @TempDir Path folder) throws IOException {
        Deployment.requireOpenSsl();

        CommandRun run = Deployment.CONFIGURE.run(
                Stream.concat(Stream.of("hosts", folder, "licet"), Arrays.stream(hosts.split(" ")))
                        .toArray());

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(reason);
        assertThat(folder).isEmptyDirectory();
    }

    private static Stream<String> values(KafkaConfig kafka, String keys) {
        return kafka.values().keySet().stream()
                .filter(key -> key.matches(keys))
                .map(key -> kafka.values().get(key).toString());
    }

    private static Launch service(String name) throws IOException {
        return unit(
                name,
                Files.readString(UNITS.resolve("licet-service@.service")).replace("%i", name)
                        + Files.readString(UNITS.resolve("licet-service@" + name + ".service.d/20-resources.conf")));
    }

    private static Launch unit(String name, String text) {
        Map<String, String> settings = Launch.variables(text, "(?=ExecStart=|MemoryMax=)");
        return new Launch(
                name,
                Arrays.stream(settings.get("ExecStart").split(" ")).skip(1).toList(),
                Launch.variables(text, "Environment="),
                Long.parseLong(settings.get("MemoryMax").replace("M", "")));
    }
}
