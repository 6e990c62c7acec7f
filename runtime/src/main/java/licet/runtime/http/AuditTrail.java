package licet.runtime.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.runtime.Unavailable;
import licet.runtime.auth.Role;
import licet.runtime.auth.Secret;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Records who asked for personal data, before they get it. Routes are told apart here by their patterns, so no service
 * can forget to do so. An entry has subjects' pseudonyms and parameters' names, but no ID and no value, so it can
 * outlive an erasure.
 */
public final class AuditTrail {
    /** The version of the format of entries. */
    public static final int FORMAT = 1;

    private static final String SUBJECT = "/v1/subjects/{subject}";
    private static final String STATISTICS = "GET /v1/stats";
    private static final Set<String> EXPORTS =
            Set.of("GET /v1/export", "GET /v1/consents", "GET " + SUBJECT + "/export");
    private static final Set<String> READS = Set.of(
            "GET /v1/events",
            "GET /v1/events/stream",
            "GET /v1/rejected",
            "GET /v1/sparql",
            "POST /v1/sparql",
            "POST /v1/audience",
            STATISTICS);

    private enum Action {
        READ,
        EXPORT,
        ERASURE
    }

    private final Cluster cluster;
    private final Secret secret;

    public AuditTrail(Cluster cluster, Secret secret) {
        this.cluster = cluster;
        this.secret = secret;
    }

    /** A route's handler, which first records the request if the route is audited. With no entry, there is no answer. */
    Routes.Handler around(Route route, Routes.Handler handler) {
        Action action = action(route);
        if (action == null) {
            return handler;
        }
        return call -> {
            if (action != Action.READ || readsAnotherPerson(route, call)) {
                record(route, action, call);
            }
            handler.handle(call);
        };
    }

    private static @Nullable Action action(Route route) {
        String name = route.toString();
        if (name.equals("DELETE " + SUBJECT)) {
            return Action.ERASURE;
        }
        if (EXPORTS.contains(name)) {
            return Action.EXPORT;
        }
        return READS.contains(name) || name.startsWith("GET " + SUBJECT) ? Action.READ : null;
    }

    private static boolean readsAnotherPerson(Route route, Call call) {
        boolean aboutEveryone = route.toString().equals(STATISTICS)
                && call.queries("subject").isEmpty()
                && call.queries("consent").isEmpty();
        return call.caller().role() != Role.SUBJECT && !aboutEveryone;
    }

    private void record(Route route, Action action, Call call) {
        ObjectNode entry = Json.object()
                .put("format", FORMAT)
                .put("identity", UUID.randomUUID().toString())
                .put("at", System.currentTimeMillis())
                .put("by", call.caller().signature())
                .put("role", call.caller().role().key())
                .put("action", action.name().toLowerCase(Locale.ROOT))
                .put("route", route.toString());
        subjects(route, call).stream().map(secret::pseudonym).forEach(entry.putArray("subjects")::add);
        route.parameters().stream()
                .filter(name -> !call.queries(name).isEmpty())
                .sorted()
                .forEach(entry.putArray("parameters")::add);
        Outbox outbox = cluster.outbox();
        outbox.add(new ProducerRecord<>(cluster.name(Topic.AUDIT), Json.bytes(entry)));
        try {
            outbox.awaitStored();
        } catch (Unavailable e) {
            throw new Unavailable("Kafka did not store this request in the audit trail, so it is not answered", e);
        }
    }

    private static Set<String> subjects(Route route, Call call) {
        Set<String> subjects = new LinkedHashSet<>();
        if (route.path().startsWith(SUBJECT)) {
            subjects.add(call.subject());
        }
        call.queries("subject").forEach(id -> subjects.add(call.permitted(Names.of("subject", id))));
        if (call.caller().role() == Role.SUBJECT) {
            subjects.add(call.caller().name());
        }
        return subjects;
    }
}
