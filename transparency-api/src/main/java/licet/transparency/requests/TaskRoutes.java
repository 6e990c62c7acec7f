package licet.transparency.requests;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.model.Links;
import licet.policy.model.Refusal;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.http.TextFields;
import licet.subjects.Subjects;
import licet.transparency.query.Filter;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The routes by which applications, and controllers on their behalf, fetch and answer tasks. */
record TaskRoutes(RequestDesk desk, Subjects subjects, FollowUp followUp) {
    private static final int MAX_FILE_BYTES = 16 << 20;

    /** Every answer is in each of its request's records, and a record has to fit Kafka's limit. */
    private static final int MAX_TEXT_LENGTH = 1_000;

    private static final Map<String, String> EXTENSIONS = Map.of(
            "application/json",
            ".json",
            "application/x-ndjson",
            ".jsonl",
            "text/csv",
            ".csv",
            "text/plain",
            ".txt",
            "application/pdf",
            ".pdf",
            "application/zip",
            ".zip",
            "application/xml",
            ".xml",
            "text/xml",
            ".xml",
            "text/html",
            ".html");

    /**
     * A task as its application sees it.
     *
     * @param note the request's
     * @param held a legal hold stands on the person's records
     */
    record Assignment(
            String request,
            String application,
            Right type,
            String due,
            boolean overdue,
            List<String> userIDs,
            @Nullable String note,
            @Nullable String purpose,
            boolean held) {}

    void addTo(Routes routes) {
        routes.add("listTasks", this::list);
        routes.add("answerTask", this::answer);
        routes.add("putTaskFile", this::attach);
    }

    private void list(Call call) {
        List<String> named = Filter.names(call, "process");
        named.forEach(name -> requireOwn(call, name));
        List<Map.Entry<SubjectRequest, String>> tasks = desk.all(SubjectRequest::waits).stream()
                .flatMap(request -> request.tasks().stream()
                        .filter(Task::waits)
                        .map(Task::application)
                        .filter(name -> isOwn(call.caller(), name) && (named.isEmpty() || named.contains(name)))
                        .map(name -> Map.entry(request, name)))
                .toList();
        Set<String> held =
                tasks.isEmpty() ? Set.of() : subjects.store().erasing().held();
        Listing.reply(call, 1_000, tasks, task -> Listing.placeOf(task.getKey()) + task.getValue(), task -> {
            SubjectRequest request = task.getKey();
            return Json.MAPPER.valueToTree(new Assignment(
                    request.id(),
                    task.getValue(),
                    request.type(),
                    request.deadline().due().toString(),
                    request.missedDeadline(desk.now()),
                    presentIds(request),
                    request.note(),
                    request.opening().purpose(),
                    !Collections.disjoint(held, request.opening().pseudonyms())));
        });
    }

    /** An ID that has been unlinked since may be somebody else's, whose data must not be handed over or erased. An erasure leaves no links to go by. */
    private List<String> presentIds(SubjectRequest request) {
        if (request.has(Step.Kind.ERASED)) {
            return request.userIDs();
        }
        List<String> linked = subjects.store().persons().idsOf(request.userIDs().get(0));
        return Stream.concat(
                        linked.stream(), request.userIDs().stream().filter(id -> linked.contains(Links.folded(id))))
                .distinct()
                .toList();
    }

    private void answer(Call call) throws IOException {
        String application = requireOwn(call, call.path("application"));
        ObjectNode body = TextFields.read(call.json(), List.of("state", "note", "ground"));
        TaskState state = Keyed.parse("state", body.path("state").asText(), TaskState.values());
        String note = text(body, "note");
        String ground = text(body, "ground");
        boolean staff = call.caller().role() != Role.APPLICATION;
        if (state == TaskState.OPEN && !staff) {
            throw new Refusal("state", "an application answers with done, nothing-held or retained");
        } else if ((state == TaskState.RETAINED) != (ground != null)) {
            throw new Refusal(
                    "ground",
                    ground == null
                            ? "is needed with the state retained, and the person will read it"
                            : "goes only with the state retained");
        }
        String by = call.caller().signature();
        long now = desk.now();
        reply(
                call,
                application,
                desk.change(
                        call.path("id"),
                        request -> (staff ? request.withTaskFor(application, by, now) : request)
                                .answered(application, state, note, ground, staff, by, now)));
    }

    private static @Nullable String text(ObjectNode body, String field) {
        String text = body.path(field).asText();
        if (text.length() > MAX_TEXT_LENGTH) {
            throw new Refusal(field, "is longer than the limit of " + MAX_TEXT_LENGTH + " characters");
        }
        return text.isEmpty() ? null : text;
    }

    private void attach(Call call) throws IOException {
        String application = requireOwn(call, call.path("application"));
        SubjectRequest request = desk.require(call);
        if (!call.header("Content-Encoding").matches("(?i)|identity")) {
            throw new Problem(415, "a file is handed on as it is sent, so send it without a Content-Encoding");
        }
        byte[] content = call.unlimitedBody().readNBytes(MAX_FILE_BYTES + 1);
        if (content.length > MAX_FILE_BYTES) {
            throw new Problem(
                    413,
                    "the file is larger than the limit of " + MAX_FILE_BYTES
                            + " bytes, and nothing of it was stored; compress it, or say in the task's note how the person gets it");
        } else if (content.length == 0) {
            throw new Refusal("the file is empty; an application that has no data answers with the state nothing-held");
        }
        String type =
                StringUtils.substringBefore(call.contentType(), ";").strip().toLowerCase(Locale.ROOT);
        String name = call.query("name")
                .map(given -> Names.of("name", given))
                .orElse("data" + EXTENSIONS.getOrDefault(type, ""));
        Task.Attachment file = new Task.Attachment(UUID.randomUUID().toString(), name, content.length);
        long now = desk.now();
        UnaryOperator<SubjectRequest> change =
                stored -> stored.withFile(application, file, call.caller().signature(), now);
        // A request that would refuse the file must do so before any of it is stored.
        var unused = change.apply(request);
        desk.log().append(request.id(), file, content);
        reply(call, application, desk.change(request.id(), change));
    }

    private void reply(Call call, String application, SubjectRequest changed) {
        call.reply(followUp.attempt(changed).task(application).orElseThrow());
    }

    private static boolean isOwn(Caller caller, String application) {
        return caller.role() != Role.APPLICATION
                || caller.applications().contains(application)
                || caller.applications().contains(Caller.ANY_APPLICATION);
    }

    private static String requireOwn(Call call, String application) {
        if (!isOwn(call.caller(), application)) {
            throw new Problem(
                    403,
                    "this token is for " + new TreeSet<>(call.caller().applications())
                            + " only, and not for the tasks of " + Refusal.quote(application));
        }
        return application;
    }
}
