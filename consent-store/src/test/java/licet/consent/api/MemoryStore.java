package licet.consent.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import licet.consent.replica.ConsentView;
import licet.policy.Engine;
import licet.policy.json.Json;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.failure.Unavailable;

/** Stands for the consent log and its replica, so that the rules above them are tested without a server. */
final class MemoryStore implements ConsentView, VersionSink {
    static final Engine ENGINE = Engine.builtIn("compiled");

    /** 1 March 2024. */
    static final long T0 = 1_709_251_200_000L;

    final List<Version> stored = new ArrayList<>();
    boolean behind;
    private final List<Version> pending = new ArrayList<>();

    /** JSON with single quotes, in which {@code <purpose>} stands for a policy that allows anything for that purpose. */
    static JsonNode json(String text) {
        return Json.parse(text.replaceAll(
                        "<(\\w+)>",
                        "{'data': 'anydata', 'processing': 'anyprocessing', 'purpose': '$1', 'recipient': 'anyrecipient', 'storage': 'anylocation'}")
                .replace('\'', '"'));
    }

    @Override
    public void append(Version version) {
        pending.add(version);
    }

    @Override
    public void awaitStored() {
        stored.addAll(pending);
        pending.clear();
    }

    @Override
    public Set<String> awaitFresh(Predicate<Set<String>> tolerable) {
        if (behind) {
            throw new Unavailable("the replica is behind");
        }
        return Set.of();
    }

    @Override
    public CompiledTimeline timeline(Version.Kind kind, String owner) {
        return ENGINE.judge()
                .compile(Timeline.of(stored.stream()
                        .filter(version ->
                                version.kind() == kind && version.owner().equals(owner))
                        .toList()));
    }

    @Override
    public void forEach(Version.Kind kind, Visitor visitor) throws IOException {
        for (String owner : stored.stream().map(Version::owner).distinct().toList()) {
            visitor.visit(owner, timeline(kind, owner));
        }
    }
}
