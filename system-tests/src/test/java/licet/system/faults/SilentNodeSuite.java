package licet.system.faults;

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
                // From its first search on, so that a request is caught there.
                if (searches.addAndGet(path.endsWith("search") ? 1 : 0) > 0) {
                    thawed.await();
                }
                return PASS;
            };
            Api.eventually(() -> {
                assertThat(total(api)).isEqualTo(1);
                assertThat(searches).hasPositiveValue();
            });
            int caught = searches.get();
            store(api, 2);
            assertThat(searches).as("searches sent to the silent node").hasValue(caught);

            thawed.countDown();
            Api.eventually(() -> {
                assertThat(total(api)).isEqualTo(2);
                assertThat(searches).hasValueGreaterThan(caught);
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
