package licet.consent.api;

import licet.policy.model.Version;
import licet.runtime.failure.Unavailable;

/** Takes the versions of one request. For one thread. */
public interface VersionSink {
    void append(Version version);

    /**
     * Returns once every version is stored durably.
     *
     * @throws Unavailable if that did not succeed
     */
    void awaitStored();
}
