package licet.system.api;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.runtime.auth.Role;
import licet.system.harness.Api;
import licet.system.harness.Chromium;
import licet.system.harness.Installation;
import licet.system.harness.Tab;
import licet.transparency.web.WebRoutes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** On a phone, the pages say what people really decided, act on the right thing, and show a way forward. */
class TruthfulPagesIT {
    private static Chromium chromium;
    private static Installation licet;
    private static Api admin;

    private final Tab tab = chromium.tab(360, 740);

    @BeforeAll
    static void start() throws IOException {
        chromium = new Chromium();
        licet = new Installation();
        admin = licet.start("all", "--partitions", 1);
        admin.put("/v1/records-of-processing/controller", "{\"name\": \"Shop\", \"contact\": \"privacy@shop.example\"}")
                .ok();
    }

    @AfterEach
    void closeTab() {
        tab.close();
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable part : Arrays.asList(licet, chromium)) {
            if (part != null) {
                part.close();
            }
        }
    }

    @Test
    void summary_withdrawsAndConsentsAgain_andTheCopyStaysShort() throws IOException {
        grant("sam", null, "health");
        send(IntStream.range(0, 500)
                .mapToObj(i -> use("sam", "health").put("eventID", i))
                .toList());
        tab.signIn(admin.as(Role.SUBJECT, "sam"));
        assertThat(tab.card("coach"))
                .containsText(Pattern.compile("Collection of location data for health500 times.*You allow this"));
        assertThat(tab.main()).not().containsText("processors");
        tab.assertUsable();
        tab.button("Withdraw").click();
        assertThat(tab.main()).containsText("rest on a contract or on the law");
        tab.assertUsable();
        tab.confirm("Withdraw");
        assertThat(tab.card("coach")).containsText("You withdrew this on");
        tab.button("Consent again").click();
        tab.confirm("I consent");
        assertThat(tab.card("coach")).containsText("You allow this.");

        tab.field("Period").selectOption("7");
        tab.page.reload();
        assertThat(tab.field("Period")).hasValue("7");
        tab.open("Copy and erase");
        tab.show(tab.download("Download as a readable page"));
        tab.assertUsable();
        assertThat((Integer) tab.page.evaluate("document.documentElement.scrollHeight"))
                .isLessThan(3_000);
        assertThat(tab.main().innerText())
                .contains("500 times", "Decided on a web page")
                .doesNotContain("{", "/v1/");
    }

    @Test
    void periodWithAnOpenEnd_isShown_andCanBeWithdrawn() {
        admin.put("/v1/subjects/ope/consent", """
                        {"simplePolicies": [{"data": "location", "processing": "collect", "purpose": "news", "recipient": "ours",
                          "storage": {"location": "eu", "days": {"min": -9223372036854775808, "max": 30}}}]}""").ok();

        tab.signIn(admin.as(Role.SUBJECT, "ope")).open("My consents");
        assertThat(tab.card("Consents in force")).containsText("for up to 30 days");
        tab.button("Withdraw").click();
        tab.confirm("Withdraw");

        assertThat(tab.card("Consents in force")).containsText("it was withdrawn");
    }

    @Test
    void liftedObjection_isNoWithdrawal() throws IOException {
        admin.put("/v1/subjects/lia/consent", "{\"consentID\": \"no\", \"objections\": [{\"purpose\": \"marketing\"}]}")
                .ok();
        admin.delete("/v1/subjects/lia/consent?consentID=no").ok();
        send(List.of(use("lia", "marketing")));
        tab.signIn(admin.as(Role.SUBJECT, "lia")).open("Every use");
        tab.card("Uses of my data").locator("summary").click();
        assertThat(tab.card("Uses of my data")).containsText("You never consented to this");
        tab.open("My consents");
        assertThat(tab.card("Consents in force")).containsText("No consent has been given.");
        assertCounted("lia", 0, 0);
        assertThat(admin.get("/v1/subjects/lia/export?format=html").text())
                .contains("Lifted the objection to marketing", "You never consented to this")
                .doesNotContainIgnoringCase("withdr");
    }

    @Test
    void withdrawingOneLine_isAWithdrawalEverywhere() {
        grant("two", "c", "arts", "news");
        tab.signIn(admin.as(Role.SUBJECT, "two")).open("My consents");
        tab.page.locator(".line:has-text('for news') button").click();
        tab.confirm("Withdraw");
        assertThat(tab.card("History").locator("li").first())
                .containsText(Pattern.compile("Consent withdrawn.*Ended the consent to .* for news"));
        assertThat(tab.card("Consents in force")).containsText("for arts");
        assertCounted("two", 1, 1);
        assertThat(admin.get("/v1/subjects/two/export?format=html").text())
                .contains("Consent withdrawn")
                .doesNotContain("Consent changed");
    }

    @Test
    void consentWithoutAnId_isWithdrawnAlone_andWiderConsentsAndObjectionsArePointedOut() {
        grant("gen", null, "payment");
        grant("gen", "wide", "current");
        grant("gen", "narrow", "news");
        admin.put("/v1/subjects/gen/consent", "{\"consentID\": \"no\", \"objections\": [{\"purpose\": \"arts\"}]}")
                .ok();
        tab.signIn(admin.as(Role.SUBJECT, "gen")).open("My consents");
        assertThat(tab.card("Consents in force")).containsText("Overruled by the objection to: Use of data for arts");
        tab.page.locator(".line:has-text('for payment') button").click();
        tab.confirm("Withdraw");
        assertThat(tab.button("Withdraw")).hasCount(2);
        tab.page.locator(".line:has-text('for news') button").click();
        assertThat(tab.page.locator("dialog")).containsText(Pattern.compile("Ends: [^:]* for news.*Is cut from: "));
    }

    @Test
    void twoTabs_thatEachWithdrawALineOfOneConsent_withdrawBoth() {
        grant("duo", "c", "arts", "news", "search");
        tab.signIn(admin.as(Role.SUBJECT, "duo")).open("My consents");
        Page second = tab.page.context().browser().newPage();
        second.navigate(
                WebRoutes.link(admin.url(), admin.as(Role.SUBJECT, "duo").token()));
        second.getByText("My consents").first().click();
        second.locator(".line:has-text('for news') button").click();
        // The second tab's write is made before the first tab's, and arrives after it.
        List<Route> held = new ArrayList<>();
        second.route("**/consent", route -> {
            if (route.request().method().equals("GET") || !held.isEmpty()) {
                route.resume();
            } else {
                held.add(route);
            }
        });
        second.locator("dialog button.primary").click();
        second.waitForCondition(() -> !held.isEmpty());
        tab.page.locator(".line:has-text('for arts') button").click();
        tab.confirm("Withdraw");
        held.get(0).resume();
        assertThat(second.locator("dialog")).isHidden();
        assertThat(admin.get("/v1/subjects/duo/consent")
                        .ok()
                        .path("simplePolicies")
                        .toString())
                .contains("Search")
                .doesNotContain("Arts", "News");
        second.close();
    }

    @Test
    void consent_sentAgainAfterALostReply_isOneConsent() {
        tab.expectError("ERR_FAILED");
        tab.signIn(admin.as(Role.SUBJECT, "lou")).open("My consents");
        tab.button("Give consent").click();
        tab.choosePolicy("svpu:Arts");
        tab.page.route("**/consent", route -> {
            route.fetch();
            route.abort();
        });
        tab.button("I consent").click();
        assertThat(tab.alert()).containsText("cannot be reached");
        tab.page.unrouteAll();
        tab.confirm("I consent");
        assertThat(admin.get("/v1/subjects/lou/consent").ok().path("simplePolicies"))
                .hasSize(1);
    }

    @Test
    void actions_followTheBox_andTheReceiptOutlivesThePage() throws IOException {
        grant("eva", null, "arts");
        tab.signIn(admin.as(Role.CONTROLLER, "dee")).open("Subjects");
        lookUp("Eva");
        erase();
        assertThat(tab.card("Nothing was held under this ID")).isVisible();
        lookUp("eva");
        tab.button("Record a consent").click();
        assertThat(tab.page.locator("dialog")).containsText("This is about the records of eva");
        tab.button("Cancel").click();
        assertThat(tab.page
                        .waitForDownload(
                                () -> tab.button("Download for another program").click())
                        .suggestedFilename())
                .isEqualTo("personal-data-eva.json");
        tab.field("Subject ID").fill("other");
        assertThat(tab.button("Withdraw")).isHidden();

        lookUp("eva");
        List<Route> held = new ArrayList<>();
        tab.page.route("**/v1/subjects/eva", held::add);
        erase();
        assertThat(tab.page.locator("dialog")).containsText("can no longer be cancelled");
        assertThat(tab.button("Cancel")).isHidden();
        tab.page.evaluate("location.hash = '#/cases'");
        tab.page.waitForCondition(() -> !held.isEmpty());
        held.get(0).resume();
        tab.page.waitForCondition(
                () -> !admin.get("/v1/erasures?subject=eva").ok().path("items").isEmpty());
        tab.page.goBack();
        assertThat(tab.download("Download the receipt"))
                .contains("The records of eva that Shop held")
                .doesNotContain("Kafka");
    }

    @Test
    void trial_findsSomeWay_andForgetsAnOutdatedAnswer() throws IOException {
        ObjectNode consent = consent("tia", T0, "charity");
        ((ObjectNode) consent.at("/simplePolicies/0")).put("recipient", "svr:Same");
        admin.post("/v1/consents", consent.toString()).ok();
        tab.signIn(admin.as(Role.CONTROLLER, "dee")).open("Try a policy");
        tab.field("Purpose").selectOption("svpu:Charity");
        tab.button("Try it").click();
        assertThat(tab.card("Answer")).containsText("Seen by: partners who follow the same rules");
        tab.page.reload();
        assertThat(tab.download("Download all of them")).contains("\"tia\"");
        tab.assertUsable();
        tab.field("Purpose").selectOption("svpu:Sales");
        assertThat(tab.card("Answer")).isHidden();
        tab.page.route(
                "**/v1/audience*",
                route -> route.fulfill(new Route.FulfillOptions()
                        .setBody("{\"userID\":\"tia\",\"ways\":[]}\n{\"incomplete\":true,\"leftOut\":2}\n")));
        tab.button("Try it").click();
        assertThat(tab.card("Answer")).containsText(Pattern.compile("1 subject permits.*incomplete: 2 subjects"));
    }

    @Test
    void rankingsExportsAndTheListOfApplications_missNothing() throws IOException {
        send(Stream.concat(
                        IntStream.range(0, 105)
                                .mapToObj(i -> use("rae", "svpu:Search").put("process", "app-" + (100 + i))),
                        IntStream.range(0, 7)
                                .mapToObj(i -> use("rae", "svpu:Current").put("eventID", i)))
                .toList());
        tab.signIn(admin.as(Role.CONTROLLER, "dee"));
        tab.field("Period").selectOption("Last hour");
        tab.card("Violations by purpose").locator("a:has(strong:text-is('7'))").click();
        assertThat(tab.card("Results")).containsText("Showing 7 of 7");
        tab.page.goBack();
        assertThat(tab.field("Period")).hasValue("Last hour");

        tab.open("Events");
        tab.field("Application").fill("app-204");
        tab.field("Format").selectOption("jsonl");
        assertThat(tab.download("Export").lines()).hasSize(1);
        tab.open("Applications");
        for (int page = 0; page < 4; page++) {
            assertThat(tab.card("By name")).containsText("Showing " + 25 * (page + 1));
            tab.button("Show more").click();
        }
        assertThat(tab.card("By name")).containsText("app-2041 event, 1 violation");
    }

    @Test
    void brokenLinks_signNobodyIn_andSayWhomToAsk() throws IOException {
        tab.expectError("401");
        Api ana = admin.as(Role.SUBJECT, "ana");
        tab.signIn(ana).open("My consents");
        tab.page.navigate(admin.url() + "/#token=" + admin.token() + ")");
        assertThat(tab.alert()).containsText("damaged, so nobody is signed in");
        assertThat(tab.main()).containsText("ask Shop (privacy@shop.example)");
        tab.assertUsable();
        tab.page.navigate(admin.url() + "/#token=cut.off");
        assertThat(tab.alert()).containsText("may have been cut off");

        tab.signIn(ana).open("My consents");
        tab.page.evaluate("location.hash = '#/cases'");
        assertThat(tab.alert()).containsText("needs a controller's sign-in");
        tab.open("My consents");
        tab.button("Give consent").click();
        tab.choosePolicy("svpu:Arts");
        ana.post("/v1/revocations", Json.object().put("token", ana.token()).toString())
                .ok();
        tab.button("I consent").click();
        assertThat(tab.alert()).containsText("The form that you had open was not saved.");
    }

    private void lookUp(String subject) {
        tab.field("Subject ID").fill(subject);
        tab.button("Look up").click();
        assertThat(tab.main().locator("h2").first()).hasText("Records of " + subject);
        tab.assertFits();
    }

    private void erase() {
        tab.button("Erase all data…").click();
        tab.field("Type “erase” to confirm").fill("erase");
        tab.button("Erase for good").click();
    }

    private static void grant(String subject, String id, String... purposes) {
        admin.post(
                        "/v1/consents",
                        consent(subject, T0, purposes).put("consentID", id).toString())
                .ok();
    }

    private static ObjectNode use(String subject, String purpose) {
        return event("e", subject, null, purpose);
    }

    private static void send(List<ObjectNode> events) {
        admin.post("/v1/events", events.stream().map(Object::toString).toList()).ok();
        String stats = "/v1/subjects/" + events.get(0).get("userID").asText() + "/stats";
        Api.eventually(
                () -> assertThat(admin.get(stats).ok().path("events").asInt()).isEqualTo(events.size()));
    }

    private static void assertCounted(String subject, int given, int withdrawn) {
        Api.eventually(() -> {
            JsonNode stats = admin.get("/v1/subjects/" + subject + "/stats").ok();
            assertThat(Stream.of("pendingRechecks", "consents", "revocations")
                            .map(key -> stats.path(key).asInt(-1)))
                    .containsExactly(0, given, withdrawn);
        });
    }
}
