package licet.generator;

/** Writes a scenario's records as the original generator does, each on one line. */
public interface Shape {
    static Shape json(Scenario scenario) {
        return new JsonShape(scenario);
    }

    static Shape turtle(Scenario scenario) {
        return new TurtleShape(scenario);
    }

    String event(Occurrence event, long timestamp);

    String consent(int user, long version, long timestamp);
}
