package licet.policy.verdict;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import licet.policy.compiled.Gap;
import licet.policy.compiled.PolicyCompiler;
import licet.policy.compiled.Usage;
import licet.policy.model.Attribute;
import licet.policy.model.Event;
import licet.policy.model.Expression;
import licet.policy.model.Terms;
import licet.policy.reasoner.Decision;
import licet.policy.reasoner.Reasoner;
import licet.policy.timeline.Standing;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline.Grants;
import licet.policy.verdict.CompiledTimeline.Period;

/**
 * Applies the rules of docs/semantics.md to events. It caches the compiled form of what events state, but never a
 * verdict. Safe to share between threads.
 */
public final class Judge {
    private static final int CACHED_TREES = 100_000;
    private static final Explanation NONE = new Explanation.None();

    /**
     * What an event did, once its missing attributes are filled in: the union of some policies.
     *
     * @param policies none if neither the event nor its application says anything
     */
    private record Conduct(List<Terms> policies, Usage usage, Decision contradictory, boolean shares) {}

    /** What a {@link Conduct} depends on: the event's terms, and the versions of its application's policy. */
    private record Stated(Terms terms, List<String> applicationPolicies) {}

    private record Verdict(Reason reason, Explanation explanation) {}

    private final PolicyCompiler compiler;
    private final Reasoner reasoner;
    private final Overlap overlap;
    private final Cache<Stated, Conduct> conducts = Caffeine.newBuilder()
            .maximumWeight(CACHED_TREES)
            .<Stated, Conduct>weigher((stated, conduct) -> conduct.usage.size())
            .executor(Runnable::run)
            .build();

    public Judge(PolicyCompiler compiler, Reasoner reasoner) {
        this.compiler = compiler;
        this.reasoner = reasoner;
        overlap = new Overlap(compiler.vocabulary());
    }

    public CompiledTimeline compile(Timeline timeline) {
        return new CompiledTimeline(timeline, compiler);
    }

    /** Judges an event by the consent and the application's policy that were in force at its time. */
    public Result judge(Event event, CompiledTimeline consent, CompiledTimeline application, long now) {
        Period subjects = consent.at(event.timestamp());
        Period applications = application.at(event.timestamp());
        Hearing hearing = new Hearing();
        Conduct conduct = conduct(event.terms(), applications.standing(), hearing);
        Verdict verdict = hearing.decide(conduct, subjects, applications);
        Event.Type implied = conduct.shares ? Event.Type.SHARING : Event.Type.PROCESSING;
        return new Result(
                event,
                Objects.requireNonNullElse(event.type(), implied),
                verdict.reason,
                verdict.explanation,
                subjects.standing().versions(),
                applications.standing().versions(),
                compiler.vocabulary().version(),
                hearing.decidedBy,
                now);
    }

    private Conduct conduct(Terms terms, Standing application, Hearing hearing) {
        Usage quick = reasoner.name().equals(Reasoner.COMPILED) && addsNothing(application)
                ? compiler.quickUsage(terms)
                : null;
        if (quick != null) {
            return new Conduct(List.of(terms), quick, reasoner.contradictory(quick), overlap.shares(terms));
        }
        Stated stated = new Stated(terms, application.versions());
        Conduct conduct = conducts.getIfPresent(stated);
        if (conduct == null) {
            List<Terms> policies = fillIn(terms, application, hearing);
            List<Terms> known = policies.isEmpty() ? List.of(terms.filledWithAny()) : policies;
            Usage usage = compiler.usage(
                    Expression.anyOf(known.stream().map(Terms::expression).toList()));
            conduct = new Conduct(
                    policies,
                    usage,
                    reasoner.contradictory(usage),
                    known.stream().anyMatch(overlap::shares));
            if (!hearing.undecided && !conduct.contradictory.isUndecided()) {
                conducts.put(stated, conduct);
            }
        }
        return conduct;
    }

    /** Whether an event that states all five attributes gains nothing from its application's policies. */
    private static boolean addsNothing(Standing application) {
        for (Standing.Grant grant : application.grants()) {
            if (grant.policy().terms().also() != null) {
                return false;
            }
        }
        return true;
    }

    /** Missing attributes come from each of the application's policies that covers the stated ones; else mean "any". */
    private List<Terms> fillIn(Terms stated, Standing application, Hearing hearing) {
        List<Terms> registered = application.grants().stream()
                .map(grant -> grant.policy().terms())
                .toList();
        if (stated.equals(Terms.NONE)) {
            return registered;
        }
        Set<Terms> filled = new LinkedHashSet<>();
        if (registered.stream().anyMatch(policy -> !stated.filledFrom(policy).equals(stated))) {
            Usage usage = compiler.usage(stated.expression());
            for (Terms policy : registered) {
                Terms projection = Terms.NONE;
                for (Attribute attribute : Attribute.ALL) {
                    projection =
                            projection.with(attribute, stated.get(attribute) == null ? null : policy.get(attribute));
                }
                if (hearing.note(reasoner.covers(compiler.permission(List.of(projection)), usage))) {
                    filled.add(stated.filledFrom(policy));
                }
            }
        }
        return filled.isEmpty() ? List.of(stated.filledWithAny()) : List.copyOf(filled);
    }

    /** The questions put to the reasoner for one event. */
    private final class Hearing {
        private String decidedBy = reasoner.name();
        private boolean undecided;

        Verdict decide(Conduct conduct, Period consent, Period application) {
            if (conduct.policies.isEmpty()) {
                return new Verdict(Reason.UNKNOWN_APPLICATION, NONE);
            }
            Verdict verdict = note(conduct.contradictory) || undecided
                    ? new Verdict(Reason.CONTRADICTORY, NONE)
                    : weigh(conduct, consent, application);
            return undecided ? new Verdict(Reason.UNDECIDED, NONE) : verdict;
        }

        private Verdict weigh(Conduct conduct, Period consent, Period application) {
            boolean overridden = false;
            for (Standing.Objection objection : consent.standing().objections()) {
                for (Terms policy : conduct.policies) {
                    Terms touching = overlap.touching(policy, objection.terms());
                    if (touching != null && !overrides(application, touching)) {
                        return new Verdict(Reason.OBJECTED, new Explanation.Objected(objection));
                    }
                    overridden |= touching != null;
                }
            }
            Grants grants = consent.granted();
            if (!overridden && covers(grants, conduct.usage)) {
                return new Verdict(Reason.PERMITTED, covered(grants, conduct.usage));
            }
            if (!application.granted().list().isEmpty()) {
                grants = overridden ? application.granted().plus(grants) : grants.plus(application.granted());
                if (covers(grants, conduct.usage)) {
                    return new Verdict(Reason.OTHER_BASIS, covered(grants, conduct.usage));
                }
            }
            return switch (consent.standing().status()) {
                case GRANTED -> new Verdict(Reason.NOT_COVERED, uncovered(grants, conduct.usage));
                case NO_CONSENT -> new Verdict(Reason.NO_CONSENT, NONE);
                case WITHDRAWN -> new Verdict(Reason.WITHDRAWN, NONE);
                case EXPIRED -> new Verdict(Reason.EXPIRED, NONE);
                case UNREADABLE_CONSENT -> new Verdict(Reason.UNREADABLE_CONSENT, NONE);
            };
        }

        private boolean overrides(Period application, Terms touching) {
            return !application.overriding().list().isEmpty()
                    && covers(application.overriding(), compiler.usage(touching.expression()));
        }

        private boolean covers(Grants grants, Usage usage) {
            return !grants.list().isEmpty() && note(reasoner.covers(grants.permission(), usage));
        }

        private boolean note(Decision decision) {
            undecided |= decision.isUndecided();
            if (!decision.reasoner().equals(reasoner.name())) {
                decidedBy = decision.reasoner();
            }
            return decision.isYes();
        }
    }

    private static Explanation covered(Grants grants, Usage usage) {
        BitSet covering = grants.permission().covering(usage);
        List<Standing.Grant> by = new ArrayList<>(1);
        for (int i = covering.nextSetBit(0); i >= 0; i = covering.nextSetBit(i + 1)) {
            by.add(grants.list().get(i));
        }
        return new Explanation.Covered(by);
    }

    private static Explanation uncovered(Grants grants, Usage usage) {
        Gap gap = grants.permission().gap(usage);
        Gap.Nearest nearest = gap == null ? null : gap.nearest();
        if (gap == null || nearest == null) {
            return NONE;
        }
        return new Explanation.Uncovered(gap.part(), grants.list().get(nearest.policy()), nearest.failing());
    }
}
