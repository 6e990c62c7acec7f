package licet.launcher.generate;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import licet.generator.Recipe;
import licet.generator.ValueLists;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that consents and events must share to belong together. */
public final class ScenarioOptions {
    public static final String DRAWING =
            "How policies are drawn: random (the default), pl for any of the PL fragment, or business.";
    public static final String SPREAD = "How events are spread over users: uniform (the default) or zipf.";

    @Option(
            names = "--max-policy-size",
            paramLabel = "N",
            defaultValue = "5",
            description = "Most policies in a consent; some have none (default: ${DEFAULT-VALUE}).")
    int maxPolicySize;

    @Option(names = "--policies", paramLabel = "N", description = "Exactly so many policies in each consent.")
    @Nullable
    Integer policies;

    @Option(
            names = {"--config", "-c"},
            paramLabel = "FILE",
            description = "JSON with lists of values: process, purpose, processing, recipient, storage, userID, data.")
    @Nullable
    Path config;

    @Option(names = "--users", paramLabel = "N", description = "Default: those of --config, or 10.")
    @Nullable
    Integer users;

    @Option(names = "--seed", paramLabel = "N", description = "Makes the output the same every time.")
    @Nullable
    Long seed;

    @Option(
            names = "--pass-ratio",
            paramLabel = "SHARE",
            description =
                    "The exact share of events that is permitted, such as 0.25 or 25%% (default: left to chance).")
    @Nullable
    String passRatio;

    @Option(names = "--policy-kind", paramLabel = "KIND", defaultValue = "random", description = DRAWING)
    Recipe.Drawing drawing;

    @Option(names = "--distribution", paramLabel = "NAME", defaultValue = "uniform", description = SPREAD)
    Recipe.Spread spread;

    @Option(
            names = "--change-interval",
            paramLabel = "DURATION",
            description = "So often the next user updates or withdraws their consent (default: never).")
    @Nullable
    Duration changeInterval;

    Recipe recipe() throws IOException {
        ValueLists lists = config == null ? ValueLists.NONE : ValueLists.read(config);
        int listed = lists.get(ValueLists.USER).size();
        int most = policies != null ? policies : maxPolicySize;
        if (most < 0 || most > Recipe.MAX_POLICIES) {
            throw new Refusal(
                    policies != null ? "--policies" : "--max-policy-size", "must be from 0 to " + Recipe.MAX_POLICIES);
        }
        if (users != null && users < 1) {
            throw new Refusal("--users", "must be at least 1");
        }
        if (changeInterval != null && changeInterval.toMillis() < 1) {
            throw new Refusal("--change-interval", "must be at least 1ms");
        }
        return new Recipe(
                seed != null ? seed : ThreadLocalRandom.current().nextLong(),
                users != null ? users : listed > 0 ? listed : 10,
                spread,
                drawing,
                policies != null ? policies : 0,
                most,
                passRatio == null ? null : share(passRatio),
                changeInterval == null ? 0 : changeInterval.toMillis(),
                lists);
    }

    private static double share(String text) {
        double share = text.matches("(\\d+\\.?\\d*|\\.\\d+)%?")
                ? Double.parseDouble(text.replace("%", "")) / (text.endsWith("%") ? 100 : 1)
                : -1;
        if (share < 0 || share > 1) {
            throw new Refusal("--pass-ratio", Refusal.quote(text) + " is not a share such as 0.25 or 25%");
        }
        return share;
    }
}
