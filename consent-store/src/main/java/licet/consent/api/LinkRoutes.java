package licet.consent.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import licet.policy.Engine;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.json.LinksJson;
import licet.policy.json.PolicyJson;
import licet.policy.model.Limits;
import licet.policy.model.Links;
import licet.policy.model.Policy;
import licet.policy.model.Refusal;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.timeline.Person;
import licet.policy.timeline.Standing;
import licet.policy.verdict.Judge;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.subjects.Subjects;
import licet.subjects.store.SubjectStore;

/** Lists, links and unlinks a person's IDs. */
record LinkRoutes(Subjects subjects, SingleWrites writes, Engine engine, InstantSource clock) {

    /** What a link, or its undoing, changes for the events of one ID. */
    record Effect(
            String userID,
            List<JsonNode> gained,
            List<JsonNode> ended,
            List<JsonNode> refused,
            boolean restricted,
            boolean held,
            List<String> joined,
            List<String> sharedBy,
            boolean erasureWaits) {}

    void addTo(Routes routes) {
        routes.add("listLinks", this::list);
        routes.add("link", this::link);
        routes.add("unlink", this::unlink);
    }

    private void list(Call call) {
        subjects.awaitFreshFor(List.of(call.subject()));
        Person person = subjects.store().persons().person(call.subject());
        call.replyTag(writes.tag(person.timeline()));
        ObjectNode reply = Json.object().set("items", Json.MAPPER.valueToTree(person.links()));
        // Those who share an ID are other people, whom its own token must not learn of.
        call.reply(
                call.caller().role() == Role.SUBJECT
                        ? reply
                        : reply.set("sharedBy", Json.MAPPER.valueToTree(person.sharers())));
    }

    private void link(Call call) throws IOException {
        byte[] bytes = call.body().readNBytes(Limits.RECORD_BYTES + 1);
        JsonNode body = bytes.length == 0 ? Json.object() : Json.parse(bytes);
        if (!(body instanceof ObjectNode record)
                || !record.deepCopy()
                        .remove(List.of(LinksJson.SHARED, "evidence", "timestamp"))
                        .isEmpty()) {
            throw new Refusal(
                    "the body must be empty, or an object with only \"shared\", \"evidence\" and \"timestamp\"");
        }
        write(
                call,
                call.subject(),
                record.set(LinksJson.LINKS, record.arrayNode().add(call.path("other"))));
    }

    /** The other ID may be linked through a third. A shared ID's token must not learn who shared it, so no record is stored under such an ID. */
    private void unlink(Call call) {
        String subject = call.subject();
        String other = call.path("other");
        subjects.awaitFreshFor(List.of(subject, other));
        Person person = subjects.store().persons().person(subject);
        List<String> linked = person.leadingTo(other);
        if (linked.isEmpty()
                || linked.equals(List.of(Links.folded(subject)))
                || Links.folded(other).equals(Links.folded(subject))) {
            write(call, subject, Json.object().put(LinksJson.UNLINKS, other));
        } else if (linked.size() == 1 || !person.ids().contains(Links.folded(other))) {
            write(call, linked.get(0), Json.object().put(LinksJson.UNLINKS, other));
            VersionBatch rest = writes.batch(call, Version.Kind.CONSENT);
            linked.stream()
                    .skip(1)
                    .forEach(id -> rest.add(
                            Version.withdrawal(
                                            Version.Kind.CONSENT,
                                            id,
                                            null,
                                            clock.millis(),
                                            call.caller().signature())
                                    .withLinks(new Links(Links.Type.NONE, List.of(other))),
                            warning -> {}));
            rest.store();
        } else {
            write(call, other, Json.object().set(LinksJson.UNLINKS, Json.MAPPER.valueToTree(linked)));
        }
    }

    private void write(Call call, String owner, ObjectNode record) {
        ArrayNode warnings = Json.MAPPER.createArrayNode();
        Version version = engine.version(
                Version.Kind.CONSENT,
                record,
                Arrival.of(clock.millis(), call.caller().signature()).withOwner(owner),
                warning -> warnings.addObject().put("line", 1).put("warning", warning));
        try {
            call.caller().requireRightTo(requireNonNull(version.links()));
        } catch (Refusal e) {
            throw new Problem(403, e.reason());
        }
        if (!version.receipt().timesVersion() && subjects.store().isErased(version)) {
            throw new Refusal(
                    "timestamp", "is before the erasure of one of the IDs; leave it out for a link that starts now");
        }
        writes.write(call, call.subject(), version, warnings);
    }

    /** For each ID of a version that is not stored yet, what it would change. */
    static List<Effect> effects(Version link, SubjectStore store, Judge judge) {
        return Stream.concat(Stream.of(link.owner()), link.linked().stream())
                .map(id -> {
                    Standing before = judge.standing(judge.compile(store.history(id)), link.timestamp());
                    Person person = store.persons().person(id, link);
                    Standing after = judge.standing(judge.compile(person.timeline()), link.timestamp());
                    List<String> own = store.persons().idsOf(id);
                    List<String> joined = person.ids().stream()
                            .filter(other -> !own.contains(other))
                            .toList();
                    return new Effect(
                            id,
                            beyond(policies(after), policies(before)),
                            beyond(policies(before), policies(after)),
                            beyond(refusals(after), refusals(before)),
                            after.restriction() != null && before.restriction() == null,
                            after.hold() != null && before.hold() == null,
                            joined,
                            joined.isEmpty() ? List.of() : person.sharers(),
                            joined.stream().anyMatch(store::awaitsErasure));
                })
                .toList();
    }

    private static List<Terms> policies(Standing standing) {
        return standing.grants().stream().map(grant -> grant.policy().terms()).toList();
    }

    private static List<Terms> refusals(Standing standing) {
        return Stream.concat(
                        standing.objections().stream().map(Standing.Objection::terms),
                        standing.withdrawals().stream()
                                .filter(Standing.Withdrawal::isStated)
                                .map(Standing.Withdrawal::scope))
                .toList();
    }

    private static List<JsonNode> beyond(List<Terms> some, List<Terms> others) {
        return some.stream()
                .filter(terms -> !others.contains(terms))
                .distinct()
                .map(terms -> PolicyJson.tree(Policy.of(terms)))
                .toList();
    }
}
