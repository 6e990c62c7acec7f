package licet.benchmarks.stc;

import java.util.List;
import licet.policy.reasoner.Reasoner;

/**
 * Which of Licet's processes run.
 *
 * @param services those of the first process; none stands for the pass-through
 * @param separate whether each checker is a process, and not a thread
 */
record Setup(List<String> services, String reasoner, int checkers, boolean separate) {
    static final String INGEST = "log-ingest";
    static final String STORE = "consent-store";
    static final String CHECKER = "compliance-checker";
    static final String INDEXER = "transparency-api";

    static final Setup PLATFORM = of(INGEST, STORE, CHECKER, INDEXER);
    static final Setup WITHOUT_INDEXING = of(STORE, CHECKER);
    static final Setup HERMIT = new Setup(WITHOUT_INDEXING.services, Reasoner.HERMIT, 1, false);
    static final Setup PASS_THROUGH = of();

    static Setup of(String... services) {
        return new Setup(List.of(services), Reasoner.COMPILED, 1, false);
    }

    boolean indexes() {
        return services.contains(INDEXER);
    }

    boolean judges() {
        return services.contains(CHECKER);
    }

    boolean isSlow() {
        return reasoner.equals(Reasoner.HERMIT);
    }

    String describe() {
        if (!judges()) {
            return String.join(", ", services);
        }
        return (indexes() ? "whole platform, " : "no indexing, ") + checkers + " " + reasoner + " checker "
                + (separate ? "process" : "thread") + (checkers == 1 ? "" : separate ? "es" : "s");
    }
}
