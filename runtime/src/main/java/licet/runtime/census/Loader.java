package licet.runtime.census;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import licet.policy.verdict.CompiledTimeline;

/** Gathers subjects, and loads their histories a batch at a time. */
final class Loader {

    private static final int BATCH = 500;

    private final Histories histories;
    private final BiConsumer<String, CompiledTimeline> visitor;
    private final List<String> waiting = new ArrayList<>();

    Loader(Histories histories, BiConsumer<String, CompiledTimeline> visitor) {
        this.histories = histories;
        this.visitor = visitor;
    }

    void add(String subject) {
        waiting.add(subject);
        if (waiting.size() == BATCH) {
            finish();
        }
    }

    void finish() {
        histories.load(List.copyOf(waiting), visitor);
        waiting.clear();
    }
}
