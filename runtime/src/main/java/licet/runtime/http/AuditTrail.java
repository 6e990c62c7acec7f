package licet.runtime.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.model.Links;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.auth.Secret;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Records who asked for personal data or changed the grounds of verdicts, before the request is carried out. Each route declares its {@link Audit}, so no service
 * can forget to do so. An entry has subjects' pseudonyms and parameters' names, but no ID and no value, so it can
 * outlive an erasure.
 */
public final class AuditTrail {
    /** The version of the format of entries. */
    public static final int FORMAT = 1;

    private final Cluster cluster;
    private final Secret secret;
    private final InstantSource clock;
    private final Cache<Caller, Boolean> following = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    public AuditTrail(Cluster cluster, Secret secret, InstantSource clock) {
        this.clock = clock;
        this.cluster = cluster;
        this.secret = secret;
    }

    /** A route's handler, which first records the request if the route is audited. With no entry, there is no answer. */
    Routes.Handler around(Route route, Routes.Handler handler) {
        if (route.audit() == Audit.NONE) {
            return handler;
        }
        return call -> {
            if (isRecorded(route.audit(), call)) {
                record(
                        route,
                        route.audit(),
                        call.caller(),
                        subjects(route, call),
                        route.parameters().stream()
                                .filter(name -> !call.queries(name).isEmpty())
                                .sorted()
                                .toList());

                if (route.audit() == Audit.FOLLOW) {
                    following.put(call.caller(), true);
                }
            }
            handler.handle(call);
        };
    }

    private boolean isRecorded(Audit audit, Call call) {
        boolean another = call.caller().role() != Role.SUBJECT;
        return switch (audit) {
            case NONE -> false;
            case READ -> another;
            case FOLLOW -> another && following.getIfPresent(call.caller()) == null;
            case READ_IF_NARROWED ->
                another
                        && !(call.queries("subject").isEmpty()
                                && call.queries("consent").isEmpty());
            case WRITE, CHECK -> another && call.caller().role() != Role.APPLICATION;
            case EXPORT, ERASURE, HOLD, RESTRICTION, LINK, RECHECK -> true;
        };
    }

    void record(Route route, Audit audit, Caller caller, Collection<String> subjects, List<String> parameters) {
        ObjectNode entry = Json.object()
                .put("format", FORMAT)
                .put("identity", UUID.randomUUID().toString())
                .put("at", clock.millis())
                .put("by", caller.signature())
                .put("role", caller.role().key())
                .put("action", audit.action())
                .put("route", route.toString());
        subjects.stream().map(Links::folded).distinct().map(secret::pseudonym).forEach(entry.putArray("subjects")::add);
        parameters.forEach(entry.putArray("parameters")::add);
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
        if (route.path().contains("{subject}")) {
            subjects.add(call.subject());
        }
        call.queries("subject").forEach(id -> subjects.add(call.permitted(Names.of("subject", id))));
        if (call.caller().role() == Role.SUBJECT) {
            subjects.add(call.caller().name());
        }
        return subjects;
    }
}
