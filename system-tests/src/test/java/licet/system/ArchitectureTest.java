package licet.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import licet.system.harness.LicetProcess;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The boundaries of docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar") && !location.contains("jmh_generated"))
            .importPackages("licet");

    @ParameterizedTest
    @CsvSource({
        "policy, ''",
        "formats, policy",
        "runtime, policy formats",
        "subjects, policy formats runtime",
        "ledger, policy formats runtime",
        "log-ingest, policy formats runtime",
        "consent-store, policy formats runtime subjects",
        "compliance-checker, policy formats runtime subjects ledger",
        "transparency-api, policy formats runtime subjects ledger",
        "backup, policy formats runtime ledger transparency-api",
        "migrations, policy formats runtime ledger transparency-api",
        "stc-bench-generator, policy formats",
        "client, ''",
        "benchmarks, policy formats stc-bench-generator client"
    })
    void module_dependsOnlyOnWhatItMay(String module, String allowed) throws IOException {
        String pom = Files.readString(LicetProcess.ROOT.resolve(module).resolve("pom.xml"));

        Stream<String> used = Pattern.compile("<artifactId>licet-([a-z-]+)<")
                .matcher(pom)
                .results()
                .map(found -> found.group(1));

        assertThat(used).isSubsetOf((module + " " + allowed).split(" "));
    }

    @Test
    void policyAndFormats_arePlainLibraries() {
        noClasses()
                .that()
                .resideInAnyPackage("licet.policy..", "licet.formats..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.kafka..",
                        "io.javalin..",
                        "java.net.http..",
                        "org.apache.http..",
                        "org.elasticsearch..")
                .check(PRODUCT);
    }

    /** That package shows no request or reply to others, so without the client nobody can send a query of their own. */
    @Test
    void elasticsearch_isKnownOnlyToTheStoreOfResults() {
        noClasses()
                .that()
                .resideOutsideOfPackage("licet.transparency.elasticsearch")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.elasticsearch..", "co.elastic..")
                .check(PRODUCT);
        noClasses()
                .that()
                .resideInAPackage("licet.transparency.*")
                .and()
                .resideOutsideOfPackages("..elasticsearch", "..maintenance", "..ledger")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("licet.transparency.elasticsearch")
                .check(PRODUCT);
    }

    /** A wait has a {@code Deadline}, which goes by elapsed time. */
    @Test
    void services_readTheTimeOnlyFromTheClockThatTheyAreGiven() {
        noClasses()
                .that()
                .resideOutsideOfPackages("licet.launcher..", "licet.benchmarks..", "licet.client..")
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(Clock.class, "systemUTC")
                .orShould()
                .callMethod(InstantSource.class, "system")
                .check(PRODUCT);
    }

    @Test
    void packages_formNoCycle() {
        slices().matching("licet.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void classes_haveNamesThatOccurOnce() {
        assertThat(PRODUCT.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
                .filteredOn(name -> !name.equals("package-info"))
                .doesNotHaveDuplicates();
    }

    @Test
    void packages_sayWhatBelongsInThem() throws IOException {
        try (Stream<Path> modules = Files.list(LicetProcess.ROOT)) {
            for (Path sources : modules.map(module -> module.resolve("src/main/java"))
                    .filter(Files::isDirectory)
                    .toList()) {
                try (Stream<Path> files = Files.walk(sources)) {
                    assertThat(files.filter(Files::isRegularFile)
                                    .map(Path::getParent)
                                    .distinct())
                            .allSatisfy(folder -> assertThat(folder.resolve("package-info.java"))
                                    .content()
                                    .startsWith("/**"));
                }
            }
        }
    }
}
