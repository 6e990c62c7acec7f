package licet.transparency.store;

import licet.runtime.failure.Unavailable;
import licet.runtime.worker.Worker;

/** Brings what earlier releases put into the store of results up to date. Queries are answered meanwhile. */
public interface Migration {
    /** A job that migrates, runs {@code startWriters} once, and ends. */
    Worker.Job before(Runnable startWriters);

    /** Whether every record from before the ledger has been committed to it. */
    boolean isLedgerComplete();

    /**
     * Returns once every searchable document can be found by its subject, and deleted with a word to the ledger.
     *
     * @throws Unavailable if that takes longer than a request should wait
     */
    void requireCurrent();
}
