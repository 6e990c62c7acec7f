package licet.launcher;

import java.util.HashMap;
import java.util.Map;
import licet.policy.input.InputOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that reads files of records. */
final class ReadingOptions {
    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "The zone of times without an offset, such as Europe/Brussels.")
    @Nullable
    String timeZone;

    @Option(
            names = "--subject-prefix",
            paramLabel = "IRI",
            description = "What to strip from a subject's IRI in RDF (default: http://www.example.com/users/).")
    @Nullable
    String subjectPrefix;

    InputOptions of(InputOptions.Content content) {
        Map<String, String> parameters = new HashMap<>();
        if (timeZone != null) {
            parameters.put("timeZone", timeZone);
        }
        if (subjectPrefix != null) {
            parameters.put("subjectPrefix", subjectPrefix);
        }
        return new InputOptions(content, null, parameters);
    }
}
