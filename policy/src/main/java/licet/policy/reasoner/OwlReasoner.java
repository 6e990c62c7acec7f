package licet.policy.reasoner;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import licet.policy.compiled.Permission;
import licet.policy.compiled.Usage;
import licet.policy.model.Expression;
import licet.policy.owl.OwlExpressions;
import licet.policy.reasoner.Decision.Answer;
import licet.policy.vocabulary.Vocabulary;
import org.semanticweb.owlapi.reasoner.OWLReasoner;
import org.semanticweb.owlapi.reasoner.OWLReasonerFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks an OWL API reasoner. Their instances are not thread-safe, so each question borrows one from a pool. It runs on
 * a thread of its own, so that the time limit holds even for a reasoner that ignores interruption.
 */
final class OwlReasoner implements Reasoner {
    private static final Logger LOG = LoggerFactory.getLogger(OwlReasoner.class);

    private final String name;
    private final OWLReasonerFactory factory;
    private final Vocabulary vocabulary;
    private final Duration timeLimit;
    private final Queue<OWLReasoner> idle = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "owl-reasoner");
        thread.setDaemon(true);
        return thread;
    });

    OwlReasoner(String name, OWLReasonerFactory factory, Vocabulary vocabulary, Duration timeLimit) {
        this.name = name;
        this.factory = factory;
        this.vocabulary = vocabulary;
        this.timeLimit = timeLimit;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Decision contradictory(Usage usage) {
        List<Expression> parts = usage.representatives();
        if (parts.isEmpty()) {
            return new Decision(Answer.UNDECIDED, name);
        }
        return ask(owl -> parts.stream()
                .takeWhile(part -> !Thread.currentThread().isInterrupted())
                .anyMatch(part -> !owl.isSatisfiable(OwlExpressions.toOwl(part))));
    }

    @Override
    public Decision covers(Permission permission, Usage usage) {
        return ask(owl -> owl.isEntailed(OwlExpressions.FACTORY.getOWLSubClassOfAxiom(
                OwlExpressions.toOwl(usage.expression()), OwlExpressions.toOwl(permission.expression()))));
    }

    private Decision ask(Predicate<OWLReasoner> question) {
        OWLReasoner owl = borrow();
        Future<Boolean> answer = threads.submit(() -> question.test(owl));
        try {
            boolean yes = answer.get(timeLimit.toNanos(), TimeUnit.NANOSECONDS);
            idle.add(owl);
            return new Decision(yes ? Answer.YES : Answer.NO, name);
        } catch (TimeoutException e) {
            LOG.warn("{} passed its time limit of {} ms", name, timeLimit.toMillis());
        } catch (ExecutionException e) {
            // The message may quote a policy, and logs hold no personal data.
            LOG.warn(
                    "{} failed with {}",
                    name,
                    requireNonNull(e.getCause()).getClass().getName());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        answer.cancel(true);
        owl.interrupt();
        return new Decision(Answer.UNDECIDED, name);
    }

    private OWLReasoner borrow() {
        OWLReasoner owl = idle.poll();
        if (owl != null) {
            return owl;
        }
        synchronized (vocabulary) {
            owl = factory.createReasoner(vocabulary.ontology());
        }
        return owl;
    }

    @Override
    public void close() {
        threads.shutdownNow();
        idle.forEach(OWLReasoner::dispose);
    }
}
