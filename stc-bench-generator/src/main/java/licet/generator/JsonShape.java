package licet.generator;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.List;
import java.util.function.IntFunction;
import licet.generator.Dimension.Spelled;

/** The original's JSON, with its order of keys. */
final class JsonShape implements Shape {
    private final Scenario scenario;
    private final List<Dimension> dimensions;

    JsonShape(Scenario scenario) {
        this.scenario = scenario;
        dimensions = scenario.dimensions;
    }

    static String quote(String text) {
        return quote(new StringBuilder(), text).toString();
    }

    @Override
    public String event(Occurrence event, long timestamp) {
        StringBuilder out = new StringBuilder(720).append("{\"timestamp\":").append(timestamp);
        quote(out.append(",\"process\":"), event.application).append(',');
        attributes(out, "\":", part -> dimensions.get(part).stated(event.values[part]));
        quote(out.append(",\"userID\":"), scenario.subject(event.user)).append(",\"data\":[");
        for (int i = 0; i < event.data.length; i++) {
            out.append(i == 0 ? "" : ",")
                    .append(dimensions
                            .get(Dimensions.DATA)
                            .stated(event.data[i])
                            .json());
        }
        return out.append("],\"eventID\":\"")
                .append(scenario.identifiers().event(event.number))
                .append("\"}")
                .toString();
    }

    @Override
    public String consent(int user, long version, long timestamp) {
        StringBuilder out = new StringBuilder(2_400).append("{\"timestamp\":").append(timestamp);
        quote(out.append(",\"userID\":"), scenario.subject(user)).append(",\"simplePolicies\":[");
        String separator = "{";
        for (int[] policy : scenario.consent(user, version)) {
            IntFunction<Spelled> grants = part -> dimensions.get(part).granted(policy[part]);
            attributes(out.append(separator), "Collection\":", grants);
            out.append(",\"dataCollection\":")
                    .append(grants.apply(Dimensions.DATA).json())
                    .append('}');
            separator = ",{";
        }
        return out.append("]}").toString();
    }

    private void attributes(StringBuilder out, String keyEnd, IntFunction<Spelled> values) {
        out.append("\"purpose")
                .append(keyEnd)
                .append(values.apply(Dimensions.PURPOSE).json());
        out.append(",\"processing")
                .append(keyEnd)
                .append(values.apply(Dimensions.PROCESSING).json());
        out.append(",\"recipient")
                .append(keyEnd)
                .append(values.apply(Dimensions.RECIPIENT).json());
        out.append(",\"storage").append(keyEnd);
        if (dimensions.size() > Dimensions.DAYS) {
            out.append("{\"location\":")
                    .append(values.apply(Dimensions.LOCATION).json());
            out.append(",\"duration\":")
                    .append(values.apply(Dimensions.DURATION).json());
            out.append(",\"days\":")
                    .append(values.apply(Dimensions.DAYS).json())
                    .append('}');
        } else {
            out.append(values.apply(Dimensions.LOCATION).json());
        }
    }

    private static StringBuilder quote(StringBuilder out, String text) {
        JsonStringEncoder.getInstance().quoteAsString(text, out.append('"'));
        return out.append('"');
    }
}
