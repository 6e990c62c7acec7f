package licet.consent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import licet.policy.input.InputOptions;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.json.VersionJson;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.policy.model.Version.Kind;
import licet.policy.rdf.VersionWriter;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.Erasures;
import licet.runtime.Node;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import licet.runtime.intake.HttpIntake;
import licet.runtime.intake.RecordHandler;

/** The routes that read and write one kind of version: subjects' consents, or applications' policies. */
final class VersionRoutes {
    private static final Map<String, VersionWriter.Syntax> FORMATS = new TreeMap<>(Map.of(
            "jsonl",
            VersionWriter.Syntax.JSON_LINES,
            "turtle",
            VersionWriter.Syntax.TURTLE,
            "jsonld",
            VersionWriter.Syntax.JSON_LD));

    private final Kind kind;
    private final Node node;
    private final Replica replica;
    private final Freshness freshness;
    private final String subjectPrefix;

    VersionRoutes(Kind kind, Node node, Replica replica, Freshness freshness, String subjectPrefix) {
        this.kind = kind;
        this.node = node;
        this.replica = replica;
        this.freshness = freshness;
        this.subjectPrefix = subjectPrefix;
    }

    void addTo(Routes routes) {
        boolean consents = kind == Kind.CONSENT;
        String all = consents ? "/v1/consents" : "/v1/applications";
        String one = consents ? "/v1/subjects/{subject}/consent" : "/v1/applications/{application}/policy";
        Set<Role> controller = Set.of(Role.CONTROLLER);
        Set<Role> readers = consents ? Set.of(Role.SUBJECT, Role.CONTROLLER) : controller;
        Set<Role> writers = consents ? Set.of(Role.SUBJECT, Role.APPLICATION, Role.CONTROLLER) : controller;
        routes.post(
                all,
                consents ? Set.of(Role.APPLICATION, Role.CONTROLLER) : controller,
                InputOptions.PARAMETERS,
                this::post);
        routes.get(all, controller, Set.of("format"), this::export);
        routes.get(one, readers, Set.of("at", "timeZone"), this::current);
        routes.get(one + "/history", readers, Set.of(), this::history);
        routes.put(one, writers, InputOptions.PARAMETERS, this::put);
        routes.delete(one, writers, consents ? Set.of("consentID") : Set.of(), this::withdraw);
    }

    private void post(Call call) throws IOException {
        HttpIntake intake = intake(call);
        Writing writing = new Writing(node, replica, freshness);
        WithdrawalReport report = new WithdrawalReport(node.engine().judge(), replica, freshness);
        RecordHandler handler = new RecordHandler() {
            @Override
            public void handle(JsonNode record, Arrival arrival, Consumer<String> warn) {
                Version version = node.engine().version(kind, record, arrival, warn);
                if (!isErased(version, warn)) {
                    VersionJson.restored(version, record)
                            .filter(any -> call.caller().role() != Role.APPLICATION)
                            .ifPresentOrElse(writing::addAsItIs, () -> report.note(writing.add(version), warn));
                }
            }

            @Override
            public boolean handlePlain(byte[] bytes, int from, int to, Arrival arrival, Consumer<String> warn) {
                Version version = kind == Kind.CONSENT ? VersionJson.readPlainConsent(bytes, from, to, arrival) : null;
                if (version != null) {
                    node.engine().admit(version, warn);
                    if (!isErased(version, warn)) {
                        writing.add(version);
                    }
                }
                return version != null;
            }
        };
        intake.acceptMany(intake.arrival(), handler, fields -> {
            writing.store();
            fields.setAll(report.fields());
        });
    }

    private boolean isErased(Version version, Consumer<String> warn) {
        boolean erased = node.erasures().covers(version);
        if (erased) {
            warn.accept(Erasures.warning());
        }
        return erased;
    }

    private void put(Call call) throws IOException {
        String owner = owner(call);
        HttpIntake intake = intake(call);
        List<Version> versions = new ArrayList<>();
        JsonNode warnings = intake.requireAll(intake.arrival().withOwner(owner), (record, arrival, warn) -> {
            Version version = node.engine().version(kind, record, arrival, warn);
            if (!version.owner().equals(owner)) {
                throw new Refusal(
                        VersionJson.ownerKey(kind),
                        Refusal.quote(version.owner()) + " is not the path's " + Refusal.quote(owner));
            }
            if (node.erasures().covers(version)) {
                throw new Refusal(
                        "timestamp", "is before the subject's erasure; leave it out for a consent that starts now");
            }
            versions.add(version);
        });
        if (versions.size() != 1) {
            throw new Refusal("the body must hold one record, but holds " + versions.size());
        }
        call.reply(store(versions.get(0), (ArrayNode) warnings));
    }

    private void withdraw(Call call) {
        String consentId =
                call.query("consentID").map(id -> Names.of("consentID", id)).orElse(null);
        call.reply(store(
                Version.withdrawal(
                        kind,
                        owner(call),
                        consentId,
                        System.currentTimeMillis(),
                        call.caller().signature()),
                Json.MAPPER.createArrayNode()));
    }

    private ObjectNode store(Version version, ArrayNode warnings) {
        Writing writing = new Writing(node, replica, freshness);
        Version stored = writing.add(version);
        writing.store();
        WithdrawalReport report = new WithdrawalReport(node.engine().judge(), replica, freshness);
        report.note(stored, warning -> warnings.addObject().put("line", 1).put("warning", warning));
        return StandingJson.show(stored).<ObjectNode>setAll(report.fields()).set("warnings", warnings);
    }

    private void current(Call call) {
        String owner = owner(call);
        Optional<Long> asked = call.time("at");
        freshness.await();
        CompiledTimeline timeline = replica.timeline(kind, owner);
        long at = asked.orElseGet(() -> timeline.timeline().now(System.currentTimeMillis()));
        call.reply(new StandingJson(node.engine().judge()).of(kind, owner, timeline, at));
    }

    private void history(Call call) {
        Timeline timeline = timeline(owner(call));
        ObjectNode reply = Json.object();
        ArrayNode items = reply.putArray("items");
        for (Timeline.Entry entry : timeline.entries()) {
            ObjectNode version = StandingJson.show(entry.version());
            items.add(timeline.isVoided(entry) ? version.put("voided", true) : version);
        }
        call.reply(reply.put("total", items.size()));
    }

    private void export(Call call) throws IOException {
        String format = call.query("format").orElse("jsonl");
        VersionWriter.Syntax syntax = FORMATS.get(format);
        if (syntax == null) {
            throw new Refusal("format", Refusal.quote(format) + " is not one of " + FORMATS.keySet());
        }
        freshness.await();
        call.stream(syntax.mediaType(), out -> {
            VersionWriter writer = new VersionWriter(out, syntax, subjectPrefix);
            replica.forEach(kind, (owner, timeline) -> {
                for (Timeline.Entry entry : timeline.timeline().entries()) {
                    writer.write(entry.version());
                }
            });
            writer.close();
        });
    }

    private Timeline timeline(String owner) {
        freshness.await();
        return replica.timeline(kind, owner).timeline();
    }

    private String owner(Call call) {
        return kind == Kind.CONSENT ? call.subject() : call.path("application");
    }

    private HttpIntake intake(Call call) {
        return new HttpIntake(
                call, kind == Kind.CONSENT ? InputOptions.Content.CONSENTS : InputOptions.Content.APPLICATIONS, node);
    }
}
