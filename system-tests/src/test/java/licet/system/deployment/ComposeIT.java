package licet.system.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import licet.launcher.serve.ServeOptions;
import licet.policy.json.Json;
import licet.system.harness.Deployment;
import licet.system.harness.Launch;
import licet.system.harness.LicetProcess;
import licet.system.harness.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Compose file as Compose reads it. No engine is needed, and no container is started. */
class ComposeIT {
    @Test
    void compose_needsGeneratedSecrets_andPassesOnlySettingsThatWork(@TempDir Path folder) throws IOException {
        Deployment.requireOpenSsl();
        Tool compose = Tool.named("docker-compose", "docker");
        List<Object> start = compose.program().endsWith("docker") ? List.of("compose") : List.of();
        compose.ofVersion(
                "Docker Compose version",
                Stream.concat(start.stream(), Stream.of("version")).toArray());
        Path deploy = Deployment.copyTo(folder);
        Path file = Files.copy(LicetProcess.ROOT.resolve("docker-compose.yml"), folder.resolve("docker-compose.yml"));
        Object[] config = Stream.concat(
                        start.stream(), Stream.of("-f", file, "--profile", "monitoring", "config", "--format", "json"))
                .toArray();
        assertThat(compose.run(config).err()).contains("deploy/generated");

        Tool.named("bash").output(deploy.resolve("configure"), "compose");
        JsonNode project = Json.parseOwn(compose.output(config).getBytes(UTF_8));

        assertThat(project.findValuesAsText("file"))
                .hasSize(4)
                .allSatisfy(secret -> assertThat(Path.of(secret)).isNotEmptyFile());
        assertThat(project.findValuesAsText("source"))
                .filteredOn(source -> source.startsWith("/"))
                .isNotEmpty()
                .allSatisfy(mounted -> assertThat(Path.of(mounted)).exists());
        assertThat(project.findValuesAsText("host_ip")).containsOnly("127.0.0.1");

        Path node = deploy.resolve("generated/node-1");
        Deployment.relocate(node);
        List<String> replicas = new ArrayList<>();
        for (Map.Entry<String, JsonNode> entry : project.get("services").properties()) {
            JsonNode container = entry.getValue();
            Launch launch = launch(entry.getKey(), container);
            if (container.has("build")) {
                ServeOptions options = launch.parse(node);
                assertThat(launch.name()).startsWith(options.services.get(0) + "-");
                replicas.add(launch.name() + ":" + options.port);
            } else if (!container.has("profiles")) {
                assertThat(container.has("healthcheck")).as(launch.name()).isTrue();
            }
            if (!container.has("profiles") && !launch.name().equals("proxy")) {
                assertThat(launch.mebibytes()).as(launch.name()).isLessThanOrEqualTo(launch.limitMebibytes());
            }
        }
        assertThat(replicas).hasSize(2 * ServeOptions.SERVICES.size());
        assertThat(Files.readString(node.resolve("proxy/replicas.conf"))).contains(replicas);
        assertThat(Files.readString(deploy.resolve("generated/monitoring/targets.yml")))
                .contains(replicas);
    }

    private static Launch launch(String name, JsonNode container) throws IOException {
        Map<String, String> environment = new HashMap<>();
        if (container.has("build")) {
            environment.putAll(Launch.variables(Files.readString(LicetProcess.ROOT.resolve("Dockerfile")), "ENV "));
        }
        container
                .path("environment")
                .properties()
                .forEach(pair -> environment.put(pair.getKey(), pair.getValue().asText()));
        return new Launch(
                name,
                container.path("command").valueStream().map(JsonNode::asText).toList(),
                environment,
                container.path("mem_limit").asLong() >> 20);
    }
}
