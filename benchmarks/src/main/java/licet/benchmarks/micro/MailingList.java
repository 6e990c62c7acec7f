package licet.benchmarks.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import licet.benchmarks.harness.HttpEndpoint;
import licet.generator.MicroWorkload;
import licet.policy.json.Json;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;

/** People who each consent to two purposes, and of whom every other one permits the application "mailer". The workload gives the terms of their second policy. */
record MailingList(int people, MicroWorkload workload) {
    static final String APPLICATION = "mailer";

    private static final List<String> OTHER_PURPOSES = List.of(
            "svpu:Arts", "svpu:Health", "svpu:Payment", "svpu:Develop", "svpu:Education", "svpu:Gaming", "svpu:Search");

    static boolean permits(int person) {
        return person % 2 == 0;
    }

    void store(HttpEndpoint admin) throws IOException {
        admin.json(
                "PUT",
                "/v1/applications/" + APPLICATION + "/policy",
                "{\"simplePolicies\": [" + policy("svpu:News") + "]}");
        admin.storeAll(
                "/v1/consents",
                people,
                person -> ("{\"timestamp\":" + MicroWorkload.START + ",\"userID\":\"" + MicroWorkload.subject(person)
                                + "\",\"simplePolicies\":[" + policy(permits(person) ? "svpu:News" : "svpu:Charity")
                                + "," + otherPolicy(person) + "]}")
                        .getBytes(UTF_8),
                stored -> {});
    }

    private JsonNode otherPolicy(int person) {
        ObjectNode policy = Json.object();
        workload.policiesOf(person).get(0).forEach((attribute, term) -> policy.put(attribute.key(), term));
        return policy.put("purpose", OTHER_PURPOSES.get(person % OTHER_PURPOSES.size()));
    }

    private static String policy(String purpose) {
        return "{\"data\":\"svd:Online\",\"processing\":\"svpr:Query\",\"purpose\":\"" + purpose
                + "\",\"recipient\":\"svr:Ours\",\"storage\":\"svl:EU\"}";
    }

    /** People's numbers, drawn by Zipf's law with the exponent 1. */
    int[] draw(int count) {
        return Arrays.stream(new ZipfDistribution(new Well19937c(1), people, 1).sample(count))
                .map(rank -> rank - 1)
                .toArray();
    }
}
