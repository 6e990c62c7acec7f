package licet.runtime.census;

import java.util.List;
import java.util.function.BiConsumer;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.kafka.Offsets;

/** A copy of the consent log that can look subjects up. */
public interface Histories {

    /** Offsets of the consent log, before which the copy has everything. */
    Offsets position();

    /** Visits each of some subjects with the versions that count for them, of which there may be none. */
    void load(List<String> subjects, BiConsumer<String, CompiledTimeline> visitor);
}
