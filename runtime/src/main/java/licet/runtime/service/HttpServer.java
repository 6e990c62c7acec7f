package licet.runtime.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinBindException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import licet.formats.input.InputTooLarge;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.auth.Authenticator;
import licet.runtime.failure.Unavailable;
import licet.runtime.http.AdmissionHandler;
import licet.runtime.http.AuditTrail;
import licet.runtime.http.Call;
import licet.runtime.http.Endpoint;
import licet.runtime.http.Gate;
import licet.runtime.http.Https;
import licet.runtime.http.OpenApi;
import licet.runtime.http.Problem;
import licet.runtime.http.Route;
import licet.runtime.http.RouteTimer;
import licet.runtime.http.Routes;
import licet.runtime.http.SignInRoutes;
import licet.runtime.http.Site;
import licet.runtime.worker.Worker;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the routes of a process's services, with its health and metrics. */
public final class HttpServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HttpServer.class);

    private static final Duration DRAIN = Duration.ofSeconds(20);

    /** With Java's 50, a burst of connections makes others wait a second for the system to try theirs again. */
    private static final int ACCEPT_QUEUE = 1_024;

    private final Javalin javalin;
    private final Gate gate;
    private final GracefulHandler replies = new GracefulHandler();
    private final List<Route> table = new ArrayList<>();

    /** Starts listening. */
    public HttpServer(
            Endpoint endpoint,
            List<Service> services,
            Authenticator authenticator,
            AuditTrail audit,
            Gate gate,
            PrometheusMeterRegistry metrics)
            throws IOException {
        this(endpoint, services, authenticator, audit, gate, metrics, AdmissionHandler.Settings.standard());
    }

    HttpServer(
            Endpoint endpoint,
            List<Service> services,
            Authenticator authenticator,
            AuditTrail audit,
            Gate gate,
            PrometheusMeterRegistry metrics,
            AdmissionHandler.Settings limits)
            throws IOException {
        this.gate = gate;
        AdmissionHandler admission = new AdmissionHandler(authenticator, gate, limits);
        byte[] openApi = OpenApi.json();
        Https https = endpoint.https();
        javalin = Javalin.create(config -> {
            configure(config);
            config.appData(Site.KEY, endpoint.site());
            config.jetty.threadPool = admission.threads();
            config.jetty.modifyServer(server -> {
                server.insertHandler(admission);
                server.insertHandler(replies);
            });
            config.jetty.addConnector((server, http) -> connector(server, http, endpoint, admission));
            Routes routes = new Routes(config.routes, authenticator, audit, gate, metrics);
            routes.open(HandlerType.GET, "/health/live", context -> health(context, services, Service::isAlive));
            routes.open(
                    HandlerType.GET,
                    "/health/ready",
                    context -> health(
                            context,
                            services,
                            service -> !gate.isStopping() && service.isAlive() && service.isReady()));
            routes.open(
                    HandlerType.GET,
                    "/metrics",
                    context -> context.contentType("text/plain; version=0.0.4; charset=utf-8")
                            .result(metrics.scrape()));
            routes.open(
                    HandlerType.GET,
                    "/openapi.json",
                    context -> context.contentType("application/json").result(openApi));
            new SignInRoutes(authenticator).addTo(routes);
            services.forEach(service -> service.addRoutes(routes));
            table.addAll(routes.table());
        });
        try {
            javalin.start(endpoint.host(), endpoint.port());
        } catch (JavalinBindException e) {
            throw new IOException(
                    "cannot listen on " + endpoint.host() + ":" + endpoint.port() + "; choose another --port", e);
        }
        if (https != null) {
            https.followRenewals(metrics);
        }
    }

    public int port() {
        return javalin.port();
    }

    /** The routes that need a token. */
    public List<Route> routes() {
        return List.copyOf(table);
    }

    private static ServerConnector connector(
            Server server, HttpConfiguration http, Endpoint endpoint, AdmissionHandler admission) {
        Https https = endpoint.https();
        ServerConnector connector = https == null
                ? new ServerConnector(server, new HttpConnectionFactory(http))
                : https.connector(server, http);
        connector.setHost(endpoint.host());
        connector.setPort(endpoint.port());
        connector.setAcceptQueueSize(ACCEPT_QUEUE);
        connector.addBean(admission.connections());
        return connector;
    }

    private static void configure(JavalinConfig config) {
        config.startup.showJavalinBanner = false;
        config.startup.showOldJavalinVersionWarning = false;
        config.startup.startupWatcherEnabled = false;
        config.requestLogger.http(RouteTimer::record);
        config.http.prefer405over404 = true;
        // Javalin allocates this for each reply. The default size would be a third of all that a check allocates.
        config.http.responseBufferSize = 2 << 10;
        config.http.compressionStrategy = CompressionStrategy.NONE;
        // A subject's ID may hold any character, and no path here leads to a file.
        config.jetty.modifyHttpConfiguration(http -> {
            // A batch is read in so many bytes at a time. The buffers are pooled.
            http.setInputBufferSize(1 << 15);
            http.setUriCompliance(UriCompliance.LEGACY.with("ids", UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS));
            http.setRequestHeaderSize(32 << 10);
            // To find a token in a connection's cache of headers takes longer than to read it again.
            http.setHeaderCacheSize(0);
        });
        config.jetty.modifyServletContextHandler(
                handler -> handler.getServletHandler().setDecodeAmbiguousURIs(true));
        config.routes.exception(
                HttpResponseException.class,
                (e, context) -> reply(
                        context,
                        new Problem(
                                e.getStatus(),
                                "this process has no route " + context.method() + " " + context.path())));
        config.routes.exception(
                Exception.class,
                (e, context) -> reply(context, Problem.ofSlowBody(e).orElseGet(() -> problem(e))));
    }

    private static Problem problem(Exception e) {
        if (e instanceof Problem problem) {
            return problem;
        } else if (e instanceof Refusal refusal) {
            return new Problem(400, refusal.reason());
        } else if (e instanceof InputTooLarge) {
            return Call.tooLarge();
        } else if (e instanceof Unavailable) {
            return new Problem(503, String.valueOf(e.getMessage()));
        } else if (e instanceof EOFException) {
            return new Problem(400, "the connection ended before the request did");
        }
        LOG.error("A request failed", e);
        return new Problem(500, "Licet failed on this request; its log has the cause");
    }

    private static void reply(Context context, Problem problem) {
        if (context.res().isCommitted()) {
            return;
        }
        Problem.Reply reply = problem.replyTo(context.path(), context.contentType());
        reply.headers().forEach(context::header);
        context.status(reply.status()).result(reply.body().array());
    }

    private static void health(Context context, List<Service> services, Predicate<Service> healthy) {
        ObjectNode states = Json.object();
        services.forEach(service -> states.put(service.name(), healthy.test(service) ? "up" : "down"));
        Worker.dead().forEach(worker -> states.put(worker, "down"));
        boolean up = states.valueStream().allMatch(state -> state.asText().equals("up"));
        context.status(up ? 200 : 503)
                .contentType("application/json")
                .result(Json.bytes(
                        Json.object().put("status", up ? "up" : "down").set("services", states)));
    }

    /** Turns unready, lets the requests in flight finish, and then stops listening. */
    @Override
    public void close() {
        int left = gate.drain(DRAIN);
        if (left > 0) {
            LOG.warn("{} requests have not finished in {} s, and are cut off", left, DRAIN.toSeconds());
        } else {
            // A reply is written after its handler has returned.
            replies.shutdown().completeOnTimeout(null, 2, TimeUnit.SECONDS).join();
        }
        javalin.stop();
    }
}
