package licet.runtime.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import licet.policy.json.Json;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import licet.runtime.auth.Authenticator;
import licet.runtime.auth.BrowserSignIn;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Credential;
import licet.runtime.auth.Role;

/** The routes by which callers get a token, see whose it is, and revoke it. Every process serves them. */
public final class SignInRoutes {
    private static final int MAX_CODE_BYTES = 16 << 10;

    private final Authenticator authenticator;

    public SignInRoutes(Authenticator authenticator) {
        this.authenticator = authenticator;
    }

    public void addTo(Routes routes) {
        routes.add("getCaller", SignInRoutes::me);
        routes.add("revokeToken", this::revoke);
        BrowserSignIn browser = authenticator.browserSignIn();
        routes.open(
                HandlerType.GET,
                "/sign-in",
                context -> reply(context, Json.object().put("openID", browser != null)));
        if (browser != null) {
            routes.open(HandlerType.GET, "/sign-in/request", context -> reply(context, browser.request()));
            routes.open(HandlerType.POST, "/sign-in/code", context -> {
                JsonNode body = Json.parse(context.bodyInputStream().readNBytes(MAX_CODE_BYTES));
                reply(context, Json.object().put("token", browser.exchange(body)));
            });
        }
    }

    private static void me(Call call) {
        Caller caller = call.caller();
        ObjectNode me = Json.object().put("role", caller.role().key()).put("name", caller.name());
        caller.applications().stream()
                .sorted()
                .forEach(application -> me.withArrayProperty("applications").add(application));
        call.reply(me);
    }

    private void revoke(Call call) throws IOException {
        JsonNode token =
                Json.parse(call.body().readNBytes(Limits.RECORD_BYTES + 1)).path("token");
        if (!token.isTextual()) {
            throw new Refusal("token", "must be the token to revoke, as a string");
        }
        Credential target = authenticator.read(token.textValue().strip());
        Credential own = authenticator.authenticate(call.header("Authorization"));
        if (call.caller().role() != Role.ADMIN && !target.id().equals(own.id())) {
            throw new Problem(403, "only an admin may revoke a token other than the one that the request carries");
        }
        authenticator.revoke(target);
        call.reply(Json.object()
                .put("tokenID", target.id())
                .put("expires", target.expires().toEpochMilli()));
    }

    private static void reply(Context context, JsonNode body) {
        context.header("Cache-Control", "no-store")
                .contentType("application/json")
                .result(Json.bytes(body));
    }
}
