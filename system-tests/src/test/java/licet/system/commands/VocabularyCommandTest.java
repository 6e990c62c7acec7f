package licet.system.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import licet.system.harness.CommandRun;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VocabularyCommandTest {
    @Test
    void lint_builtIn_findsNothing() {
        CommandRun run = CommandRun.licet("vocabulary", "lint");

        assertThat(run.status()).isZero();
        assertThat(run.out()).isEmpty();
    }

    @Test
    void lint_faultyFile_findsEachKind(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("faulty.ofn"), """
                Prefix(x:=<https://x.example/>)
                Ontology(
                  SubClassOf(x:Both <svl:EU>) SubClassOf(x:Both <svl:OtherCountries>)
                  Declaration(Class(<https://www.specialprivacy.eu/vocabs/data#Health>))
                  SubClassOf(<svd:Social> ObjectUnionOf(<svd:Online> <svd:Physical>)))""");

        CommandRun run = CommandRun.licet("vocabulary", "--vocabulary", folder, "lint");

        assertThat(run.status()).as(run.err()).isEqualTo(1);
        assertThat(run.out().lines())
                .containsExactly(
                        "unsatisfiable\tx:Both",
                        "no-attribute\thttps://www.specialprivacy.eu/vocabs/data#Health",
                        "near-duplicate\tsvd:Health\thttps://www.specialprivacy.eu/vocabs/data#Health",
                        "needs-hermit\tSubClassOf(svd:Social ObjectUnionOf(svd:Online svd:Physical))");
    }

    @Test
    void tree_depth_countsWhatItHides() {
        assertThat(CommandRun.licet("vocabulary", "tree", "--depth", "1").out().lines())
                .contains("spl:AnyData  Any data", "  svd:Activity  Activity  (+4)", "  svl:EU  The EU")
                .noneMatch(line -> line.contains("svd:OnlineActivity"));
    }

    @Test
    void treeAndSearch_misspeltTerm_suggestTheNearest() {
        CommandRun tree = CommandRun.licet("vocabulary", "tree", "Marketting");
        CommandRun search = CommandRun.licet("vocabulary", "search", "Marketting");

        assertThat(List.of(tree.status(), search.status())).containsExactly(2, 1);
        assertThat(List.of(tree.err(), search.err())).allMatch(err -> err.contains("did you mean \"Marketing\""));
    }
}
