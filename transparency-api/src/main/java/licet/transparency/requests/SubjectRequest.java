package licet.transparency.requests;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.model.Refusal;
import licet.runtime.consentlog.Erasures;
import licet.runtime.http.Problem;
import org.jspecify.annotations.Nullable;

/**
 * A request at one moment, and the rules by which it changes. It reads no clock and does no I/O.
 *
 * <p>Every change returns an equal request if it has been made already. That lets a caller repeat it, and lets {@link RequestDesk} find out whether its write counted.
 *
 * @param userIDs empty once the person is erased and the request is closed
 * @param recipients the terms that the person's logged uses state, as of the opening
 * @param published how many of the steps have been given to the audit trail and the feed
 */
record SubjectRequest(
        Opening opening,
        List<String> userIDs,
        @Nullable String note,
        List<String> recipients,
        List<Task> tasks,
        List<Step> steps,
        int published) {
    static final Duration FILE_LIFE = Duration.ofDays(30);

    /** The most that a controller can bring a request to. Licet's own findings are never cut. */
    static final int MAX_TASKS = 1_000;

    private static final int MAX_STEPS = 5_000;

    /** Whether it has been answered. */
    enum State implements Keyed {
        OPEN,
        COMPLETED,
        REFUSED
    }

    String id() {
        return opening.id();
    }

    Right type() {
        return opening.type();
    }

    Optional<Step> step(Step.Kind kind) {
        return steps.stream().filter(step -> step.kind() == kind).findFirst();
    }

    boolean has(Step.Kind kind) {
        return step(kind).isPresent();
    }

    long openedAt() {
        return steps.get(0).at();
    }

    /** The step that completed or refused it. */
    Optional<Step> closing() {
        return step(Step.Kind.COMPLETED).or(() -> step(Step.Kind.REFUSED));
    }

    State state() {
        return closing()
                .map(step -> step.kind() == Step.Kind.COMPLETED ? State.COMPLETED : State.REFUSED)
                .orElse(State.OPEN);
    }

    boolean waits() {
        return closing().isEmpty();
    }

    /** Whether the person's erasure ended it before it was answered. */
    boolean wasCutShort() {
        return step(Step.Kind.REFUSED).filter(step -> step.reason() == null).isPresent();
    }

    DueDate deadline() {
        return new DueDate(opening.receivedAt(), ZoneId.of(opening.timeZone()), has(Step.Kind.EXTENDED));
    }

    /** Whether it is open past its deadline, or was closed only after that. */
    boolean missedDeadline(long now) {
        return deadline().hasPassed(closing().map(Step::at).orElse(now));
    }

    Optional<Task> task(String application) {
        return tasks.stream()
                .filter(task -> task.application().equals(application))
                .findFirst();
    }

    /** The step that says what Licet has done about its own records; empty if it has not yet. */
    Optional<Step> ownPart() {
        return type() == Right.ERASURE
                ? step(Step.Kind.ERASED).or(() -> step(Step.Kind.HELD))
                : step(Step.Kind.CARRIED_OUT);
    }

    /** Licet's records say what happened, so it has nothing to rectify. */
    boolean needsOwnPart() {
        return waits() && type() != Right.RECTIFICATION && ownPart().isEmpty();
    }

    /** With a step of Licet's own, which happens once. */
    SubjectRequest noting(Step.Kind kind, long now) {
        return has(kind) ? this : with(Step.own(kind, now));
    }

    SubjectRequest extended(String reason, String by, long now) {
        Optional<Step> earlier = step(Step.Kind.EXTENDED);
        if (earlier.filter(step -> isSameText(step.reason(), reason)).isPresent()) {
            return this;
        }
        requireOpen();
        if (earlier.isPresent()) {
            throw new Problem(
                    409,
                    "a request can be extended only once, and this one has been, to "
                            + deadline().due());
        } else if (deadline().hasPassed(now)) {
            throw new Problem(
                    409,
                    "a request can be extended only within its first month, which ended on "
                            + deadline().due());
        }
        return with(new Step(Step.Kind.EXTENDED, now, by, null, null, reason));
    }

    SubjectRequest refused(String reason, String by, long now) {
        if (!wasCutShort()
                && step(Step.Kind.REFUSED)
                        .filter(step -> isSameText(step.reason(), reason))
                        .isPresent()) {
            return this;
        }
        requireOpen();
        return with(new Step(Step.Kind.REFUSED, now, by, null, null, reason));
    }

    /** With a task for an application, unless it has one. */
    SubjectRequest withTaskFor(String application, String by, long now) {
        if (task(application).isPresent()) {
            return this;
        }
        requireRoom();
        if (tasks.size() >= MAX_TASKS) {
            throw new Problem(409, "this request has reached the limit of " + MAX_TASKS + " tasks");
        }
        return with(
                Task.open(application, Task.Why.ADDED),
                new Step(Step.Kind.TASK_ADDED, now, by, application, null, null));
    }

    /** With an application's answer. {@code correcting} lets it replace an earlier one while the request is open. */
    SubjectRequest answered(
            String application,
            TaskState outcome,
            @Nullable String remark,
            @Nullable String ground,
            boolean correcting,
            String by,
            long now) {
        Task task = requireTask(application);
        if (task.state() == outcome && isSameText(task.note(), remark) && isSameText(task.ground(), ground)) {
            return this;
        }
        requireRoom();
        if (!task.waits() && !correcting) {
            throw new Problem(
                    409,
                    "this task has been answered as " + task.state().key() + ", and only a controller can change that");
        }
        Long at = outcome == TaskState.OPEN ? null : now;
        return with(
                new Task(application, task.why(), outcome, at, remark, ground, task.file()),
                new Step(at == null ? Step.Kind.TASK_ADDED : Step.Kind.ANSWERED, now, by, application, outcome, null));
    }

    /** With an application's file, in place of any earlier one. */
    SubjectRequest withFile(String application, Task.Attachment file, String by, long now) {
        Task task = requireTask(application);
        if (file.equals(task.file())) {
            return this;
        }
        requireRoom();
        if (!type().givesData()) {
            throw new Problem(
                    409, "only a request for access or portability takes files, and this one is for " + type().key());
        } else if (!task.waits()) {
            throw new Problem(409, "this task has been answered; send its file before its state");
        }
        return with(task.with(file), new Step(Step.Kind.FILE_ADDED, now, by, application, null, null));
    }

    SubjectRequest publishedUpTo(int count) {
        return new SubjectRequest(opening, userIDs, note, recipients, tasks, steps, count);
    }

    /** With all that follows by itself: from the person's erasure, from the last answer, and from time. Every read passes here, so nobody sees what is only waiting to be deleted. */
    SubjectRequest settled(Erasures erasures, long now) {
        long erasedAt =
                opening.pseudonyms().stream().mapToLong(erasures::timeOf).max().orElse(0);
        SubjectRequest request = erasedAt >= openedAt() ? noting(Step.Kind.ERASED, erasedAt) : this;
        boolean erased = request.has(Step.Kind.ERASED);
        long last = request.steps.stream().mapToLong(Step::at).max().orElseThrow();
        if (request.waits() && erased && type() != Right.ERASURE) {
            request = request.noting(Step.Kind.REFUSED, last);
        } else if (request.waits() && request.isAnswered()) {
            request = request.noting(Step.Kind.COMPLETED, last);
        }
        Step closing = request.closing().orElse(null);
        if (closing == null) {
            return request;
        }
        return erased
                ? request.anonymous()
                : now >= closing.at() + FILE_LIFE.toMillis() ? request.withoutFiles() : request;
    }

    /** A rectification that no system has been asked about has not been made. */
    private boolean isAnswered() {
        return !needsOwnPart()
                && tasks.stream().noneMatch(Task::waits)
                && !(type() == Right.RECTIFICATION && tasks.isEmpty());
    }

    private SubjectRequest withoutFiles() {
        return new SubjectRequest(
                opening,
                userIDs,
                note,
                recipients,
                tasks.stream().map(task -> task.with(null)).toList(),
                steps,
                published);
    }

    /** Grounds, reasons and recipients are outcomes, which the answer must go on stating. They only lose the IDs. */
    private SubjectRequest anonymous() {
        if (userIDs.isEmpty()) {
            return this;
        }
        Pattern ids = Pattern.compile(userIDs.stream()
                .sorted(Comparator.comparing(String::length).reversed())
                .map(Pattern::quote)
                .collect(Collectors.joining("|", "(?iu)(?<![\\p{L}\\p{N}])(?:", ")(?![\\p{L}\\p{N}])")));
        return new SubjectRequest(
                opening,
                List.of(),
                null,
                recipients.stream()
                        .map(term -> requireNonNull(without(ids, term)))
                        .distinct()
                        .toList(),
                tasks.stream()
                        .map(task -> new Task(
                                task.application(),
                                task.why(),
                                task.state(),
                                task.answeredAt(),
                                null,
                                without(ids, task.ground()),
                                null))
                        .toList(),
                steps.stream()
                        .map(step -> new Step(
                                step.kind(),
                                step.at(),
                                step.by(),
                                step.application(),
                                step.outcome(),
                                without(ids, step.reason())))
                        .toList(),
                published);
    }

    private static @Nullable String without(Pattern ids, @Nullable String text) {
        return text == null ? null : ids.matcher(text).replaceAll("…");
    }

    /** The texts of an anonymous request are not as they were written, so any text counts as a repeat. */
    private boolean isSameText(@Nullable String stored, @Nullable String written) {
        return userIDs.isEmpty() || Objects.equals(stored, written);
    }

    private Task requireTask(String application) {
        return task(application)
                .orElseThrow(() -> new Problem(
                        404,
                        "this request has no task for " + Refusal.quote(application) + "; a controller can add one"));
    }

    private void requireOpen() {
        if (!waits()) {
            throw new Problem(409, "this request is " + state().key() + ", and can no longer be changed");
        }
    }

    private void requireRoom() {
        requireOpen();
        if (steps.size() >= MAX_STEPS) {
            throw new Problem(409, "this request has reached the limit of " + MAX_STEPS + " steps");
        }
    }

    private SubjectRequest with(Step step) {
        return new SubjectRequest(
                opening,
                userIDs,
                note,
                recipients,
                tasks,
                Stream.concat(steps.stream(), Stream.of(step)).toList(),
                published);
    }

    private SubjectRequest with(Task changed, Step step) {
        List<Task> all = Stream.concat(
                        tasks.stream().filter(task -> !task.application().equals(changed.application())),
                        Stream.of(changed))
                .sorted(Comparator.comparing(Task::application))
                .toList();
        return new SubjectRequest(opening, userIDs, note, recipients, all, steps, published).with(step);
    }
}
