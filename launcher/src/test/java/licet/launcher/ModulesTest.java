package licet.launcher;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The boundaries of docs/architecture.md. */
class ModulesTest {
    @ParameterizedTest
    @CsvSource({
        "policy, ''",
        "runtime, policy",
        "log-ingest, policy runtime",
        "consent-store, policy runtime",
        "compliance-checker, policy runtime",
        "transparency-api, policy runtime",
        "stc-bench-generator, policy",
        "benchmarks, policy stc-bench-generator"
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
    void policy_isAPlainLibrary() {
        JavaClasses policy = new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .withImportOption(location -> !location.contains("-tests.jar"))
                .importPackages("licet.policy");

        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.kafka..", "io.javalin..", "java.net.http..", "org.apache.http..", "co.elastic..")
                .check(policy);
    }
}
