package licet.system.api;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.notice.NoticeVersion;
import licet.runtime.auth.Role;
import licet.system.harness.Api;
import licet.system.harness.Chromium;
import licet.system.harness.CommandRun;
import licet.system.harness.Installation;
import licet.system.harness.LedgerCheck;
import licet.system.harness.Records;
import licet.system.harness.Tab;
import licet.system.operations.BackupIT;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Notices through every way in, on one installation. Each test has a notice and people of its own. */
class NoticesIT {
    private static final String BODY = "Wir schreiben <b>einmal</b> im Monat.";

    private static Installation licet;
    private static Api admin;
    private static Api app;
    private static Api nobody;

    @BeforeAll
    static void start() throws IOException {
        licet = new Installation();
        admin = licet.start("all", "--partitions", 2);
        app = admin.as(Role.APPLICATION, "shop");
        nobody = new Api(admin.url(), null, null);
    }

    @AfterAll
    static void stop() {
        licet.close();
    }

    /** The choice "news" needs confirming, and "ads" is for some purpose. */
    private static ObjectNode notice(String purpose) {
        return (ObjectNode) Json.parse("""
{"texts": {"en": {"title": "Our letters", "body": "We write once a month.", "howToWithdraw": "Use the link in any letter."},
           "de": {"title": "Unsere Briefe", "body": "%s", "howToWithdraw": "Nutzen Sie den Link in jedem Brief."}},
 "choices": {"news": {"texts": {"en": "Send me news", "de": "Neuigkeiten senden"}, "simplePolicies": [%s], "confirm": true},
             "ads": {"texts": {"en": "Show me offers", "de": "Angebote zeigen"}, "simplePolicies": [%s], "validFor": "365d",
                     "signals": {"consentMode": ["ad_storage"], "tcf": {"purposes": [1, 3], "vendor": 755}, "gpc": true}}}}""".formatted(BODY, Records.policy("svpu:News"), Records.policy(purpose)));
    }

    private static String publish(String id, String purpose) {
        return admin.put("/v1/notices/" + id, notice(purpose).toString())
                .ok()
                .get("version")
                .asText();
    }

    private static String decision(String subject, String notice, String version, String fields) {
        return "{'userID': '%s', 'notice': '%s', 'noticeVersion': '%s', 'language': 'de', %s}"
                .formatted(subject, notice, version, fields)
                .replace('\'', '"');
    }

    private static String reason(String subject, String purpose) {
        return admin.post(
                        "/v1/check", Records.event("e", subject, null, purpose).toString())
                .ok()
                .get("reason")
                .asText();
    }

    private static String state(String subject, String notice, String choice) {
        return app.get("/v1/subjects/" + subject + "/notices/" + notice)
                .ok()
                .at("/choices/" + choice)
                .asText();
    }

    private static JsonNode history(String subject) {
        return admin.get("/v1/subjects/" + subject + "/consent/history").ok().get("items");
    }

    private static String unsubscribeUrl(String subject, String notice, String choice) {
        return app.post(
                        "/v1/subjects/" + subject + "/unsubscribe",
                        Json.object()
                                .put("notice", notice)
                                .put("choice", choice)
                                .toString())
                .ok()
                .get("url")
                .asText();
    }

    @Test
    void versions_arePublishedOnce_outdateByWidening_andEndByRetiring() {
        String first = publish("life", "svpu:Marketing");
        assertThat(admin.put("/v1/notices/life", notice("marketing").toString())
                        .ok()
                        .get("changed")
                        .asBoolean())
                .isFalse();
        app.post(
                        "/v1/consents",
                        List.of(
                                decision("life-1", "life", first, "'choices': {'ads': true}"),
                                decision("life-2", "life", first, "'choices': {'ads': false}")))
                .ok();
        JsonNode plan = admin.put(
                        "/v1/notices/life?dryRun=true",
                        notice("svpu:AuxPurpose").toString())
                .ok();
        assertThat(plan.get("wider") + " " + plan.get("outdated")).isEqualTo("[\"ads\"] 1");
        Api.Reply open = nobody.get("/v1/notices/life");
        assertThat(open.ok().get("version").asText()).isEqualTo(first);
        assertThat(open.headers().firstValue("Access-Control-Allow-Origin")).contains("*");

        String second = publish("life", "svpu:AuxPurpose");
        assertThat(admin.send(
                                "PUT",
                                "/v1/notices/life",
                                Json.bytes(notice("svpu:Admin")),
                                "If-Match",
                                open.headers().firstValue("ETag").orElseThrow())
                        .status())
                .isEqualTo(412);
        assertThat(admin.get("/v1/notices/life/outdated").text()).isEqualTo("{\"userID\":\"life-1\"}\n");
        assertThat(List.of(reason("life-1", "svpu:Marketing"), reason("life-1", "svpu:Payment")))
                .containsExactly("permitted", "not-covered");
        assertThat(admin.get("/v1/notices/life/answers")
                        .ok()
                        .at("/choices/ads/people/outdated")
                        .asInt())
                .isEqualTo(1);

        app.post("/v1/consents", decision("life-2", "life", second, "'choices': {'ads': true}"))
                .ok();
        assertThat(admin.post("/v1/notices/life/retire?version=" + first, "")
                        .ok()
                        .get("ended")
                        .asInt())
                .isEqualTo(1);
        assertThat(List.of(reason("life-1", "svpu:Marketing"), reason("life-2", "svpu:Marketing")))
                .containsExactly("withdrawn", "permitted");
        assertThat(app.post("/v1/consents", decision("life-1", "life", first, "'choices': {'ads': true}"))
                        .problem(400))
                .contains("was retired");
        assertThat(admin.put("/v1/notices/life", notice("svpu:Marketing").toString())
                        .problem(409))
                .contains("retired");
        assertThat(nobody.get("/v1/notices/life?version=" + first).ok().has("retiredAt"))
                .isTrue();
    }

    @Test
    void links_doTheirOneThing_onlyOnAPost_andNameNobody() {
        String version = publish("links", "svpu:Marketing");
        JsonNode pending = app.post(
                        "/v1/consents",
                        decision("links-ana", "links", version, "'choices': {'news': true, 'ads': true}"))
                .ok()
                .at("/pending/0");
        String token = Json.object().put("token", pending.get("token").asText()).toString();
        String unsubscribe = unsubscribeUrl("links-ana", "links", "news");
        assertThat(nobody.get(pending.get("url").asText()).text())
                .contains("<button>Bestätigen")
                .doesNotContain("links-ana");
        assertThat(nobody.post(
                                "/v1/confirmations",
                                Json.object()
                                        .put("token", unsubscribe.replaceFirst(".*/", ""))
                                        .toString())
                        .status())
                .isEqualTo(404);
        assertThat(nobody.post("/v1/unsubscribe/" + pending.get("token").asText(), "")
                        .status())
                .isEqualTo(404);
        assertThat(state("links-ana", "links", "news") + " " + reason("links-ana", "svpu:News"))
                .isEqualTo("pending not-covered");

        assertThat(nobody.post("/v1/confirmations", token).ok().toString()).doesNotContain("links-ana");
        assertThat(nobody.post("/v1/confirmations", token).status()).isEqualTo(410);
        assertThat(nobody.get(unsubscribe).text()).contains("<button>Withdraw").doesNotContain("links-ana");
        assertThat(reason("links-ana", "svpu:News")).isEqualTo("permitted");

        for (int click = 0; click < 2; click++) {
            assertThat(nobody.send(
                                    "POST",
                                    unsubscribe,
                                    "List-Unsubscribe=One-Click".getBytes(UTF_8),
                                    "Content-Type",
                                    "application/x-www-form-urlencoded")
                            .status())
                    .isEqualTo(200);
        }
        assertThat(List.of(state("links-ana", "links", "news"), state("links-ana", "links", "ads")))
                .containsExactly("refused", "granted");
        assertThat(history("links-ana")).hasSize(4);
        assertThat(nobody.get("/metrics").text())
                .doesNotContain(pending.get("token").asText());

        admin.delete("/v1/subjects/links-ana").ok();
        assertThat(nobody.post(unsubscribe, "").status()).isEqualTo(200);
        assertThat(history("links-ana")).isEmpty();
    }

    @Test
    void bannersToken_onlyRecordsDecisionsOnItsNotices() {
        String version = publish("banner", "svpu:Marketing");
        Api banner = new Api(
                admin.url(),
                null,
                CommandRun.licet(
                                "token",
                                "--role",
                                "application",
                                "--notice",
                                "banner",
                                "--secret-file",
                                licet.secretFile)
                        .out()
                        .strip());
        String signal = decision("banner-1", "banner", version, "'consentMode': {'ad_storage': 'granted'}");
        banner.post("/v1/consents", List.of(signal, signal)).ok();
        assertThat(banner.put("/v1/subjects/banner-1/consent", signal).ok().get("versions"))
                .isEmpty();
        assertThat(history("banner-1")).hasSize(1);
        assertThat(banner.put(
                                "/v1/subjects/banner-1/consent",
                                decision("banner-1", "banner", "old", "'choices': {'news': true, 'ads': false}"))
                        .problem(400))
                .contains("each no was recorded");
        banner.post("/v1/consents", signal).ok();
        assertThat(reason("banner-1", "svpu:Marketing")).isEqualTo("withdrawn");

        String ordinary = Records.consent("banner-1", null, "svpu:Health").toString();
        assertThat(List.of(
                        banner.post("/v1/consents", ordinary),
                        banner.put("/v1/subjects/banner-1/consent", ordinary),
                        banner.post(
                                "/v1/consents", decision("banner-1", "life", version, "'choices': {'ads': false}"))))
                .allSatisfy(reply -> assertThat(reply.problem(400)).contains("only records decisions"));
        assertThat(List.of(
                        banner.delete("/v1/subjects/banner-1/consent"),
                        banner.get("/v1/changes"),
                        banner.get("/v1/notices/banner/outdated"),
                        banner.get("/v1/subjects/banner-1/notices/life")))
                .extracting(Api.Reply::status)
                .containsOnly(403);
        banner.post("/v1/consents", decision("banner-1", "banner", version, "'choices': {'news': true}"))
                .ok();
        assertThat(banner.get("/v1/subjects/banner-1/notices/banner").ok().has("pending"))
                .isFalse();
    }

    @Test
    void linkedIds_areOnePerson_whoseNewerGrantOutlivesARetirement() {
        String first = publish("linked", "svpu:Marketing");
        admin.put("/v1/subjects/c-1/links/c-1@example.org", "{}").ok();
        app.post("/v1/consents", decision("c-1", "linked", first, "'choices': {'ads': false}"))
                .ok();
        app.post("/v1/consents", decision("c-1@example.org", "linked", first, "'choices': {'ads': true}"))
                .ok();
        String second = publish("linked", "svpu:AuxPurpose");
        assertThat(admin.get("/v1/notices/linked/outdated").text()).isEqualTo("{\"userID\":\"c-1@example.org\"}\n");
        app.post("/v1/consents", decision("c-1", "linked", second, "'choices': {'ads': true}"))
                .ok();
        assertThat(admin.post("/v1/notices/linked/retire?version=" + first, "")
                        .ok()
                        .get("ended")
                        .asInt())
                .isZero();
        assertThat(state("c-1@example.org", "linked", "ads")).isEqualTo("granted");
        nobody.post(unsubscribeUrl("C-1@example.org", "linked", "ads"), "");
        assertThat(reason("c-1", "svpu:Marketing")).isEqualTo("withdrawn");
    }

    @Test
    void decision_sentAgainWithItsKey_countsOnce() {
        byte[] decision = decision(
                        "again", "again", publish("again", "svpu:Marketing"), "'choices': {'ads': true, 'news': true}")
                .getBytes(UTF_8);
        JsonNode first = app.send("POST", "/v1/consents", decision, "Idempotency-Key", "k")
                .ok();
        app.delete("/v1/subjects/again/consent").ok();
        assertThat(app.send("POST", "/v1/consents", decision, "Idempotency-Key", "k")
                        .ok()
                        .get("pending"))
                .isEqualTo(first.get("pending"));
        assertThat(reason("again", "svpu:Marketing")).isEqualTo("withdrawn");
    }

    @Test
    void topic_takesDecisions_andAFaultReachesOnlyItsOwnChoices() {
        String version = publish("topic", "svpu:Marketing");
        licet.topics.send(
                "full-policies",
                "topic-1",
                Records.consent("topic-1", null, "svpu:Health")
                        .put("consentID", "own")
                        .toString());
        licet.topics.send(
                "full-policies",
                "topic-1",
                decision("topic-1", "topic", version, "'choices': {'ads': true, 'news': true}"));
        assertThat(reason("topic-1", "svpu:Marketing")).isEqualTo("permitted");
        assertThat(app.get("/v1/subjects/topic-1/notices/topic")
                        .ok()
                        .at("/pending/0/choice")
                        .asText())
                .isEqualTo("news");
        licet.topics.send("full-policies", "topic-1", decision("topic-1", "topic", version, "'tcString': 'broken'"));
        assertThat(List.of(reason("topic-1", "svpu:Marketing"), reason("topic-1", "svpu:Health")))
                .containsExactly("not-covered", "permitted");
        Api.eventually(() -> assertThat(admin.get("/v1/rejected").text()).contains("tcString: is cut off"));
        licet.topics.send(
                "full-policies",
                "topic-1",
                decision("topic-1", "topic", "old", "'choices': {'ads': true}, 'birthDate': '2015-05-31'"));
        Api.eventually(() -> assertThat(admin.get("/v1/rejected").text())
                .contains("birthDate")
                .doesNotContain("2015-05-31"));
    }

    @Test
    void receiptCopyAndEvidence_showWhatWasSeen_andAreVerified() throws IOException {
        app.post(
                        "/v1/consents",
                        decision("proof", "proof", publish("proof", "svpu:Marketing"), "'choices': {'ads': true}"))
                .ok();
        admin.post(
                        "/v1/events",
                        Records.event("proof", "proof", null, "svpu:Marketing").toString())
                .ok();
        Api.eventually(() -> assertThat(admin.events("subject=proof")).hasSize(1));
        String evidence = "/v1/ledger/evidence?identity="
                + admin.events("subject=proof").get(0).get("identity").asText();
        Api.eventually(() -> assertThat(admin.get(evidence).ok().get("proofs")).hasSize(3));
        for (String path : List.of("/v1/subjects/proof/consent/receipt", "/v1/subjects/proof/export", evidence)) {
            String file = admin.get(path).text();
            assertThat(file).as(path).contains(BODY, "Angebote zeigen", "Nutzen Sie den Link", "\"de\"");
            assertThat(LedgerCheck.file(admin, file).out()).as(path).contains("Nothing is wrong");
            assertThat(LedgerCheck.file(admin, file.replace("einmal", "nie")).status())
                    .as(path)
                    .isEqualTo(1);
        }
        assertThat(admin.send("GET", "/v1/subjects/proof/export?format=html", new byte[0], "Accept-Language", "fr-BE")
                        .text())
                .contains("<html lang=\"fr\">", "Consentement donn", "en allemand", "&lt;b&gt;einmal", "Prospection")
                .doesNotContain("Your decisions", "noticeVersion", "answer “");
        assertThat(admin.send("DELETE", "/v1/subjects/proof", new byte[0], "Accept-Language", "de")
                        .text())
                .contains("Jede Einwilligung");
    }

    @Test
    void commands_carryNoticesAndDecisions_andSoDoesABackup(@TempDir Path folder) throws IOException {
        Path notices = Files.writeString(
                folder.resolve("files.json"), notice("svpu:Marketing").toPrettyString());
        String version = NoticeVersion.parse("files", notice("svpu:Marketing")).version();
        Path decisions = Files.writeString(
                folder.resolve("decisions.jsonl"),
                decision(
                        "files-1",
                        "files",
                        version,
                        "'timestamp': " + Records.T0 + ", 'choices': {'ads': true, 'news': true}"));
        Path events = Files.writeString(
                folder.resolve("events.jsonl"),
                Stream.of("svpu:Marketing", "svpu:News")
                        .map(purpose -> Records.event(purpose, "files-1", Records.T0 + 1, purpose)
                                .toString())
                        .collect(Collectors.joining("\n")));
        Map<String, String> reasons = Map.of("svpu:Marketing", "permitted", "svpu:News", "not-covered");
        assertThat(Records.reasons(
                        CommandRun.licet("check", "--notices", notices, "--consents", decisions, "--events", events)
                                .results()))
                .isEqualTo(reasons);
        assertThat(CommandRun.licet("check", "--consents", decisions, "--events", events)
                        .err())
                .contains("decisions.jsonl:1: notice: \"files\" has not been published");

        assertThat(remote("import", "--notices", notices, "--consents", decisions)
                        .out())
                .contains("\"accepted\":1");
        publish("files", "svpu:Admin");
        admin.post("/v1/notices/files/retire?version=" + version + "&at=" + (Records.T0 + 2), "")
                .ok();
        Path exported = folder.resolve("notices.jsonl");
        Path consents = folder.resolve("consents.ttl");
        remote("export", "--notices", exported, "--consents", consents);
        CommandRun check = CommandRun.licet("check", "--notices", exported, "--consents", consents, "--events", events);
        assertThat(Records.reasons(check.results())).isEqualTo(reasons);
        assertThat(check.status()).as(check.err()).isZero();
        String all = admin.get("/v1/notices?format=jsonl").text();
        remote("import", "--notices", exported);
        assertThat(admin.get("/v1/notices?format=jsonl").text()).isEqualTo(all);

        LedgerCheck.assertSound(licet, admin);
        Object[] backup = {folder.resolve("backup"), "--backup-keys", folder.resolve("keys")};
        assertThat(BackupIT.run(licet, "backup", backup).status()).isZero();
        try (Installation copy = new Installation()) {
            Files.copy(licet.secretFile, copy.secretFile, StandardCopyOption.REPLACE_EXISTING);
            assertThat(BackupIT.run(copy, "restore", backup).status()).isZero();
            Api restored =
                    new Api(copy.start("store", "--services", "consent-store").url(), licet.tokens);
            assertThat(restored.get("/v1/notices?format=jsonl").text()).isEqualTo(all);
            assertThat(LedgerCheck.installation(copy).out()).contains("Nothing is wrong");
        }
    }

    @Test
    void import_takesATableOfAnswers_andPrintsTheLinksThatCanBeConfirmed(@TempDir Path folder) throws IOException {
        Path table = Files.writeString(
                folder.resolve("answers.csv"), """
                Mail;Timestamp;Language;Question;Consent
                table-1;2024-03-01T10:00Z;de;news;yes
                table-2;%s;de;news;yes
                table-2;%<s;de;ads;yes
                table-3;%<s;en;ads;yes
                table-3;;;ads;no
                """.formatted(Instant.now().minusSeconds(60)));
        CommandRun run = remote(
                "import",
                "--consents",
                table,
                "--column",
                "userID=Mail,choice=Question",
                "--default",
                "notice=table,noticeVersion=" + publish("table", "svpu:Marketing"));
        assertThat(run.err()).contains("can no longer be confirmed", "5 accepted");
        assertThat(run.out().lines()).hasSize(2);
        nobody.post(
                Json.parse(run.out().lines().findFirst().orElseThrow())
                        .at("/pending/url")
                        .asText(),
                "");
        assertThat(List.of(
                        state("table-1", "table", "news"),
                        state("table-2", "table", "news"),
                        state("table-2", "table", "ads"),
                        state("table-3", "table", "ads")))
                .containsExactly("unasked", "granted", "granted", "refused");
    }

    private static CommandRun remote(Object... words) {
        CommandRun run = CommandRun.with(
                Map.of("LICET_TOKEN", admin.token()),
                Stream.concat(Stream.of(words), Stream.of("--url", admin.url())).toArray());
        assertThat(run.status()).as(run.err()).isZero();
        return run;
    }

    @Test
    void person_decidesConfirmsIsAskedAgainAndWithdraws_inGerman() throws IOException {
        String id = "a-first";
        admin.put("/v1/notices/" + id, notice("svpu:Marketing").toString().replace("Unsere Briefe", "Post von uns"))
                .ok();
        try (Chromium chromium = new Chromium();
                Tab tab = chromium.tab(360, 800, "de-AT");
                Tab staff = chromium.tab(1200, 900, "de-AT")) {
            tab.signIn(admin.as(Role.SUBJECT, "greta"));
            Locator card = tab.card("Post von uns");
            assertThat(card).containsText(BODY);
            card.getByLabel("Angebote zeigen").click();
            assertThat(card.getByLabel("Angebote zeigen")).isChecked();
            card.getByLabel("Neuigkeiten senden").click();
            assertThat(card).containsText("Dies gilt erst, wenn Sie es bestätigt haben.");
            tab.assertUsable();

            tab.page.navigate(app.get("/v1/subjects/greta/notices/" + id)
                    .ok()
                    .at("/pending/0/url")
                    .asText());
            tab.assertUsable();
            tab.button("Bestätigen").click();
            assertThat(tab.main()).containsText("Ihre Einwilligung ist bestätigt");
            assertThat(reason("greta", "svpu:News")).isEqualTo("permitted");

            staff.signIn(admin.as(Role.CONTROLLER, "dpo"));
            staff.open("Notices");
            staff.page.locator("a[href$='notice=" + id + "']").click();
            staff.field("Purpose").nth(1).selectOption("svpu:AuxPurpose");
            staff.button("Preview").click();
            assertThat(staff.main()).containsText("Wider than before: ads. That outdates 1 person");
            staff.assertUsable();
            staff.button("Publish").click();
            assertThat(staff.card("Answers")).containsText("1 outdated");
            staff.card("Answers").getByText("ads").click();
            assertThat(staff.card("Answers").getByRole(AriaRole.METER)).hasCount(1);
            staff.page.setViewportSize(360, 800);
            staff.assertUsable();

            tab.page.navigate(admin.url().toString());
            assertThat(card).containsText("Dies verlangt jetzt mehr");
            tab.button("Der neuen Fassung zustimmen").click();
            assertThat(card).not().containsText("Dies verlangt jetzt mehr");
            assertThat(reason("greta", "svpu:Payment")).isEqualTo("permitted");

            admin.post(
                            "/v1/events",
                            Records.event("greta", "greta", null, "svpu:Payment")
                                    .toString())
                    .ok();
            Api.eventually(() -> assertThat(admin.events("subject=greta")).hasSize(1));

            tab.page.navigate(unsubscribeUrl("greta", id, "news"));
            tab.button("Widerrufen").click();
            assertThat(tab.main()).containsText("Ihre Einwilligung ist widerrufen");
            assertThat(reason("greta", "svpu:News")).isEqualTo("not-covered");

            tab.page.navigate(admin.url().toString());
            assertThat(card.getByLabel("Neuigkeiten senden")).not().isChecked();
            card.getByLabel("Angebote zeigen").click();
            tab.button("Erneut einwilligen").click();
            assertThat(card.getByLabel("Angebote zeigen")).isFocused();
            card.getByLabel("Angebote zeigen").click();
            assertThat(card.getByLabel("Angebote zeigen")).isChecked();
            tab.open("Meine Einwilligungen");
            assertThat(tab.card("Verlauf")).containsText("Einwilligung widerrufen");
            assertThat(tab.card("Geltende Einwilligungen")).containsText("Unterstützung des Dienstes");
            tab.assertFits();
            tab.field("Sprache").selectOption("fr");
            assertThat(tab.card("Historique")).containsText("Consentement retiré");
        }
    }
}
