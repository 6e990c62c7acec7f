package licet.policy;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import licet.policy.model.Event;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.policy.verdict.Result;
import org.jspecify.annotations.Nullable;

/** Consents and application policies in memory, for judging events without any server. Not thread-safe. */
public final class OfflineJudge {
    private record Owner(Version.Kind kind, @Nullable String name) {}

    private final Judge judge;
    private final Map<Owner, List<Version>> versions = new HashMap<>();
    private final Map<Owner, CompiledTimeline> compiled = new HashMap<>();
    private final CompiledTimeline nothing;

    public OfflineJudge(Engine engine) {
        judge = engine.judge();
        nothing = judge.compile(Timeline.EMPTY);
    }

    public void add(Version version) {
        Owner owner = new Owner(version.kind(), version.owner());
        versions.computeIfAbsent(owner, key -> new ArrayList<>()).add(version);
        compiled.remove(owner);
    }

    public Result judge(Event event, long now) {
        return judge.judge(
                event,
                timeline(Version.Kind.CONSENT, event.subject()),
                timeline(Version.Kind.APPLICATION, event.application()),
                now);
    }

    /** Those who have a version of a consent. */
    public Stream<String> subjects() {
        return versions.keySet().stream()
                .filter(owner -> owner.kind == Version.Kind.CONSENT)
                .map(owner -> requireNonNull(owner.name));
    }

    public CompiledTimeline timeline(Version.Kind kind, @Nullable String name) {
        Owner owner = new Owner(kind, name);
        List<Version> own = versions.get(owner);
        return own == null ? nothing : compiled.computeIfAbsent(owner, key -> judge.compile(Timeline.of(own)));
    }
}
