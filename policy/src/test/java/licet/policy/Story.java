package licet.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.model.Event;
import licet.policy.model.Version;
import licet.policy.verdict.Result;

/** One subject's and one application's records, by the day of March 2024. JSON is written with single quotes. */
final class Story {
    static final String HOW = "'processing': 'copy', 'recipient': 'ours'";

    private final Engine engine;
    private final OfflineJudge ledger;

    Story(Engine engine) {
        this.engine = engine;
        ledger = new OfflineJudge(engine);
    }

    Version consent(int day, String fields) {
        return add(Version.Kind.CONSENT, day, fields);
    }

    Version application(int day, String fields) {
        return add(Version.Kind.APPLICATION, day, fields);
    }

    Event event(int day, String fields) {
        return engine.event(json(fields).put("userID", "one").put("process", "one"), arrival(day), warning -> {});
    }

    Result judge(int day, String fields) {
        return ledger.judge(event(day, fields), 1);
    }

    ObjectNode result(int day, String fields) {
        return engine.show(judge(day, fields));
    }

    static ObjectNode json(String fields) {
        return (ObjectNode) Json.parse("{" + fields.replace('\'', '"') + "}");
    }

    private Version add(Version.Kind kind, int day, String fields) {
        Version version = engine.version(kind, json(fields), arrival(day).withOwner("one"), warning -> {});
        ledger.add(version);
        return version;
    }

    private static Arrival arrival(int day) {
        return Arrival.of(1_709_251_200_000L + (day - 1) * 86_400_000L, "test");
    }
}
