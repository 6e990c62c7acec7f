package licet.transparency.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import licet.policy.json.Json;
import licet.policy.model.Links;
import licet.transparency.MemoryService;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PeopleTest {
    @AutoClose
    private final MemoryService service;

    private int results;
    private boolean filedUnderAddress;

    PeopleTest(@TempDir Path folder) throws IOException {
        service = new MemoryService(folder);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3_000, 30_000, 90_000})
    void people_areCountedToOneInAHundred_withLinksAndWithout(int people) {
        for (int i = 0; i < people; i++) {
            store("s" + i);
            store("s" + i);
        }
        assertThat(count()).isCloseTo(people, withinPercentage(1));

        for (int i = 0; i < people / 20; i++) {
            service.log.write("{'userID': 's%d', 'links': ['cookie%d']}".formatted(i, i));
            store("cookie" + i);
        }
        assertThat(count()).isCloseTo(people, withinPercentage(1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void spellingsOfAnAddress_areOnePerson_alsoInResultsThatAreNotFiledUnderIt(boolean filed) {
        filedUnderAddress = filed;
        for (int i = 0; i < 3_000; i++) {
            store("ana@example.org");
            store("Ana@example.org");
        }

        assertThat(count()).isEqualTo(1);
    }

    private long count() {
        return service.people.countIn(Family.RESULTS.where(), results);
    }

    private void store(String subject) {
        ObjectNode source = Json.object().put("userID", subject);
        // The hash has no random key, so that every run takes the same share.
        ObjectNode search = source.putObject("search")
                .put("subject", Hashing.sha256().hashString(subject, UTF_8).toString());
        if (filedUnderAddress && !Links.folded(subject).equals(subject)) {
            search.put("also", "folded");
        }
        service.store.put(List.of(new StoredDocument(Family.RESULTS, "e" + results++, source).toStore()));
    }
}
