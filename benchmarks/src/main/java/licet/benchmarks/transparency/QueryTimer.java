package licet.benchmarks.transparency;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import licet.benchmarks.Client;
import licet.policy.json.Json;
import org.jspecify.annotations.Nullable;

/** Times each query through the API and straight to Elasticsearch, one request at a time, in alternating order. */
final class QueryTimer {
    /** {@code subject} is null for the controller. */
    record Asker(@Nullable String subject, Client api) {}

    /** In milliseconds, until the reply's last byte. */
    record Medians(double api, double direct) {}

    private record Samples(List<Double> api, List<Double> direct) {}

    private final Client elasticsearch;

    QueryTimer(Client elasticsearch) {
        this.elasticsearch = elasticsearch;
    }

    /** By the queries' labels. The queries share the time equally, and each asker's first two answers must agree. */
    Map<String, Medians> run(List<Asker> askers, Duration time) throws IOException {
        Map<String, Medians> medians = new LinkedHashMap<>();
        for (BenchQuery query : BenchQuery.values()) {
            Samples samples = new Samples(new ArrayList<>(), new ArrayList<>());
            long end = System.nanoTime() + time.toNanos() / BenchQuery.values().length;
            for (int round = 0; round < 2 || System.nanoTime() < end; round++) {
                for (Asker asker : askers) {
                    ask(asker, query, round, samples);
                }
            }
            medians.put(query.label(askers.get(0).subject), new Medians(median(samples.api), median(samples.direct)));
        }
        return medians;
    }

    private void ask(Asker asker, BenchQuery query, int round, Samples samples) throws IOException {
        BenchQuery.Request request = query.request(asker.subject);
        byte[] search = request.search().getBytes(UTF_8);
        Call throughApi = () -> asker.api.get(request.apiPath());
        Call straight = () -> elasticsearch.post(request.searchPath(), search);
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

    private interface Call {
        InputStream send() throws IOException;
    }

    private static byte[] time(Call call, List<Double> milliseconds) throws IOException {
        long start = System.nanoTime();
        try (InputStream in = call.send()) {
            byte[] reply = in.readAllBytes();
            milliseconds.add((System.nanoTime() - start) / 1e6);
            return reply;
        }
    }

    private static double median(List<Double> values) {
        return values.stream().sorted().skip(values.size() / 2).findFirst().orElseThrow();
    }
}
