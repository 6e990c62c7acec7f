package licet.launcher.options;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import licet.formats.input.InputOptions;
import licet.formats.input.InputOptions.Content;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that reads files of records. */
public final class ReadingOptions {
    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "The zone of times without an offset, such as Europe/Brussels.")
    @Nullable
    String timeZone;

    @Option(
            names = "--time-format",
            paramLabel = "PATTERN",
            description = "How a table writes its times, such as 'dd/MM/yyyy HH:mm'.")
    @Nullable
    String timeFormat;

    @Option(
            names = "--charset",
            paramLabel = "NAME",
            description =
                    "The files' encoding, such as windows-1252, if they are not UTF-8 and have no byte order mark.")
    @Nullable
    String charset;

    @Option(
            names = "--subject-prefix",
            paramLabel = "IRI",
            description =
                    "What to strip from a subject's IRI in RDF (default: " + InputOptions.DEFAULT_SUBJECT_PREFIX + ").")
    @Nullable
    String subjectPrefix;

    @Option(
            names = "--column",
            paramLabel = "FIELD=COLUMN",
            description = "Where a table or JSON of consents has a field, as in userID=Email. Repeatable.")
    List<String> columns = List.of();

    @Option(
            names = "--event-column",
            paramLabel = "FIELD=COLUMN",
            description = "The same for events, as in userID=user.id. Repeatable.")
    List<String> eventColumns = List.of();

    @Option(
            names = "--default",
            paramLabel = "FIELD=VALUE",
            description = "A field that a table of consents has no column for, as in recipient=svr:Ours. Repeatable.")
    List<String> defaults = List.of();

    @Option(
            names = "--value",
            paramLabel = "TEXT=MEANING",
            description = "The term or status that a table's text stands for, as in Newsletter=svpu:News. Repeatable.")
    List<String> values = List.of();

    @Option(names = "--ignore-column", paramLabel = "COLUMN", description = "A column to pass over. Repeatable.")
    List<String> ignored = List.of();

    @Option(names = "--ignore-other-columns", description = "Pass over every column that holds no field.")
    boolean ignoreOthers;

    @Option(
            names = "--purpose-column",
            paramLabel = "COLUMN=PURPOSE",
            description = "A column in which yes grants one purpose, as in Analytics=svpu:Develop. Repeatable.")
    List<String> purposes = List.of();

    @Option(
            names = "--event-default",
            paramLabel = "FIELD=VALUE",
            description = "A field that mapped events lack, as in process=shop. Repeatable.")
    List<String> eventDefaults = List.of();

    @Option(names = "--owl-subject", paramLabel = "ID", description = "Whose consent an OWL document is.")
    @Nullable
    String subject;

    @Option(names = "--owl-consent-id", paramLabel = "ID", description = "That consent's ID.")
    @Nullable
    String consentId;

    @Option(
            names = "--owl-application",
            paramLabel = "ID",
            description = "Which application's policy an OWL document is.")
    @Nullable
    String application;

    @Option(names = "--owl-time", paramLabel = "TIME", description = "When OWL documents take effect (default: now).")
    @Nullable
    String time;

    public InputOptions of(Content content) {
        Map<String, String> parameters = new HashMap<>();
        BiConsumer<String, @Nullable String> put = (name, value) -> {
            if (value != null && !value.isEmpty()) {
                parameters.put(name, value);
            }
        };
        put.accept("timeZone", timeZone);
        put.accept("timeFormat", timeFormat);
        put.accept("charset", charset);
        put.accept("subjectPrefix", subjectPrefix);
        put.accept("values", String.join(",", values));
        put.accept("ignore", String.join(",", ignored) + (ignoreOthers ? ",*" : ""));
        if (content == Content.EVENTS) {
            put.accept("columns", String.join(",", eventColumns));
            put.accept("defaults", String.join(",", eventDefaults));
        } else if (content == Content.CONSENTS) {
            put.accept("columns", String.join(",", columns));
            put.accept("defaults", String.join(",", defaults));
            put.accept("purposes", String.join(",", purposes));
            put.accept("subject", subject);
            put.accept("consentID", consentId);
        } else {
            put.accept("application", application);
        }
        if (parameters.containsKey("subject") || parameters.containsKey("application")) {
            put.accept("timestamp", time);
        }
        return new InputOptions(content, null, parameters);
    }
}
