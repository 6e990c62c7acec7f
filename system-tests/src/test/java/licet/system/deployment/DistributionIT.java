package licet.system.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import licet.runtime.auth.Secret;
import licet.runtime.auth.Tokens;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.Records;
import licet.system.harness.Tool;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked to a path with spaces and started through a link, by a user who is not root. */
class DistributionIT {
    @TempDir
    static Path folder;

    private static Path home;
    private static Path link;

    @BeforeAll
    static void unpack() throws IOException {
        String archive = System.getProperty("licet.archive");
        assumeTrue(archive != null, "a quick build makes no archive");
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        home = Files.createDirectory(folder.resolve("my programs"));
        Tool.named("tar").output("-xf", archive, "-C", home, "--strip-components", 1);
        link = Files.createSymbolicLink(folder.resolve("licet"), Path.of("my programs/bin/licet"));
    }

    @Test
    void serve_needsOnlyAJdk() throws IOException {
        List<String> words = new ArrayList<>();
        if (System.getProperty("user.name").equals("root")
                && !System.getProperty("java.home").startsWith("/root")) {
            words.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        words.addAll(List.of(link.toString(), "serve", "--data", "my data", "--port", "0", "--kafka-port", "0"));
        Path log = folder.resolve("serve.log");
        ProcessBuilder builder =
                new ProcessBuilder(words).directory(folder.toFile()).redirectError(log.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("LICET_JAVA_OPTIONS", "-Xmx768m -XX:TieredStopAtLevel=1");
        builder.environment().put("LICET_PARTITIONS", "1");
        Process serve = builder.start();
        try {
            String line = serve.inputReader(UTF_8).readLine();
            assertThat(line).as(Files.readString(log)).startsWith("Licet is ready at ");
            Api api = new Api(
                    URI.create(line.substring(line.indexOf("http"))),
                    new Tokens(Secret.read(folder.resolve("my data/licet.secret")), Clock.systemUTC()));

            api.post(
                            "/v1/events",
                            Records.event("e", "ana", Records.T0 + 1, "svpu:Health")
                                    .toString())
                    .ok();

            Api.eventually(() -> assertThat(api.events("")).hasSize(1));
        } finally {
            serve.destroy();
            serve.onExit().join();
        }
    }

    @Test
    void check_printsOnlyItsResults_beforeWhileAndAfterItSavesItsClasses() throws IOException {
        Path cache = folder.resolve("cache");

        for (int run = 1; run <= 3; run++) {
            assertOneResult(check("XDG_CACHE_HOME=" + cache));
        }

        assertThat(cache).isDirectoryRecursivelyContaining("glob:**.jsa");
    }

    @Test
    void check_printsOnlyItsResults_whenTheJvmHasSomethingToSay() throws IOException {
        CommandRun run = check("LICET_JAVA_OPTIONS=-XX:+UseSerialGC -Xmx256m -Xmn300m");

        assertOneResult(run);
        assertThat(run.err()).contains("NewSize");
    }

    private static CommandRun check(String variable) throws IOException {
        Path consents = Files.writeString(
                folder.resolve("consents.json"),
                Records.consent("ana", Records.T0, "svpu:Health").toString());
        Path events = Files.writeString(
                folder.resolve("events.json"),
                Records.event("e", "ana", Records.T0 + 1, "svpu:Health").toString());
        return Tool.named("env")
                .run("LICET_JAVA_OPTIONS=", variable, link, "check", "--consents", consents, "--events", events);
    }

    private static void assertOneResult(CommandRun run) {
        assertThat(run.out()).as(run.err()).hasLineCount(1).contains("\"compliant\":true");
    }

    @Test
    void version_isTheArchives() throws IOException {
        String version = new Tool(link).output("--version").strip().replace("Licet ", "");

        assertThat(System.getProperty("licet.archive")).endsWith("licet-" + version + ".tar");
    }

    @Test
    void completion_offersCommandsAndOptions() throws IOException {
        Path script = Files.writeString(
                folder.resolve("completion"), CommandRun.licet("completion").out());
        String complete = """
                source "$0"; COMP_LINE="$*"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _complete_licet; echo "${COMPREPLY[@]}"
                """;

        assertThat(Tool.named("bash").output("-c", complete, script, "licet", "voc"))
                .isEqualTo("vocabulary\n");
        assertThat(Tool.named("bash").output("-c", complete, script, "licet", "serve", "--kafka-p"))
                .isEqualTo("--kafka-port\n");
    }

    @Test
    void notices_giveALicenceForEveryLibrary() throws IOException {
        String notices = Files.readString(home.resolve("THIRD-PARTY.txt"));
        List<String> noticed = Pattern.compile("(?m)^\\S+:(\\S+):(\\S+)\n(  Project: .*\n)?  Licence: ")
                .matcher(notices)
                .results()
                .map(library -> library.group(1) + "-" + library.group(2))
                .toList();

        assertThat(home.resolve("lib").toFile().listFiles())
                .extracting(File::getName)
                .filteredOn(name -> !name.startsWith("licet-"))
                .hasSizeGreaterThan(100)
                .allMatch(name -> noticed.stream().anyMatch(name::startsWith));
        assertThat(notices)
                .containsPattern("hermit:.*\n.*\n  Licence: LGPL")
                .contains("Licence: Elastic License 2.0")
                .doesNotContain("Unknown license", "junit");
    }

    @Test
    void archive_holdsEveryLibraryAndTheTexts() throws IOException {
        try (JarFile jar = new JarFile(home.resolve("licet.jar").toFile())) {
            assertThat(jar.getManifest()
                            .getMainAttributes()
                            .getValue("Class-Path")
                            .split(" "))
                    .allSatisfy(library -> assertThat(home.resolve(library)).isNotEmptyFile());
        }
        assertThat(home.resolve("licenses/lgpl_v3.txt")).content().contains("GNU LESSER GENERAL PUBLIC LICENSE");
        assertThat(List.of("LICENSE", "README.md", "licenses/gpl_v3.txt", "docs/running.md"))
                .allSatisfy(name -> assertThat(home.resolve(name)).isNotEmptyFile());
    }
}
