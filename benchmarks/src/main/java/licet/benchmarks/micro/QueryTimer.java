package licet.benchmarks.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import licet.benchmarks.harness.HttpEndpoint;
import licet.policy.json.Json;
import org.jspecify.annotations.Nullable;

/** Times each query through the API and straight to Elasticsearch, one request at a time, in alternating order. */
final class QueryTimer {
    /** {@code subject} is null for the controller. */
    record Asker(@Nullable String subject, HttpEndpoint api) {}

    /** The median times until a reply's last byte, in milliseconds. */
    record Medians(double api, double direct) {}

    private record Timings(List<Double> api, List<Double> direct) {}

    private final HttpEndpoint elasticsearch;

    QueryTimer(HttpEndpoint elasticsearch) {
        this.elasticsearch = elasticsearch;
    }

    /**
     * Returns the medians by query label. The queries share the time equally. In the first round, the API and
     * Elasticsearch must give each asker the same answer.
     */
    Map<String, Medians> run(List<Asker> askers, Duration time) throws IOException {
        Map<String, Medians> medians = new LinkedHashMap<>();
        for (PairedQuery query : PairedQuery.values()) {
            Timings samples = new Timings(new ArrayList<>(), new ArrayList<>());
            long end = System.nanoTime() + time.toNanos() / PairedQuery.values().length;
            for (int round = 0; round < 2 || System.nanoTime() < end; round++) {
                for (Asker asker : askers) {
                    ask(asker, query, round, samples);
                }
            }
            medians.put(query.label(askers.get(0).subject), new Medians(median(samples.api), median(samples.direct)));
        }
        return medians;
    }

    private void ask(Asker asker, PairedQuery query, int round, Timings samples) throws IOException {
        PairedQuery.BothRequests request = query.request(asker.subject);
        byte[] search = request.search().getBytes(UTF_8);
        TimedRequest throughApi = () -> asker.api.get(request.apiPath());
        TimedRequest straight = () -> elasticsearch.post(request.searchPath(), search);
        if (round % 2 == 1) {
            time(straight, samples.direct);
            time(throughApi, samples.api);
            return;
        }
        byte[] api = time(throughApi, samples.api);
        byte[] direct = time(straight, samples.direct);
        if (round == 0 && !query.agree(Json.parseOwn(api), Json.parseOwn(direct))) {
            throw new IOException(request.apiPath() + " and its search found different results, or none");
        }
    }

    private interface TimedRequest {
        byte[] send() throws IOException;
    }

    private static byte[] time(TimedRequest call, List<Double> milliseconds) throws IOException {
        long start = System.nanoTime();
        byte[] reply = call.send();
        milliseconds.add((System.nanoTime() - start) / 1e6);
        return reply;
    }

    private static double median(List<Double> values) {
        return values.stream().sorted().skip(values.size() / 2).findFirst().orElseThrow();
    }
}
