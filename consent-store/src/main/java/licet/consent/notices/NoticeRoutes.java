package licet.consent.notices;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.policy.notice.NoticeBook;
import licet.policy.notice.NoticeBook.Edition;
import licet.policy.notice.NoticeVersion;
import licet.policy.notice.Publication;
import licet.policy.notice.Widening;
import licet.runtime.auth.Role;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.service.ServiceContext;
import licet.subjects.Subjects;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** The routes that publish, show and retire notices. */
public final class NoticeRoutes {
    private static final String ONE = "/v1/notices/{notice}";

    private final Subjects subjects;
    private final ServiceContext service;
    private final RetirementSweep sweep;

    public NoticeRoutes(Subjects subjects, ServiceContext service, RetirementSweep sweep) {
        this.sweep = sweep;
        this.subjects = subjects;
        this.service = service;
    }

    public void addTo(Routes routes) {
        routes.add("listNotices", this::list);
        routes.open(HandlerType.GET, ONE, this::show);
        routes.add("putNotice", this::publish);
        routes.add("getNoticeHistory", this::history);
        routes.add("retireNotice", this::retire);
        routes.add("listOutdated", this::outdated);
        routes.add("countAnswers", this::answers);
    }

    private void list(Call call) throws IOException {
        NoticeBook book = freshBook();
        String format = call.query("format").orElse("json");
        if (format.equals("jsonl")) {
            call.stream("application/x-ndjson", out -> {
                for (Edition edition : book.ids().stream()
                        .flatMap(id -> book.history(id).stream())
                        .toList()) {
                    out.write(Json.bytes(edition.json()));
                    out.write('\n');
                }
            });
            return;
        } else if (!format.equals("json")) {
            throw new Refusal("format", Refusal.quote(format) + " is not one of [json, jsonl]");
        }
        call.reply(items(book.ids().stream()
                .map(id -> Objects.requireNonNullElseGet(book.current(id), () -> Iterables.getLast(book.history(id)))
                        .json())));
    }

    /** Every page view of a site may ask, so it waits for the log only if it would otherwise find nothing. */
    private void show(Context context) {
        context.header("Access-Control-Allow-Origin", "*").header("Access-Control-Expose-Headers", "ETag");
        String id = context.pathParam("notice");
        String version = context.queryParam("version");
        Function<NoticeBook, @Nullable Edition> find =
                book -> version == null ? book.current(id) : book.edition(id, version);
        Edition edition = Optional.ofNullable(find.apply(subjects.store().notices()))
                .or(() -> Optional.ofNullable(find.apply(freshBook())))
                .orElseThrow(() -> missing(id, version));
        context.header("ETag", '"' + edition.notice().version() + (edition.retiredAt() == null ? "" : "-retired") + '"')
                .header("Cache-Control", "no-cache")
                .header("X-Content-Type-Options", "nosniff")
                .contentType("application/json")
                .result(Json.bytes(edition.json()));
    }

    private void publish(Call call) throws IOException {
        String id = call.path("notice");
        ArrayNode warnings = Json.MAPPER.createArrayNode();
        NoticeVersion notice = NoticeVersion.read(
                id,
                call.json(),
                service.engine(),
                warning -> warnings.addObject().put("line", 1).put("warning", warning));
        NoticeBook book = freshBook();
        if (!call.matches(book.tag(id))) {
            throw changed();
        }
        requireNotRetired(book, notice);
        List<NoticeVersion> live = book.history(id).stream()
                .filter(edition -> edition.retiredAt() == null)
                .map(Edition::notice)
                .toList();
        List<String> wider = new Widening(service.engine()).wider(live, notice);
        boolean changed = !notice.version().equals(book.tag(id));
        ObjectNode reply = Json.object()
                .put("notice", id)
                .put("version", notice.version())
                .put("changed", changed)
                .<ObjectNode>set("wider", Json.MAPPER.valueToTree(wider))
                .set("warnings", warnings);
        if (call.flag("dryRun")) {
            reply.put("dryRun", true)
                    .put("outdated", wider.isEmpty() ? 0 : census().outdatedBy(notice, Iterables.getLast(live)));
            reply.set("content", notice.content());
        } else if (call.caller().role() == Role.PLANNER) {
            throw new Problem(403, "a planner's token publishes nothing; it may only ask with dryRun=true");
        } else if (changed) {
            boolean conditional = call.header("If-Match").contains("\"");
            Publication publication = Publication.of(
                    notice, service.clock().millis(), call.caller().signature(), conditional ? book.tag(id) : null);
            if (!store(publication).has(publication)) {
                throw changed();
            }
        }
        call.replyTag(call.flag("dryRun") ? book.tag(id) : notice.version());
        call.reply(reply);
    }

    private static void requireNotRetired(NoticeBook book, NoticeVersion notice) {
        Edition same = book.edition(notice.id(), notice.version());
        if (same != null && same.retiredAt() != null) {
            throw new Problem(
                    409,
                    "this is the version " + notice.version()
                            + ", which has been retired for good; change its text to publish a new one");
        }
    }

    private static Problem changed() {
        return new Problem(412, "the notice has changed since it was read, so nothing was published; read it again");
    }

    private void history(Call call) {
        NoticeBook book = freshBook();
        String id = call.path("notice");
        if (book.history(id).isEmpty()) {
            throw missing(id, null);
        }
        call.replyTag(book.tag(id));
        call.reply(items(book.history(id).stream()
                .map(edition -> edition.json()
                        .put("publishedBy", edition.first().by())
                        .put("identity", edition.first().identity()))));
    }

    private void retire(Call call) {
        String id = call.path("notice");
        String version = call.query("version")
                .orElseThrow(() -> new Refusal("version", "is missing; name the version to retire"));
        long now = service.clock().millis();
        long at = call.time("at").orElse(now);
        if (at > now) {
            throw new Refusal("at", "is in the future; a version is retired now, or as of an earlier time");
        }
        NoticeBook book = freshBook();
        Edition edition = Optional.ofNullable(book.edition(id, version)).orElseThrow(() -> missing(id, version));
        if (edition.retiredAt() == null) {
            if (!call.matches(book.tag(id))) {
                throw new Problem(
                        412, "the notice has changed since it was read, so nothing was retired; read it again");
            }
            edition = requireNonNull(store(Publication.retiring(
                            edition.notice(), at, call.caller().signature()))
                    .edition(id, version));
        }
        long ended = sweep.endAll(call.caller().signature());
        call.reply(Json.object()
                .put("notice", id)
                .put("version", version)
                .put("retiredAt", edition.retiredAt())
                .put("ended", ended));
    }

    private void outdated(Call call) throws IOException {
        NoticeVersion notice = current(call);
        call.stream(
                "application/x-ndjson",
                out -> census().forEachOutdated(
                                notice,
                                subject -> Uncheck.run(() -> {
                                    out.write(Json.bytes(Json.object().put("userID", subject)));
                                    out.write('\n');
                                })));
    }

    private void answers(Call call) {
        NoticeVersion notice = current(call);
        call.reply(Json.object()
                .put("version", notice.version())
                .set("choices", Json.MAPPER.valueToTree(census().answers(notice))));
    }

    private NoticeVersion current(Call call) {
        subjects.awaitFresh(waiting -> true);
        String id = call.path("notice");
        return Optional.ofNullable(subjects.store().notices().current(id))
                .orElseThrow(() -> missing(id, null))
                .notice();
    }

    private NoticeBook store(Publication publication) {
        service.cluster().append(new ChangeLog(service.cluster(), service.secret()).record(publication));
        return freshBook();
    }

    private NoticeBook freshBook() {
        subjects.awaitLog();
        return subjects.store().notices();
    }

    private NoticeCensus census() {
        return new NoticeCensus(
                subjects.store(), service.engine(), service.clock().millis());
    }

    private static ObjectNode items(Stream<ObjectNode> items) {
        ObjectNode reply = Json.object();
        return reply.put("total", reply.putArray("items").addAll(items.toList()).size());
    }

    static Problem missing(String notice, @Nullable String version) {
        return new Problem(
                404,
                "the notice " + Refusal.quote(notice) + " has no "
                        + (version == null ? "version in force" : "version " + Refusal.quote(version)));
    }
}
