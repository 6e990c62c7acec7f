package licet.system.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static licet.system.harness.ElasticsearchProxy.PASS;
import static licet.system.harness.Records.T0;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import licet.system.harness.Api;
import licet.system.harness.ElasticsearchProxy;
import licet.system.harness.Installation;
import licet.system.harness.Records;
import licet.system.harness.Servers;
import org.junit.jupiter.api.Test;

/** Two addresses of Elasticsearch, of which one keeps its connections open and answers nothing. */
class SilentNodeSuite {
    @Test
    void node_thatFallsSilent_isPassedOver_andUsedAgainOnceItAnswers() throws IOException {
        try (ElasticsearchProxy frozen = new ElasticsearchProxy(Servers.shared().elasticsearch);
                ElasticsearchProxy other = new ElasticsearchProxy(Servers.shared().elasticsearch);
                Installation licet = new Installation()) {
            Api api = licet.start("all", "--partitions", 1, "--elasticsearch", frozen.url() + "," + other.url());
            store(api, 1);

            CountDownLatch thawed = new CountDownLatch(1);
            AtomicInteger searches = new AtomicInteger();
            frozen.fault = (path, body) -> {
                // From this test's first search on. That search then returns only once Licet has given the node up.
                boolean own = path.endsWith("/_search") && new String(body, UTF_8).contains("\"ana\"");
                if (searches.addAndGet(own ? 1 : 0) > 0) {
                    thawed.await();
                }
                return PASS;
            };
            Api.eventually(() -> {
                assertThat(total(api)).isEqualTo(1);
                assertThat(searches).hasPositiveValue();
            });
            store(api, 2);
            assertThat(searches).as("searches sent to the silent node").hasValue(1);

            thawed.countDown();
            Api.eventually(() -> {
                assertThat(total(api)).isEqualTo(2);
                assertThat(searches).hasValueGreaterThan(1);
            });
        }
    }

    private static void store(Api api, int number) {
        api.post(
                        "/v1/events",
                        List.of(Records.event("e" + number, "ana", T0, "svpu:Health")
                                .toString()))
                .ok();
        Api.eventually(() -> assertThat(total(api)).isEqualTo(number));
    }

    private static int total(Api api) {
        return api.get("/v1/events?subject=ana").ok().get("total").asInt();
    }
}
