package licet.runtime.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import licet.formats.input.InputOptions;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.json.Times;
import licet.policy.language.Language;
import licet.policy.language.Languages;
import licet.policy.model.Limits;
import licet.policy.model.Links;
import licet.policy.model.Refusal;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.http.QuotedQualityCSV;
import org.jspecify.annotations.Nullable;

/** An authenticated request, and its reply. */
public final class Call {
    /** Writes a reply of any length. */
    @FunctionalInterface
    public interface Streaming {
        void to(OutputStream out) throws IOException;
    }

    /** A longer reply waits for its client in a file. */
    private static final int MAX_REPLY_IN_MEMORY = 256 << 10;

    /** The JDK copies each write to a file through native memory of that size, which the thread then keeps. */
    private static final int SPOOL_WRITE_BYTES = 1 << 15;

    private final Context context;
    private final Caller caller;
    private final Runnable authenticate;

    private final Function<String, List<String>> lookUp;
    private final BiConsumer<Audit, Collection<String>> trail;
    private @Nullable Map<String, List<String>> ids;

    Call(
            Context context,
            Caller caller,
            Runnable authenticate,
            Function<String, List<String>> lookUp,
            BiConsumer<Audit, Collection<String>> trail) {
        this.lookUp = lookUp;
        this.trail = trail;
        this.context = context;
        this.caller = caller;
        this.authenticate = authenticate;
    }

    public Caller caller() {
        return caller;
    }

    /** Whether a reply without an end may go on: the token is still good, and the server is not stopping. */
    public boolean isStillSignedIn() {
        try {
            authenticate.run();
            return true;
        } catch (Problem e) {
            return false;
        }
    }

    /** A part of the path, as a canonical ID. */
    public String path(String name) {
        return Names.of(name, context.pathParam(name));
    }

    /** The subject that the path names, whom the caller may see. */
    public String subject() {
        return permitted(path("subject"));
    }

    /** All IDs of a subject's person, with that one first. They are looked up once for each request. */
    public List<String> idsOf(String subject) {
        ids = ids == null ? new HashMap<>() : ids;
        return ids.computeIfAbsent(subject, lookUp);
    }

    /** Records in the audit trail what only the request's body shows. */
    public void audit(Audit action, Collection<String> subjects) {
        trail.accept(action, subjects);
    }

    /** The subject, if the caller may see that subject's data. */
    public String permitted(String subject) {
        if (caller.role() == Role.SUBJECT
                && !Links.folded(caller.name()).equals(Links.folded(subject))
                && !idsOf(caller.name()).contains(Links.folded(subject))) {
            throw new Problem(403, "a subject's token gives access to that subject's own data only");
        }
        return subject;
    }

    /** Every value of a query parameter. */
    public List<String> queries(String name) {
        return context.queryString() == null ? List.of() : context.queryParams(name);
    }

    /** A query parameter that may be given once. */
    public Optional<String> query(String name) {
        List<String> values = queries(name);
        if (values.size() > 1) {
            throw new Refusal(name, "is given more than once");
        }
        return values.stream().findFirst();
    }

    /** A query parameter that is true or false, and false if it is absent. */
    public boolean flag(String name) {
        String value = query(name).orElse("false");
        if (!value.equals("true") && !value.equals("false")) {
            throw new Refusal(name, Refusal.quote(value) + " is not one of [true, false]");
        }
        return value.equals("true");
    }

    /** The time zone that the query names. */
    public Optional<ZoneId> zone() {
        return query("timeZone")
                .map(id -> new InputOptions(InputOptions.Content.EVENTS, null, Map.of("timeZone", id)).zone());
    }

    /** A query parameter that is a time, in epoch milliseconds. */
    public Optional<Long> time(String name) {
        ZoneId zone = zone().orElse(null);
        // An offset's plus sign arrives as a space unless the client escapes it.
        return query(name)
                .map(text ->
                        Times.parse(name, text.replaceFirst("(:\\d\\d(?:\\.\\d+)?) (\\d\\d:?\\d\\d)$", "$1+$2"), zone));
    }

    /** Empty if the request has none. */
    public String header(String name) {
        return Objects.requireNonNullElse(context.header(name), "");
    }

    /** The media types of the Accept header, without parameters, most wanted first. */
    public List<String> accepted() {
        QuotedQualityCSV types = new QuotedQualityCSV();
        types.addValue(header("Accept").isBlank() ? "*/*" : header("Accept"));
        return types.getValues().stream()
                .map(type -> type.replaceFirst(";.*", "").toLowerCase(Locale.ROOT))
                .toList();
    }

    /** The language that the caller reads. */
    public Language language() {
        return Site.of(context).language(context);
    }

    /** The installation's languages. */
    public Languages languages() {
        return Site.of(context).languages();
    }

    /** Where people reach this installation, without a slash at the end. */
    public String siteUrl() {
        return Site.of(context).url(context);
    }

    public String contentType() {
        return header("Content-Type");
    }

    PacedRequest request() {
        return Objects.requireNonNull(context.attribute(PacedRequest.ATTRIBUTE));
    }

    /** The body, which fails with status 413 past the limit. */
    public InputStream body() throws IOException {
        if (context.req().getContentLengthLong() > Limits.BODY_BYTES) {
            throw tooLarge();
        }
        return BoundedInputStream.builder()
                .setInputStream(context.req().getInputStream())
                .setMaxCount(Limits.BODY_BYTES + 1L)
                .setOnMaxCount((max, count) -> {
                    throw tooLarge();
                })
                .get();
    }

    /** The body, for a reader that has limits of its own. */
    public InputStream unlimitedBody() throws IOException {
        return context.req().getInputStream();
    }

    /** A body that is one JSON value. */
    public JsonNode json() throws IOException {
        return Json.parse(body().readNBytes(Limits.RECORD_BYTES + 1));
    }

    /** The parameter {@code limit}. */
    public int limit(int usual, int most) {
        String limit = query("limit").orElse(Integer.toString(usual));
        if (!limit.matches("[1-9]\\d{0,8}") || Integer.parseInt(limit) > most) {
            throw new Refusal("limit", Refusal.quote(limit) + " is not a number from 1 to " + most);
        }
        return Integer.parseInt(limit);
    }

    public static Problem tooLarge() {
        return new Problem(
                413,
                "the body is larger than the limit of " + Limits.BODY_BYTES
                        + " bytes, and only a part of it may be stored; send it in parts, or with 'licet import'");
    }

    public void reply(JsonNode body) {
        reply(200, "application/json", Json.bytes(body));
    }

    /** Replies with a record, or a map or list of them, as JSON. */
    public void reply(Object body) {
        reply(Json.MAPPER.<JsonNode>valueToTree(body));
    }

    public void reply(int status, String contentType, byte[] body) {
        context.status(status).contentType(contentType);
        if (body.length <= MAX_REPLY_IN_MEMORY) {
            context.result(body);
            return;
        }
        Spool spool = null;
        try {
            spool = new Spool();
            OutputStream out = spool.out();
            for (int from = 0; from < body.length; from += SPOOL_WRITE_BYTES) {
                out.write(body, from, Math.min(SPOOL_WRITE_BYTES, body.length - from));
            }
            // Javalin sends this once the handler has returned, and closes it.
            context.result(spool.in());
        } catch (IOException e) {
            // A full disk must not cost the caller the reply to a write that is already stored.
            IOUtils.closeQuietly(spool);
            context.result(body);
        }
    }

    /** Whether a write may go ahead: it has no {@code If-Match}, or that names the tag of what is there now. */
    public boolean matches(String tag) {
        String expected = header("If-Match").strip();
        return expected.isEmpty() || expected.equals("*") || expected.contains('"' + tag + '"');
    }

    /** Names the state of what the reply shows, for a later {@code If-Match}. */
    public void replyTag(String tag) {
        replyHeader("ETag", '"' + tag + '"');
    }

    public void replyHeader(String name, String value) {
        context.header(name, value);
    }

    /** Streams a reply that a browser saves. The file's name must not come from a user. */
    public void download(String fileName, String contentType, Streaming streaming) throws IOException {
        replyHeader("Content-Disposition", "attachment; filename=\"" + fileName + "\"");
        stream(contentType, streaming);
    }

    /** Streams a reply. If that fails midway the connection is cut, so that no client takes a part for the whole. */
    public void stream(String contentType, Streaming streaming) throws IOException {
        context.contentType(contentType);
        if (context.method().equals(HandlerType.HEAD)) {
            // Nothing would be sent, and so a stream without an end would never notice that its client has gone.
            context.res().flushBuffer();
            return;
        }
        try {
            OutputStream out = new BufferedOutputStream(context.res().getOutputStream(), 1 << 15);
            streaming.to(out);
            out.flush();
        } catch (IOException | RuntimeException e) {
            if (context.res().isCommitted()) {
                ServletContextRequest.getServletContextRequest(context.req())
                        .getConnectionMetaData()
                        .getConnection()
                        .getEndPoint()
                        .close(e);
            } else {
                context.res().resetBuffer();
                context.res().setCharacterEncoding((String) null);
                context.res().setHeader("Content-Disposition", null);
            }
            throw e;
        }
    }
}
