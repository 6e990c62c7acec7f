package licet.launcher.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Takes an option that the command line lacks from its {@code LICET_} variable, or else from the config file. */
public final class Defaults implements CommandLine.IDefaultValueProvider {
    public static final String FILE_OPTION = "--config-file";

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'");
    private static final Pattern QUOTED_OR_COMMENT = Pattern.compile("(" + QUOTED.pattern() + ")|(?:^|\\h)#.*");

    private final Map<String, String> environment;
    private final Map<String, String> file = new HashMap<>();

    /** Refuses a file with lines that set no option, naming them all. */
    public Defaults(Supplier<CommandLine> allCommands, String[] args, Map<String, String> environment)
            throws IOException {
        this.environment = environment;
        String name = environment.get("LICET_CONFIG_FILE");
        for (int i = 0; i < args.length; i++) {
            if (args[i].equals(FILE_OPTION) && i + 1 < args.length) {
                name = args[i + 1];
            } else if (args[i].startsWith(FILE_OPTION + "=")) {
                name = args[i].substring(FILE_OPTION.length() + 1);
            }
        }
        if (name != null) {
            read(Path.of(name), keys(allCommands.get()).collect(Collectors.toSet()));
        }
    }

    @Override
    public @Nullable String defaultValue(ArgSpec argument) {
        if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
            return null;
        }
        String variable = environment.get(variable(option));
        return variable != null && !variable.isEmpty() ? variable : file.get(key(option));
    }

    public static String variable(OptionSpec option) {
        return "LICET_" + key(option).replace('-', '_').toUpperCase(Locale.ROOT);
    }

    private void read(Path path, Set<String> keys) throws IOException {
        List<String> lines = new String(Files.readAllBytes(path), UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .toList();
        List<String> errors = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line =
                    QUOTED_OR_COMMENT.matcher(lines.get(i)).replaceAll("$1").replaceAll("^\\h+|\\h+$", "");
            String[] pair = line.split("\\h*=\\h*", 2);
            String place = path + ":" + (i + 1) + ": ";
            if (line.isBlank()) {
                continue;
            }
            if (pair.length < 2) {
                errors.add(place + "expected 'option = value'");
            } else if (!keys.contains(pair[0])) {
                errors.add(place + "unknown option " + Refusal.quote(pair[0]) + NearMiss.hint(pair[0], keys));
            } else {
                // A Kafka setting may hold commas.
                String separator = KafkaClientOptions.SETTING.equals("--" + pair[0]) ? "\n" : ",";
                file.merge(pair[0], unquoted(pair[1]), (first, second) -> first + separator + second);
            }
        }
        if (!errors.isEmpty()) {
            throw new Refusal(String.join("\n", errors));
        }
    }

    private static String unquoted(String value) {
        return QUOTED.matcher(value).matches() ? value.substring(1, value.length() - 1) : value;
    }

    private static Stream<String> keys(CommandLine command) {
        return Stream.concat(
                command.getCommandSpec().options().stream().map(Defaults::key),
                command.getSubcommands().values().stream().flatMap(Defaults::keys));
    }

    private static String key(OptionSpec option) {
        return option.longestName().replaceFirst("^-+", "");
    }
}
