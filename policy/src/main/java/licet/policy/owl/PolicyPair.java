package licet.policy.owl;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import licet.policy.model.Expression;
import licet.policy.model.Refusal;

/** A business policy and one consent, on which reasoners are compared and measured. */
public record PolicyPair(Path consentFile, Expression business, Expression consent) {
    /**
     * Reads every case in a folder, at any depth. A case is a folder with a file {@code business.*} and a folder {@code
     * consents}.
     *
     * @throws Refusal if there is no case, or a document is not acceptable
     */
    public static List<PolicyPair> under(Path folder) throws IOException {
        List<PolicyPair> pairs = new ArrayList<>();
        try (Stream<Path> walk = Files.walk(folder.toRealPath())) {
            for (Path file : walk.sorted().toList()) {
                Path consents = file.resolveSibling("consents");
                if (String.valueOf(file.getFileName()).startsWith("business.") && Files.isDirectory(consents)) {
                    Expression business = PolicyFiles.read(file);
                    for (Path consent : PolicyFiles.in(consents)) {
                        pairs.add(new PolicyPair(
                                folder.toRealPath().relativize(consent), business, PolicyFiles.read(consent)));
                    }
                }
            }
        }
        if (pairs.isEmpty()) {
            throw new Refusal(folder.toString(), "no folder in it has both a file business.owl and a folder consents");
        }
        return pairs;
    }
}
