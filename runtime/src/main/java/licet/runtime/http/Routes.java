package licet.runtime.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;
import licet.runtime.auth.Authenticator;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;

/** Where services give routes their handlers. Each handler runs only for a request that its route's declaration admits. */
public final class Routes {
    /** Answers a request. */
    @FunctionalInterface
    public interface Handler {
        void handle(Call call) throws IOException;
    }

    private final RoutesConfig routes;
    private final Authenticator authenticator;
    private final AuditTrail trail;
    private final Gate gate;
    private final MeterRegistry metrics;
    private final List<Route> table = new ArrayList<>();
    private volatile Function<String, List<String>> ids = List::of;

    public Routes(
            RoutesConfig routes, Authenticator authenticator, AuditTrail trail, Gate gate, MeterRegistry metrics) {
        this.gate = gate;
        this.metrics = metrics;
        this.trail = trail;
        this.routes = routes;
        this.authenticator = authenticator;
    }

    /** Serves the operation that has this ID in {@code openapi.yaml}. */
    public void add(String operation, Handler handler) {
        add(OpenApi.route(operation), handler);
    }

    /** Adds a route that needs no token, such as a page's. It must give away no personal data. */
    public void open(HandlerType method, String path, io.javalin.http.Handler handler) {
        register(method, path, handler);
    }

    private void register(HandlerType method, String path, io.javalin.http.Handler handler) {
        routes.addHttpHandler(method, path, handler);
        if (method.equals(HandlerType.GET)) {
            // Left to itself, Javalin answers HEAD with 200 and runs no handler.
            routes.addHttpHandler(HandlerType.HEAD, path, handler);
        }
    }

    /** Says how to find all IDs of an ID's person, which a subject's token opens. A process without a store of subjects knows of none. */
    public void findIdsBy(Function<String, List<String>> lookUp) {
        ids = lookUp;
    }

    /** Every route that has been added. */
    public List<Route> table() {
        return List.copyOf(table);
    }

    public void add(Route route, Handler handler) {
        Set<Role> roles = route.roles();
        table.add(route);
        Handler guarded = gate.around(route, trail.around(route, handler));
        RouteTimer timer = new RouteTimer(route, metrics);
        register(HandlerType.findOrCreate(route.method()), route.path(), context -> {
            timer.claim(context);
            Caller caller = authenticate(context);
            if (caller.role() != Role.ADMIN && !roles.contains(caller.role())) {
                List<String> allowed = Stream.concat(roles.stream(), Stream.of(Role.ADMIN))
                        .sorted()
                        .map(Role::key)
                        .toList();
                throw new Problem(
                        403,
                        "this needs one of the roles " + allowed + ", but the token's is "
                                + caller.role().key());
            }
            if (!caller.notices().isEmpty() && !route.forBanners()) {
                throw new Problem(
                        403, "this token only records decisions on the notices " + new TreeSet<>(caller.notices()));
            }
            if (context.queryString() != null) {
                requireKnown(context, route.parameters());
            }
            context.header("Cache-Control", "no-store").header("X-Content-Type-Options", "nosniff");
            guarded.handle(new Call(
                    context,
                    caller,
                    () -> requireStillWelcome(context),
                    ids,
                    (action, subjects) -> trail.record(route, action, caller, subjects, List.of())));
        });
    }

    private static void requireKnown(Context context, Set<String> parameters) {
        // Javalin drops a value that it cannot decode, which would turn the withdrawal of one consent into that of all.
        if (Pattern.compile("%(?!\\p{XDigit}{2})")
                .matcher(String.valueOf(context.queryString()))
                .find()) {
            throw new Refusal("the query has a % that starts no escape; write it as %25");
        }
        for (String name : context.queryParamMap().keySet()) {
            if (!name.isEmpty() && !parameters.contains(name)) {
                throw new Refusal("unknown parameter " + Refusal.quote(name) + NearMiss.hint(name, parameters));
            }
        }
    }

    private void requireStillWelcome(Context context) {
        if (gate.isStopping()) {
            throw new Problem(503, "this instance is stopping");
        }
        authenticate(context);
    }

    private Caller authenticate(Context context) {
        try {
            return authenticator.authenticate(context.header("Authorization")).caller();
        } catch (Refusal e) {
            throw new Problem(401, e.reason());
        }
    }
}
