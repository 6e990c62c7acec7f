package licet.transparency.requests;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import licet.policy.json.Json;
import licet.policy.language.Language;
import org.jspecify.annotations.Nullable;

/**
 * A request as the API shows it.
 *
 * @param licet what Licet has done about its own records; null for a rectification
 * @param steps empty for the person, since it names the staff
 */
record RequestView(
        String id,
        Right type,
        SubjectRequest.State state,
        @Nullable String userID,
        List<String> userIDs,
        long receivedAt,
        String due,
        boolean overdue,
        boolean dueSoon,
        @Nullable String note,
        @Nullable String purpose,
        String language,
        @Nullable Extended extension,
        @Nullable Refused refusal,
        @Nullable Long closedAt,
        @Nullable Long erasedAt,
        @Nullable Part licet,
        List<Task> tasks,
        List<Proven> steps) {
    /** A controller's decision. */
    record Extended(long at, String reason) {}

    /** A controller's decision or, {@code byErasure}, the end that the person's erasure has put to the request. */
    record Refused(long at, String reason, boolean byErasure) {}

    /** Licet's own part. */
    record Part(TaskState state, @Nullable Long at) {}

    /** A step, with the identity under which the ledger proves it. */
    record Proven(
            String identity,
            Step.Kind step,
            long at,
            String by,
            @Nullable String application,
            @Nullable TaskState outcome) {}

    static ObjectNode of(SubjectRequest request, long now, boolean withSteps) {
        Opening opening = request.opening();
        DueDate deadline = request.deadline();
        List<Proven> steps = new ArrayList<>();
        for (Step step : withSteps ? request.steps() : List.<Step>of()) {
            steps.add(new Proven(
                    StepPublisher.identity(request, steps.size()),
                    step.kind(),
                    step.at(),
                    step.by(),
                    step.application(),
                    step.outcome()));
        }
        return Json.MAPPER.valueToTree(new RequestView(
                opening.id(),
                opening.type(),
                request.state(),
                request.userIDs().isEmpty() ? null : request.userIDs().get(0),
                request.userIDs(),
                opening.receivedAt(),
                deadline.due().toString(),
                request.waits() && deadline.hasPassed(now),
                request.waits() && deadline.isNear(now),
                request.note(),
                opening.purpose(),
                opening.language(),
                request.step(Step.Kind.EXTENDED)
                        .map(step -> new Extended(step.at(), requireNonNull(step.reason())))
                        .orElse(null),
                refusal(request),
                request.closing().map(Step::at).orElse(null),
                request.step(Step.Kind.ERASED).map(Step::at).orElse(null),
                ownPart(request),
                request.tasks(),
                steps));
    }

    private static @Nullable Refused refusal(SubjectRequest request) {
        return request.step(Step.Kind.REFUSED)
                .map(step -> new Refused(
                        step.at(),
                        requireNonNullElse(step.reason(), AnswerPage.endedByErasure(Language.ENGLISH)),
                        request.wasCutShort()))
                .orElse(null);
    }

    private static @Nullable Part ownPart(SubjectRequest request) {
        return request.type() == Right.RECTIFICATION
                ? null
                : request.ownPart()
                        .map(step -> new Part(
                                step.kind() == Step.Kind.HELD ? TaskState.RETAINED : TaskState.DONE, step.at()))
                        .orElse(new Part(TaskState.OPEN, null));
    }
}
