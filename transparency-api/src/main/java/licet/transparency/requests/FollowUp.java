package licet.transparency.requests;

import com.google.common.util.concurrent.Striped;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import licet.policy.model.Attribute;
import licet.policy.model.Measure;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.vocabulary.Spelling;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Erasures;
import licet.runtime.consentlog.WriteKey;
import licet.runtime.failure.Unavailable;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import licet.subjects.Subjects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does what a stored request still needs: Licet's own part, the publishing of its steps, and the deleting of what is due to go.
 *
 * <p>A route does so before it replies, and the job of every instance does so for whatever a crash, an erasure or time has left. Each action can be repeated, so they need not agree on who does it. The job also keeps the metrics.
 */
final class FollowUp implements Worker.Job {
    private static final Logger LOG = LoggerFactory.getLogger(FollowUp.class);
    private static final Duration PAUSE = Duration.ofSeconds(3);

    private final RequestDesk desk;
    private final Subjects subjects;
    private final Secret secret;
    private final Erasures erasures;
    private final StepPublisher publisher;
    private final BiPredicate<String, WriteKey> erase;
    private final Striped<Lock> underWay = Striped.lock(64);

    /** Null until the first sweep. */
    private volatile @Nullable List<DueDate> open;

    private long nudgedAt;

    /** {@code erase} returns false if a hold stands. */
    FollowUp(ServiceContext context, Subjects subjects, RequestDesk desk, BiPredicate<String, WriteKey> erase) {
        this.desk = desk;
        this.subjects = subjects;
        this.erase = erase;
        secret = context.secret();
        erasures = context.erasures();
        publisher = new StepPublisher(context.cluster());
        gauge(context, "open", "Requests that are open", deadline -> true);
        gauge(
                context,
                "due.soon",
                "Open requests that are due within a week, or overdue",
                deadline -> deadline.isNear(desk.now()));
        gauge(
                context,
                "overdue",
                "Open requests whose deadline has passed",
                deadline -> deadline.hasPassed(desk.now()));
    }

    private void gauge(ServiceContext context, String name, String description, Predicate<DueDate> counted) {
        Gauge.builder(
                        "licet.requests." + name,
                        () -> Optional.ofNullable(open)
                                .map(all ->
                                        (double) all.stream().filter(counted).count())
                                .orElse(Double.NaN))
                .description(description)
                .register(context.metrics());
    }

    /** Does what can be done now about a request that is stored, and returns it as it then is. The job does the rest. */
    SubjectRequest attempt(SubjectRequest request) {
        Lock lock = underWay.get(request.id());
        SubjectRequest latest = request;
        lock.lock();
        try {
            latest = desk.change(request.id(), same -> same);
            try {
                if (latest.needsOwnPart()) {
                    Step.Kind done = doOwnPart(latest);
                    latest = desk.change(request.id(), stored -> stored.noting(done, desk.now()));
                }
            } catch (Unavailable e) {
                LOG.warn("Licet's own part of a request will be tried again: {}", e.getMessage());
            }
            publisher.publish(latest);
            int count = latest.steps().size();
            latest = desk.change(request.id(), stored -> stored.publishedUpTo(Math.max(count, stored.published())));
        } catch (Unavailable e) {
            LOG.warn("The steps of a request will be published later: {}", e.getMessage());
        } finally {
            lock.unlock();
        }
        return latest;
    }

    private Step.Kind doOwnPart(SubjectRequest request) {
        String subject = request.userIDs().get(0);
        WriteKey once = WriteKey.of(secret, "request\n" + request.id(), "");
        if (request.type() == Right.ERASURE) {
            return erase.test(subject, once) ? Step.Kind.ERASED : Step.Kind.HELD;
        } else if (!request.type().givesData()) {
            long at = Math.max(
                    Math.max(desk.now(), request.openedAt()),
                    subjects.latest(subject).timeline().lastReceipt() + 1);
            String by = request.steps().get(0).by();
            String purpose = request.opening().purpose();
            Subjects.Appender log = subjects.appender();
            log.add(
                    request.type() == Right.RESTRICTION
                            ? Version.measure(subject, new Measure(Measure.Type.RESTRICTION, true, null), at, by)
                            : Version.withdrawal(Version.Kind.CONSENT, subject, null, at, by)
                                    .narrowedTo(
                                            "request-" + request.id(),
                                            List.of(Terms.NONE.with(
                                                    Attribute.PURPOSE,
                                                    purpose == null
                                                            ? Attribute.PURPOSE.any()
                                                            : Spelling.term(Attribute.PURPOSE.property(), purpose))),
                                            List.of()),
                    once);
            log.awaitStored();
        }
        // The copy is made when the answer is fetched, so that no second one has to be erased.
        return Step.Kind.CARRIED_OUT;
    }

    @Override
    public void run(Worker worker) {
        do {
            sweep(worker);
        } while (worker.pause(PAUSE));
    }

    private void sweep(Worker worker) {
        List<RequestTable.Revision> all = desk.log().read(RequestTable::all);
        List<DueDate> waiting = new ArrayList<>();
        for (RequestTable.Revision stored : all) {
            SubjectRequest request = desk.settled(stored.request());
            if (worker.isRunning()
                    && (request.needsOwnPart()
                            || request.published() < request.steps().size()
                            || !request.equals(stored.request()))) {
                request = attempt(request);
            }
            if (request.waits()) {
                waiting.add(request.deadline());
            }
        }
        open = waiting;
        if (!all.isEmpty()) {
            desk.log().collectGarbage();
            if (desk.now() - nudgedAt >= erasures.cleanUpInterval().toMillis()) {
                desk.log().nudge();
                nudgedAt = desk.now();
            }
        }
    }
}
