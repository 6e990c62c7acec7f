package licet.launcher.backup;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Consumer;
import licet.formats.receipt.ConsentReceipt;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.ledger.Leaf;
import licet.runtime.ledger.LedgerBatch;
import licet.runtime.tlog.Proof;
import licet.runtime.tlog.VerifierKey;

/**
 * Verifies every proof in a JSON file of any length. What a file says around its proofs is not signed, so each proven
 * record is printed in full.
 */
final class ProofFile {
    private final VerifierKey key;
    private final Consumer<String> report;
    private final Consumer<String> findings;
    private long seen;
    private long verified;

    ProofFile(VerifierKey key, Consumer<String> report, Consumer<String> findings) {
        this.key = key;
        this.report = report;
        this.findings = findings;
    }

    /**
     * Returns a summary.
     *
     * @throws Refusal if the file is not JSON, or has no proof
     */
    String verify(Path file) throws IOException {
        ObjectMapper mapper = Json.ownMapper().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
        ObjectNode members = Json.object();
        try (JsonParser in = mapper.createParser(Files.newInputStream(file))) {
            if (in.nextToken() != JsonToken.START_OBJECT) {
                throw new Refusal(file + " is not a JSON object");
            }
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                if (in.nextToken() != JsonToken.START_ARRAY || name.equals("steps")) {
                    members.set(name, mapper.readTree(in));
                } else if (name.equals("proofs")) {
                    while (in.nextToken() != JsonToken.END_ARRAY) {
                        check(mapper.readTree(in));
                    }
                } else {
                    in.skipChildren();
                }
            }
            if (in.nextToken() != null) {
                throw new Refusal(file + " has more after its first object; verify one file at a time");
            }
        } catch (JsonProcessingException e) {
            throw new Refusal(file + ": " + Json.malformed(e).reason());
        }
        if (members.has("proof") || Proof.isOne(members)) {
            check(members.has("proof") ? members.get("proof") : members);
        }
        if (seen == 0) {
            throw new Refusal(file + " holds no proof");
        }
        if (ConsentReceipt.isOwn(members) && verified > 0) {
            checkReceipt(members);
        }
        return "Proofs that hold: " + verified + " of " + seen
                + ". They vouch for the records as printed above, and for nothing else in the file.";
    }

    private void check(JsonNode written) {
        seen++;
        String identity = written.path("identity").asText();
        String name = identity.matches("[\\w-]+") ? "the proof of " + identity : "proof " + seen;
        try {
            if (written.has("unproven")) {
                throw new Refusal("the installation could not prove this record");
            }
            Proof proof = Proof.read(written);
            proof.verify(key);
            long time = LedgerBatch.timeOf(
                    proof.steps().get(proof.steps().size() - 1).entry());
            report.accept("committed" + (time == 0 ? "" : " at " + Instant.ofEpochMilli(time))
                    + (Leaf.isAtUpgrade(proof.steps().get(0).entry()) ? ", at an upgrade" : "") + ": "
                    + Json.parseOwn(proof.record()));
            verified++;
        } catch (Refusal e) {
            findings.accept("fails: " + name + ": " + e.reason());
        }
    }

    private void checkReceipt(JsonNode receipt) {
        try {
            ConsentReceipt.provenVersion(receipt);
        } catch (Refusal e) {
            findings.accept("fails: " + e.reason());
        }
    }
}
