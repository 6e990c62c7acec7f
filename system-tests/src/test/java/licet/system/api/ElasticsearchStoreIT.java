package licet.system.api;

import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import licet.system.harness.Servers;
import licet.transparency.elasticsearch.ElasticsearchSettings;
import licet.transparency.elasticsearch.ElasticsearchStore;
import licet.transparency.store.ResultStore;
import licet.transparency.store.ResultStoreContract;
import org.junit.jupiter.api.AutoClose;

class ElasticsearchStoreIT extends ResultStoreContract {
    @AutoClose
    private final ElasticsearchStore store;

    ElasticsearchStoreIT() throws IOException {
        store = new ElasticsearchStore(
                new ElasticsearchSettings(List.of(Servers.shared().elasticsearch), null, null),
                "c" + UUID.randomUUID() + "-",
                1,
                Clock.systemUTC());
    }

    @Override
    protected ResultStore store() {
        return store;
    }
}
