package licet.system.ledger;

import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import java.io.IOException;
import licet.runtime.auth.Role;
import licet.system.harness.Api;
import licet.system.harness.Chromium;
import licet.system.harness.Installation;
import licet.system.harness.LedgerCheck;
import licet.system.harness.Tab;
import org.junit.jupiter.api.Test;

/** The files with proofs that people download from the pages, on a phone. */
class ProofPagesIT {
    @Test
    void downloads_verifyOffline() throws IOException {
        try (Chromium chromium = new Chromium();
                Installation licet = new Installation();
                Tab tab = chromium.tab(360, 800);
                Tab own = chromium.tab(360, 800)) {
            Api api = licet.start("all", "--partitions", 1);
            api.post("/v1/consents", consent("ana", T0, "health").toString()).ok();
            api.post("/v1/events", event("e", "ana", T0 + 1, "health").toString())
                    .ok();
            api.awaitSettled(1);

            tab.signIn(api.as(Role.CONTROLLER, "dee")).open("Events");
            tab.main()
                    .locator("summary", new Locator.LocatorOptions().setHasText("coach"))
                    .click();
            assertThat(LedgerCheck.file(api, tab.download("Download the evidence"))
                            .out())
                    .contains("2 of 2");
            tab.assertUsable();

            own.signIn(api.as(Role.SUBJECT, "ana")).open("My consents");
            assertThat(LedgerCheck.file(api, own.download("Download receipt")).out())
                    .contains("1 of 1");
            own.assertUsable();
            own.open("Copy and erase");
            assertThat(LedgerCheck.file(api, own.download("Download for another program"))
                            .out())
                    .contains("2 of 2");
            own.button("Erase all data…").click();
            own.page.locator("dialog input").fill("erase");
            own.confirm("Erase for good");
            assertThat(LedgerCheck.file(api, own.download("Download it with its proof"))
                            .out())
                    .contains("\"erasure\"", "1 of 1");
        }
    }
}
