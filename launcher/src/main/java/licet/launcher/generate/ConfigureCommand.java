package licet.launcher.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import licet.generator.ValueLists;
import licet.launcher.options.ExitStatus;
import licet.launcher.options.OutputFile;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** {@code licet generate configure}. */
@Command(
        name = "configure",
        description = "Writes a file for --config, with numbered values.",
        modelTransformer = ConfigureCommand.Lists.class,
        sortOptions = false)
final class ConfigureCommand implements Callable<Integer> {
    @Option(
            names = {"--output", "-o"},
            paramLabel = "FILE",
            defaultValue = "-",
            description = "Default: standard output.")
    Path output;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    /** Adds the two options of each list. */
    static final class Lists implements CommandLine.IModelTransformer {
        @Override
        public CommandLine.Model.CommandSpec transform(CommandLine.Model.CommandSpec spec) {
            for (String key : ValueLists.KEYS) {
                spec.addOption(OptionSpec.builder("--" + key + "Num")
                        .type(int.class)
                        .paramLabel("N")
                        .defaultValue("0")
                        .description("Values of " + key + " (default: leave the list out).")
                        .build());
                spec.addOption(OptionSpec.builder("--" + key + "Prefix")
                        .type(String.class)
                        .paramLabel("TEXT")
                        .defaultValue(key)
                        .description("What precedes their numbers (default: " + key + ").")
                        .build());
            }
            return spec;
        }
    }

    @Override
    public Integer call() throws IOException {
        ObjectNode config = Json.object();
        for (String key : ValueLists.KEYS) {
            int count = spec.findOption("--" + key + "Num").<Integer>getValue();
            String prefix = spec.findOption("--" + key + "Prefix").getValue();
            if (count < 0) {
                throw new Refusal("--" + key + "Num", "cannot be negative");
            }
            for (int number = 0; number < count; number++) {
                config.withArrayProperty(key).add(prefix + number);
            }
        }
        new OutputFile(output)
                .write(
                        new ByteArrayInputStream((config.toPrettyString() + "\n").getBytes(UTF_8)),
                        spec.commandLine().getOut());
        return ExitStatus.DONE;
    }
}
