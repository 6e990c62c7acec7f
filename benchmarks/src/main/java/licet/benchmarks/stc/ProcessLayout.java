package licet.benchmarks.stc;

import java.util.List;
import licet.policy.reasoner.Reasoner;

/**
 * Which of Licet's processes run.
 *
 * @param services the services of the first process; an empty list stands for the pass-through baseline
 * @param separate whether each checker is a process, and not a thread
 */
record ProcessLayout(List<String> services, String reasoner, int checkers, boolean separate) {
    static final String INGEST = "log-ingest";
    static final String STORE = "consent-store";
    static final String CHECKER = "compliance-checker";
    static final String INDEXER = "transparency-api";

    static final ProcessLayout PLATFORM = of(INGEST, STORE, CHECKER, INDEXER);
    static final ProcessLayout WITHOUT_INDEXING = of(STORE, CHECKER);
    static final ProcessLayout HERMIT = new ProcessLayout(WITHOUT_INDEXING.services, Reasoner.HERMIT, 1, false);
    static final ProcessLayout PASS_THROUGH = of();

    static ProcessLayout of(String... services) {
        return new ProcessLayout(List.of(services), Reasoner.COMPILED, 1, false);
    }

    boolean indexes() {
        return services.contains(INDEXER);
    }

    boolean judges() {
        return services.contains(CHECKER);
    }

    boolean usesHermit() {
        return reasoner.equals(Reasoner.HERMIT);
    }

    String describe() {
        if (!judges()) {
            return services.isEmpty() ? "as the licet script starts it" : String.join(", ", services);
        }
        return (indexes() ? "whole platform, " : "no indexing, ") + checkers + " " + reasoner + " checker "
                + (separate ? "process" : "thread") + (checkers == 1 ? "" : separate ? "es" : "s");
    }
}
