package licet.consent.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import licet.formats.rdf.VersionWriter;
import licet.policy.json.Json;
import licet.policy.json.MeaningJson;
import licet.policy.json.Names;
import licet.policy.json.VersionJson;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.policy.model.Version.Kind;
import licet.policy.notice.NoticeDecision;
import licet.policy.notice.ShownNotice;
import licet.policy.timeline.Meaning;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import licet.runtime.intake.HttpIntake;
import licet.runtime.intake.Intake;
import licet.runtime.intake.VersionParser;
import licet.runtime.service.ServiceContext;
import licet.subjects.Subjects;
import org.apache.commons.io.function.Uncheck;

/** The routes that read and write one kind of version: subjects' consents, or applications' policies. */
public final class VersionRoutes {
    private static final Map<String, VersionWriter.Syntax> FORMATS = new TreeMap<>(Map.of(
            "jsonl",
            VersionWriter.Syntax.JSON_LINES,
            "turtle",
            VersionWriter.Syntax.TURTLE,
            "jsonld",
            VersionWriter.Syntax.JSON_LD));

    private final Kind kind;
    private final Intake<VersionParser.Parsed> intake;
    private final Subjects subjects;
    private final ServiceContext context;
    private final Judge judge;
    private final SingleWrites writes;

    public VersionRoutes(Kind kind, Intake<VersionParser.Parsed> intake, Subjects subjects, ServiceContext context) {
        this.kind = kind;
        this.intake = intake;
        this.subjects = subjects;
        this.context = context;
        judge = context.engine().judge();
        writes = new SingleWrites(subjects, context);
    }

    public void addTo(Routes routes) {
        boolean consents = kind == Kind.CONSENT;
        routes.add(consents ? "sendConsents" : "sendApplications", this::post);
        routes.add(consents ? "exportConsents" : "exportApplications", this::export);
        routes.add(consents ? "getConsent" : "getPolicy", this::current);
        routes.add(consents ? "getConsentHistory" : "getPolicyHistory", this::history);
        routes.add(consents ? "putConsent" : "putPolicy", this::put);
        routes.add(consents ? "withdrawConsent" : "withdrawPolicy", this::withdraw);
        if (consents) {
            new RestrictionRoutes(writes, context.clock()).addTo(routes);
            new LinkRoutes(subjects, writes, context.engine(), context.clock()).addTo(routes);
        }
    }

    private void post(Call call) throws IOException {
        VersionBatch batch = writes.batch(call, kind);
        HttpIntake<VersionParser.Parsed> body = intake.of(call, batch.rows());
        DecisionBatch decisions = new DecisionBatch(call, batch, subjects, context);
        body.acceptMany(body.arrival(), decisions, fields -> fields.setAll(decisions.store()));
    }

    private void put(Call call) throws IOException {
        String owner = owner(call);
        HttpIntake<VersionParser.Parsed> body = intake.of(call);
        List<VersionParser.Parsed> versions = new ArrayList<>();
        ArrayNode warnings = body.requireAll(body.arrival().withOwner(owner), (parsed, arrival, warn) -> {
            Version version = parsed.version();
            if (!version.owner().equals(owner)) {
                throw new Refusal(
                        VersionJson.ownerKey(kind),
                        Refusal.quote(version.owner()) + " is not the path's " + Refusal.quote(owner));
            }
            if (call.caller().role() != Role.SUBJECT
                    && (!version.receipt().timesVersion() || version.isGrantOfUnknownAge())
                    && subjects.store().isErased(version)) {
                throw new Refusal(
                        "timestamp", "is before the subject's erasure; leave it out for a consent that starts now");
            }
            DecisionBatch.requirePermitted(call.caller(), parsed);
            versions.add(parsed);
        });
        if (versions.size() != 1) {
            throw new Refusal("the body must hold one record, but holds " + versions.size());
        }
        NoticeDecision decision = versions.get(0).decision();
        if (decision == null) {
            writes.write(call, versions.get(0).version(), warnings);
        } else {
            writes.write(call, decision, warnings);
        }
    }

    private void withdraw(Call call) {
        String consentId =
                call.query("consentID").map(id -> Names.of("consentID", id)).orElse(null);
        writes.write(
                call,
                Version.withdrawal(
                        kind,
                        owner(call),
                        consentId,
                        context.clock().millis(),
                        call.caller().signature()),
                Json.MAPPER.createArrayNode());
    }

    private void current(Call call) {
        String owner = owner(call);
        Optional<Long> asked = call.time("at");
        awaitFresh(owner);
        CompiledTimeline timeline = subjects.store().timeline(kind, owner);
        long at = asked.orElseGet(() -> timeline.timeline().now(context.clock().millis()));
        call.replyTag(writes.tag(timeline.timeline()));
        call.reply(new StandingJson(judge).of(kind, owner, timeline, at));
    }

    private void history(Call call) throws IOException {
        Timeline timeline = timeline(owner(call));
        MeaningJson meanings = new MeaningJson(judge.vocabulary(), call.language());
        call.stream("application/json", out -> {
            out.write("{\"items\":[".getBytes(UTF_8));
            String comma = "";
            List<Meaning> items = judge.meanings(timeline);
            for (Meaning meaning : items) {
                out.write(comma.getBytes(UTF_8));
                out.write(Json.bytes(ShownNotice.addTo(
                        meanings.show(meaning),
                        meaning.entry().version(),
                        subjects.store().notices())));
                comma = ",";
            }
            out.write(("],\"total\":" + items.size() + "}").getBytes(UTF_8));
        });
    }

    private void export(Call call) throws IOException {
        String format = call.query("format").orElse("jsonl");
        VersionWriter.Syntax syntax = FORMATS.get(format);
        if (syntax == null) {
            throw new Refusal("format", Refusal.quote(format) + " is not one of " + FORMATS.keySet());
        }
        subjects.awaitFresh(waiting -> kind != Kind.CONSENT || waiting.isEmpty());
        call.stream(syntax.mediaType(), out -> {
            VersionWriter writer = new VersionWriter(out, syntax, context.subjectPrefix());
            subjects.store().forEach(kind, timeline -> {
                for (Timeline.Entry entry : timeline.entries()) {
                    if (!entry.version().isErasure()) {
                        Uncheck.accept(writer::write, entry.version());
                    }
                }
            });
            writer.close();
        });
    }

    private void awaitFresh(String owner) {
        subjects.awaitFreshFor(kind == Kind.CONSENT ? List.of(owner) : List.of());
    }

    private Timeline timeline(String owner) {
        awaitFresh(owner);
        return subjects.store().timeline(kind, owner).timeline();
    }

    private String owner(Call call) {
        return kind == Kind.CONSENT ? call.subject() : call.path("application");
    }
}
