package licet.transparency.requests;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Striped;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.model.Refusal;
import licet.runtime.auth.Role;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Erasures;
import licet.runtime.failure.Unavailable;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.service.ServiceContext;
import licet.subjects.Subjects;
import licet.transparency.erasure.ErasureRoutes;
import org.jspecify.annotations.Nullable;

/** Finds and changes requests, as of all that was acknowledged before each call. Safe to share between threads. */
public final class RequestDesk implements ErasureRoutes.Requests {
    private static final int MAX_ATTEMPTS = 20;

    /** The requests that were received in a period. Those that are neither on time nor late are still open, or were ended by an erasure. A figure that is withheld is null. */
    public record Figures(
            @Nullable Long received,
            @Nullable Long onTime,
            @Nullable Long late) {}

    private final RequestLog log;
    private final Subjects subjects;
    private final Secret secret;
    private final Erasures erasures;
    private final InstantSource clock;

    /** They only spare this process's writers from losing to each other. */
    private final Striped<Lock> writers = Striped.lock(64);

    public RequestDesk(ServiceContext context, Subjects subjects) {
        this.subjects = subjects;
        log = new RequestLog(context.cluster());
        secret = context.secret();
        erasures = context.erasures();
        clock = context.clock();
    }

    RequestLog log() {
        return log;
    }

    long now() {
        return clock.millis();
    }

    /** A person's IDs, with the given one first. */
    List<String> idsOf(String subject) {
        subjects.awaitLog();
        return subjects.store().persons().idsOf(subject);
    }

    /** Selects a person's requests. One that was made under an ID that has since been unlinked is not theirs, but an erasure leaves no links to go by. */
    Predicate<SubjectRequest> of(String subject) {
        Set<String> own = idsOf(subject).stream().map(secret::pseudonym).collect(Collectors.toSet());
        return request -> request.has(Step.Kind.ERASED)
                ? !Collections.disjoint(own, request.opening().pseudonyms())
                : own.contains(request.opening().pseudonyms().get(0));
    }

    List<SubjectRequest> all(Predicate<SubjectRequest> wanted) {
        subjects.awaitLog();
        return log.read(RequestTable::all).stream()
                .map(stored -> settled(stored.request()))
                .filter(wanted)
                .toList();
    }

    Optional<SubjectRequest> find(String id) {
        subjects.awaitLog();
        return stored(id).map(stored -> settled(stored.request()));
    }

    /** The request that a call's path names. Another person's looks like none. */
    SubjectRequest require(Call call) {
        String id = call.path("id");
        return find(id).filter(
                        call.caller().role() == Role.SUBJECT ? of(call.caller().name()) : any -> true)
                .orElseThrow(() -> missing(id));
    }

    /** Stores a new request, unless there is one with its ID. */
    void add(SubjectRequest request) {
        log.append(new RequestTable.Revision(RequestTable.FORMAT, 1, request));
    }

    /** Changes a request, and returns the outcome. It writes until the change changes nothing, since another writer's revision may have come first. */
    SubjectRequest change(String id, UnaryOperator<SubjectRequest> change) {
        subjects.awaitLog();
        Lock lock = writers.get(id);
        lock.lock();
        try {
            for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
                RequestTable.Revision stored = stored(id).orElseThrow(() -> missing(id));
                SubjectRequest changed = settled(change.apply(settled(stored.request())));
                if (changed.equals(stored.request())) {
                    return changed;
                }
                log.append(stored.followedBy(changed));
            }
        } finally {
            lock.unlock();
        }
        throw new Unavailable("others kept changing this request");
    }

    SubjectRequest settled(SubjectRequest request) {
        return request.settled(erasures, now());
    }

    private Optional<RequestTable.Revision> stored(String id) {
        return log.read(table -> Optional.ofNullable(table.get(id)));
    }

    private static Problem missing(String id) {
        return new Problem(404, "there is no request " + Refusal.quote(id));
    }

    /** A person's requests, the latest first, for their copy. */
    public List<ObjectNode> forCopy(String subject) {
        return all(of(subject)).stream()
                .sorted(Comparator.comparingLong(SubjectRequest::openedAt).reversed())
                .map(request -> RequestView.of(request, now(), false))
                .toList();
    }

    /** From inclusive, to exclusive. It withholds a figure that is about some but not the {@code fewest} people, or from which such a one follows. */
    public Figures count(long from, long to, int fewest) {
        long now = now();
        List<SubjectRequest> received = all(request ->
                request.opening().receivedAt() >= from && request.opening().receivedAt() < to);
        Predicate<SubjectRequest> late = request -> request.missedDeadline(now);
        Predicate<SubjectRequest> onTime = late.negate().and(request -> !request.waits() && !request.wasCutShort());
        Predicate<Predicate<SubjectRequest>> few = part -> {
            long people = received.stream()
                    .filter(part)
                    .map(request -> Collections.min(request.opening().pseudonyms()))
                    .distinct()
                    .count();
            return people > 0 && people < fewest;
        };
        return new Figures(
                few.test(any -> true) ? null : (Long) (long) received.size(),
                Stream.of(onTime, onTime.negate()).anyMatch(few)
                        ? null
                        : (Long) received.stream().filter(onTime).count(),
                Stream.of(late, late.negate(), late.or(onTime).negate()).anyMatch(few)
                        ? null
                        : (Long) received.stream().filter(late).count());
    }

    @Override
    public boolean awaitErasure(String subject) {
        return !all(of(subject).and(request -> !request.has(Step.Kind.ERASED))).isEmpty();
    }

    @Override
    public boolean keepIds(String subject) {
        return !all(of(subject).and(request -> request.waits() && request.has(Step.Kind.ERASED)))
                .isEmpty();
    }
}
