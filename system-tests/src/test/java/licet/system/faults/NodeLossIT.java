package licet.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import licet.system.harness.Api;
import licet.system.harness.Daemon;
import licet.system.harness.LicetProcess;
import licet.system.harness.Servers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The short case of {@link FaultSuite}: three brokers, two processes with every service, and the shared Elasticsearch. */
class NodeLossIT {
    @Test
    void kill9_ofABrokerAndItsServices_losesNothing(@TempDir Path folder) throws Exception {
        try (Testbed testbed = new Testbed(
                Hosts.onLoopback(folder), folder, LicetProcess.ROOT.resolve("system-tests/target/node-loss"))) {
            testbed.useElasticsearch(Servers.shared().elasticsearch);
            testbed.addService(Testbed.ALL_SERVICES, 1, 2);
            testbed.start();
            Api survivor = testbed.api(testbed.one(Testbed.ALL_SERVICES, 2));
            try (FaultTraffic traffic = new FaultTraffic(testbed)) {
                traffic.start();
                traffic.awaitFlow();
                Daemon.kill(testbed.on(1));
                traffic.awaitFlow();
                traffic.finish();

                traffic.assertNothingLost(survivor, List.of(survivor));
                assertThat(testbed.takeCrashed()).isEmpty();
            }
        }
    }
}
