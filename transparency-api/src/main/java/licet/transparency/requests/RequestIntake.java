package licet.transparency.requests;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import licet.policy.json.Names;
import licet.policy.json.Times;
import licet.policy.language.Language;
import licet.policy.model.Attribute;
import licet.policy.model.Links;
import licet.policy.model.Refusal;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.TextFields;
import licet.runtime.service.ServiceContext;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads a new request from a call, finds its tasks, and stores it. */
final class RequestIntake {
    private static final String KEY = "Idempotency-Key";
    private static final String APPLICATIONS = "applications";
    private static final List<String> FIELDS =
            List.of("userID", "type", "receivedAt", "note", "purpose", "language", APPLICATIONS);

    /** Each request makes work for every application, so a subject can make only so many of one type within {@link #WINDOW}. */
    private static final int MAX_OWN = 10;

    private static final Duration WINDOW = Duration.ofDays(30);

    private final ServiceContext context;
    private final RequestDesk desk;
    private final TaskFinder finder;
    private final ZoneId zone;

    RequestIntake(ServiceContext context, RequestDesk desk, TaskFinder finder) {
        this.context = context;
        this.desk = desk;
        this.finder = finder;
        zone = ZoneId.of(context.reading().getOrDefault("timeZone", "UTC"));
    }

    /** Returns the stored request, which is an earlier one if the call repeats that. */
    SubjectRequest take(Call call) throws IOException {
        JsonNode body = call.json();
        ObjectNode texts = TextFields.read(
                body.isObject()
                        ? body.<ObjectNode>deepCopy().remove(List.of("userID", "receivedAt", APPLICATIONS))
                        : body,
                FIELDS);
        Caller caller = call.caller();
        boolean own = caller.role() == Role.SUBJECT;
        String named = Names.optional("userID", body.get("userID"));
        if (named == null && !own) {
            throw new Refusal("userID", "is needed, to say whose request this is");
        }
        String subject = named == null ? caller.name() : call.permitted(named);
        Right type = Keyed.parse("type", texts.path("type").asText(), Right.values());
        String note = StringUtils.defaultIfEmpty(texts.path("note").asText(), null);
        if (type == Right.RECTIFICATION && note == null) {
            throw new Refusal("note", "a rectification needs one, which says what is wrong and what is right");
        }
        for (String field : List.of("receivedAt", APPLICATIONS)) {
            if (own && body.hasNonNull(field)) {
                throw new Refusal(field, "only a controller can give this");
            }
        }
        long now = desk.now();
        long receivedAt = receivedAt(body.path("receivedAt"), now);
        List<String> added = applications(body.path(APPLICATIONS));
        String purpose = purpose(texts.path("purpose").asText(), type);
        String tag = texts.path("language").asText();
        Language language =
                !tag.isEmpty() ? call.languages().named("language", tag) : own ? call.language() : Language.ENGLISH;

        String key = call.header(KEY);
        String id = context.secret()
                .pseudonym(String.join(
                        "\n",
                        "request",
                        caller.signature(),
                        subject,
                        key.isBlank() ? UUID.randomUUID().toString() : Names.of(KEY, key)));
        if (desk.find(id).isEmpty()) {
            if (own) {
                requireFew(subject, type, now);
            }
            List<String> ids = desk.idsOf(subject);
            List<String> pseudonyms = Stream.concat(Stream.of(Links.folded(subject)), ids.stream())
                    .distinct()
                    .map(context.secret()::pseudonym)
                    .toList();
            TaskFinder.Found found = finder.find(ids, added, now);
            // A request that is made after an erasure must not look as if that covered it.
            long at = Math.max(
                    now,
                    pseudonyms.stream()
                                    .mapToLong(context.erasures()::timeOf)
                                    .max()
                                    .orElseThrow()
                            + 1);
            desk.add(new SubjectRequest(
                    new Opening(id, type, receivedAt, zone.getId(), pseudonyms, language.tag(), purpose),
                    found.ids(),
                    note,
                    found.recipients(),
                    found.tasks(),
                    List.of(new Step(Step.Kind.OPENED, at, caller.signature(), null, null, null)),
                    0));
        }
        SubjectRequest stored = desk.find(id).orElseThrow();
        if (stored.type() != type
                || !Objects.equals(stored.opening().purpose(), purpose)
                || (!stored.userIDs().isEmpty() && !Objects.equals(stored.note(), note))) {
            throw new Refusal(KEY, "has been used for another request of this subject; a new request needs a new key");
        }
        return stored;
    }

    private void requireFew(String subject, Right type, long now) {
        if (desk.all(desk.of(subject)
                                .and(request -> request.type() == type && request.openedAt() > now - WINDOW.toMillis()))
                        .size()
                >= MAX_OWN) {
            throw new Problem(
                    409,
                    "you have made %d requests for %s within %d days, which is the limit here; write to the organisation to make another"
                            .formatted(MAX_OWN, type.key(), WINDOW.toDays()));
        }
    }

    private long receivedAt(JsonNode written, long now) {
        if (written.isMissingNode() || written.isNull()) {
            return now;
        }
        String text = requireNonNull(Names.optional("receivedAt", written));
        long at = Times.parse("receivedAt", text.matches("\\d{4}-\\d\\d-\\d\\d") ? text + "T12:00" : text, zone);
        DueDate days = new DueDate(at, zone, false);
        if (days.dayOf(at).isAfter(days.dayOf(now))) {
            throw new Refusal("receivedAt", Refusal.quote(text) + " is in the future");
        } else if (days.dayOf(at).getYear() < 2000) {
            throw new Refusal("receivedAt", Refusal.quote(text) + " is before 2000; write a date such as 2026-03-12");
        }
        return Math.min(at, now);
    }

    private static List<String> applications(JsonNode written) {
        if (!written.isArray() && !written.isMissingNode() && !written.isNull()) {
            throw new Refusal(APPLICATIONS, "must be a list of names");
        } else if (written.size() > SubjectRequest.MAX_TASKS) {
            throw new Refusal(APPLICATIONS, "is longer than the limit of " + SubjectRequest.MAX_TASKS);
        }
        return written.valueStream()
                .map(name -> Names.optional(APPLICATIONS, name))
                .filter(Objects::nonNull)
                .toList();
    }

    /** A misspelt purpose would make an objection that stops nothing. */
    private @Nullable String purpose(String written, Right type) {
        if (written.isEmpty()) {
            return null;
        }
        if (type != Right.OBJECTION) {
            throw new Refusal("purpose", "only an objection has one");
        }
        Vocabulary vocabulary = context.engine().vocabulary();
        String property = Attribute.PURPOSE.property();
        String iri = vocabulary
                .resolve(property, Spelling.term(property, Names.of("purpose", written)))
                .name();
        if (!vocabulary.hierarchy().ancestors(iri).contains(vocabulary.range(property))) {
            throw new Refusal(
                    "purpose",
                    Refusal.quote(written)
                            + " is not a purpose of the vocabulary; leave it out to object to every purpose");
        }
        return Spelling.shorten(iri);
    }
}
