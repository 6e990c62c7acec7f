package licet.transparency.index;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import licet.policy.json.Json;
import licet.transparency.index.Indices.Family;
import org.junit.jupiter.api.Test;

class TemplatesTest {
    @Test
    void results_onAHostOfAnySize_mergeNewSegmentsBesideALargeMerge() throws IOException {
        try (InputStream template = Templates.of(Family.RESULTS, 1)) {
            JsonNode settings = Json.parse(template.readAllBytes()).at("/template/settings");

            assertThat(settings.path("merge.scheduler.max_thread_count").asInt())
                    .isGreaterThan(1);
        }
    }
}
