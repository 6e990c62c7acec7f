package licet.system.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import licet.launcher.options.ExitStatus;
import licet.policy.json.Json;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.auth.Secret;
import licet.runtime.auth.Tokens;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.Installation;
import licet.system.harness.Issuer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tokens of both kinds, on two nodes that trust one issuer. */
class SignInIT {
    private static Installation installation;
    private static Issuer issuer;
    private static Api first;
    private static Api second;

    @BeforeAll
    static void start() throws Exception {
        installation = new Installation();
        issuer = new Issuer();
        first = start("first");
        second = start("second");
    }

    private static Api start(String node) throws IOException {
        return installation.start(node, issuer.options("--services=log-ingest", "--partitions=1"));
    }

    @AfterAll
    static void stop() {
        issuer.close();
        installation.close();
    }

    @Test
    void issuersToken_givesTheMappedRoleAndSubject() {
        assertAccepted(first, issuer.token("ana", "customer"), "subject", "ana");
        assertAccepted(first, issuer.token("dee", "dpo"), "controller", "dee");
        assertRefused(first, issuer.token("eve", "admin"), "\"realm_access.roles\" holds none of [customer, dpo]");
    }

    @Test
    void issuersToken_withAWrongClaim_isRefused() {
        long now = Instant.now().getEpochSecond();
        assertRefused(first, tokenWith("aud", "another-api"), "audience does not include \"licet-api\"");
        assertRefused(first, tokenWith("iss", issuer.url() + "-2"), "issuer is not " + issuer.url());
        assertRefused(first, tokenWith("exp", now - 1), "expired");
        assertRefused(first, tokenWith("exp", now - 3_600), "expired");
        assertRefused(first, tokenWith("nbf", now + 1_800), "not valid now");
    }

    @Test
    void token_withoutAGoodSignature_isRefused() throws Exception {
        String[] subject = issuer.token("ana", "customer").split("\\.", -1);
        String controller = issuer.token("ana", "dpo");
        assertRefused(
                first, subject[0] + "." + controller.split("\\.", -1)[1] + "." + subject[2], "signed with a key of");
        assertRefused(
                first, new PlainJWT(SignedJWT.parse(controller).getJWTClaimsSet()).serialize(), "not a signed JWT");
        assertRefused(first, "nonsense", "not a signed JWT");
        Tokens foreign = new Tokens(Secret.create(installation.folder.resolve("other.secret")), Clock.systemUTC());
        assertRefused(
                first,
                foreign.issue(new Caller(Role.ADMIN, "admin"), Duration.ofHours(1)),
                "not signed with this installation's secret");
    }

    @Test
    void issuer_downAndBackWithANewKey() throws Exception {
        assertAccepted(first, issuer.token("ana", "customer"), "subject", "ana");
        String beforeRotation = issuer.token("ben", "customer");
        String duringOutage = issuer.token("ben", "customer");
        Object[] options = issuer.options("--services=log-ingest");
        issuer.close();
        try {
            Api late = installation.start("late", options);
            assertThat(bearer(late, duringOutage).get("/v1/me").problem(503))
                    .contains("the keys of the issuer", "cannot be fetched");
            assertAccepted(late, late.token(), "admin", "admin");
            assertAccepted(first, duringOutage, "subject", "ben");
        } finally {
            issuer.startWithNewKey();
        }
        assertAccepted(first, issuer.token("cleo", "customer"), "subject", "cleo");
        assertRefused(first, beforeRotation, "signed with a key of");
    }

    @Test
    void revocation_reachesEveryNodeAndOutlastsARestart() throws IOException {
        List<String> revoked = List.of(first.as(Role.APPLICATION, "coach").token(), issuer.token("ana", "customer"));
        for (String token : revoked) {
            Api.eventually(() -> bearer(first, token).get("/v1/me").ok());
            Api.eventually(() -> bearer(second, token).get("/v1/me").ok());
            revoke(first, token).ok();
            assertRefused(first, token, "has been revoked");
            Api.eventually(() -> assertRefused(second, token, "has been revoked"));
            revoke(second, token).ok();
        }
        installation.stop("second");
        second = start("second");
        revoked.forEach(token -> assertRefused(second, token, "has been revoked"));
        assertAccepted(second, second.as(Role.APPLICATION, "coach").token(), "application", "coach");
    }

    @Test
    void revocation_byAnyoneButAnAdmin_isOfTheirOwnTokenOnly() {
        Api controller = first.as(Role.CONTROLLER, "dee");
        Api subject = first.as(Role.SUBJECT, "ana");
        assertThat(revoke(controller, subject.token()).problem(403)).contains("only an admin");
        assertThat(revoke(subject, "nonsense").problem(400)).contains("not a signed JWT");
        assertThat(subject.post("/v1/revocations", "{}").problem(400)).contains("token", "as a string");
        revoke(subject, subject.token()).ok();
        assertRefused(first, subject.token(), "has been revoked");
    }

    @Test
    void revokeCommand() {
        String token = first.as(Role.CONTROLLER, "dee").token();
        CommandRun run = CommandRun.licet("revoke", "--url", first.url(), token);
        assertThat(run.status()).as(run.err()).isZero();
        assertRefused(first, token, "has been revoked");
        assertThat(CommandRun.licet("revoke", "--url", first.url(), token).err())
                .contains("refuses that token already");
    }

    @Test
    void options_thatWouldBeUnsafe_stopTheStart() {
        CommandRun run = CommandRun.licet(
                "serve", "--data", installation.folder.resolve("unused"), "--oidc-issuer", "http://id.example");
        assertThat(run.status()).isEqualTo(ExitStatus.REFUSED);
        assertThat(run.err()).contains("must be an https URL", "needs --oidc-audience");
    }

    private static String tokenWith(String claim, Object value) {
        Map<String, Object> claims = new HashMap<>(Issuer.claims("ana", "customer"));
        claims.put(claim, value);
        return issuer.token(claims);
    }

    private static Api bearer(Api node, String token) {
        return new Api(node.url(), node.tokens(), token);
    }

    private static Api.Reply revoke(Api api, String token) {
        return api.post("/v1/revocations", Json.object().put("token", token).toString());
    }

    /** Waits, since a node asks for a new key at most once a second. */
    private static void assertAccepted(Api node, String token, String role, String name) {
        Api.eventually(() -> assertThat(
                        ((ObjectNode) bearer(node, token).get("/v1/me").ok()).retain("role", "name"))
                .isEqualTo(Json.object().put("role", role).put("name", name)));
    }

    private static void assertRefused(Api node, String token, String cause) {
        assertThat(bearer(node, token).get("/v1/me").problem(401)).containsIgnoringCase(cause);
    }
}
