package licet.launcher.generate;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import licet.launcher.options.Defaults;

/** The variables of SPECIAL's generator, which {@code licet generate} reads where no LICET_ variable is set. */
public final class GeneratorVariables {
    private static final List<String> NAMES = List.of(
            "RATE",
            "NUM",
            "TYPE",
            "FORMAT",
            "MAX_POLICY_SIZE",
            "CONFIG",
            "OUTPUT",
            "KAFKA_BROKER_LIST",
            "KAFKA_TOPIC",
            "KAFKA_CERT_FILE",
            "KAFKA_KEY_FILE",
            "KAFKA_CA_FILE",
            "KAFKA_VERIFY_SSL");

    private GeneratorVariables() {}

    /** The environment as the command in {@code args} is to see it. */
    public static Map<String, String> apply(String[] args, Map<String, String> environment) {
        List<String> words = List.of(args);
        int command = words.indexOf("generate");
        if (command < 0
                || words.contains("configure")
                || (command > 0 && !words.get(0).startsWith(Defaults.FILE_OPTION))) {
            return environment;
        }
        Map<String, String> merged = new HashMap<>(environment);
        NAMES.stream()
                .filter(environment::containsKey)
                .forEach(name -> merged.merge(
                        "LICET_" + name, environment.get(name), (own, original) -> own.isEmpty() ? original : own));
        return merged;
    }
}
