package licet.runtime.service;

import licet.runtime.http.Routes;

/** One of the parts of which a process runs some or all. */
public interface Service extends AutoCloseable {
    String name();

    default void addRoutes(Routes routes) {}

    /** Starts its threads, and returns without waiting for them. */
    void start();

    /** Whether it can do its work now. */
    boolean isReady();

    /** False once it has failed for good, so that only a restart helps. */
    boolean isAlive();

    @Override
    void close();
}
