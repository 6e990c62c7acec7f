package licet.benchmarks.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import licet.benchmarks.harness.BackgroundWork;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.harness.Pacing;
import licet.generator.MicroWorkload;
import licet.policy.json.Json;

/** Uses each feature of one installation as its users would, and notes how many milliseconds that takes. */
final class FeatureTour implements AutoCloseable {
    private static final int EVENTS_EACH = 4;

    /** So many signals and checks take turns. */
    private static final int SIGNALS = 501;

    private static final String POLICY =
            "{\"data\":\"online\",\"processing\":\"query\",\"purpose\":\"news\",\"recipient\":\"ours\",\"storage\":\"eu\"}";
    private static final String NOTICE = """
            {"texts": {"en": {"title": "News", "body": "We write monthly.", "howToWithdraw": "Use the link."}},
             "choices": {"news": {"texts": {"en": "Send me news"}, "simplePolicies": [%s],
                                  "signals": {"consentMode": ["ad_storage"]}}}}""".formatted(POLICY);

    private final CheckoutNodes nodes;
    private final MicroWorkload workload;
    private final HttpEndpoint api;
    private final String noticeVersion;
    private final HttpServer receiver;
    private final AtomicLong received = new AtomicLong();

    private Map<String, Double> millis = new LinkedHashMap<>();
    private int people;
    private long events;

    FeatureTour(CheckoutNodes nodes, MicroWorkload workload) throws IOException {
        this.nodes = nodes;
        this.workload = workload;
        api = nodes.serveAlone("all", "1g", "--webhook-allow", "127.0.0.0/8").api();
        noticeVersion =
                api.json("PUT", "/v1/notices/shop", NOTICE).path("version").asText();
        api.json("PUT", "/v1/applications/mailer/policy", "{\"simplePolicies\": [" + POLICY + "]}");
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            received.incrementAndGet();
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        receiver.start();
    }

    /** What is written is in proportion to the new size, and what is read is all that there is. */
    Map<String, Double> growTo(int size) throws IOException {
        millis = new LinkedHashMap<>();
        int first = people;
        people = size;
        api.storeAll("/v1/consents", size - first, i -> workload.consent(first + i), stored -> {});
        settle();
        notices();
        links();
        settle();
        long before = events;
        api.storeAll(
                "/v1/events",
                EVENTS_EACH * (size - first),
                i -> workload.event(i % 40 == 0 ? 0 : first + i / EVENTS_EACH, before + i),
                stored -> {});
        events += (long) EVENTS_EACH * (size - first);
        settle();
        reads();
        requests();
        formats();
        webhooks();
        upkeep();
        return millis;
    }

    private void notices() throws IOException {
        time(
                "Decisions on a notice, one for each person",
                () -> write(people, i -> decision(i, "\"choices\":{\"news\":true}")));
        String signal = decision(1, "\"consentMode\":{\"ad_storage\":\"granted\"}");
        HttpEndpoint banner = api.as(
                nodes.run("token", "--role", "application", "--name", "mailer").strip());
        banner.json("POST", "/v1/consents", signal);
        settle();
        medians(
                Map.of(
                        "One unchanged signal",
                        () -> banner.json("POST", "/v1/consents", signal),
                        "One check",
                        () -> banner.json(
                                "POST",
                                "/v1/check",
                                "{\"userID\":\"" + MicroWorkload.subject(1) + "\",\"process\":\"mailer\"}")),
                SIGNALS);
        get("A notice's answers", "/v1/notices/shop/answers");
        get("The people to ask again", "/v1/notices/shop/outdated");
    }

    private String decision(int person, String answer) {
        return "{\"userID\":\"%s\",\"notice\":\"shop\",\"noticeVersion\":\"%s\",\"language\":\"en\",%s}"
                .formatted(MicroWorkload.subject(person), noticeVersion, answer);
    }

    private void links() throws IOException {
        time(
                "Links, one for every other person",
                () -> write(
                        people / 2,
                        i -> "{\"userID\":\"%s\",\"links\":[\"%d-%d@example.org\"]}"
                                .formatted(MicroWorkload.subject(2 * i), people, i)));
    }

    private void reads() throws IOException {
        time("The whole feed", () -> {
            for (JsonNode page = api.json("/v1/changes?limit=1000");
                    page.path("more").asBoolean(); ) {
                page = api.json(
                        "/v1/changes?limit=1000&cursor=" + page.path("next").asText());
            }
        });
        byte[] ids = lines(people, MicroWorkload::subject).getBytes(UTF_8);
        time("The filter, for everybody", () -> api.send("POST", "/v1/filter?process=mailer", "text/plain", ids));
        time("An audience", () -> api.post("/v1/audience", POLICY.getBytes(UTF_8)));
        get("An export of the consents", "/v1/consents");
        get("The people whom a breach exposes", "/v1/exposure?process=application-1&format=csv");
        String copy = "/v1/subjects/" + MicroWorkload.subject(0) + "/export";
        get("A busy person's copy, with proofs", copy);
        get("The same as a page", copy + "?format=html");
    }

    private void requests() throws IOException {
        List<String> opened = new ArrayList<>();
        medians(
                Map.of(
                        "Opening one request",
                        () -> opened.add(api.json(
                                        "POST",
                                        "/v1/requests",
                                        "{\"type\":\"access\",\"userID\":\""
                                                + MicroWorkload.subject(people - 1 - opened.size()) + "\"}")
                                .path("id")
                                .asText())),
                people / 1_000 + 1);
        get("The list of requests", "/v1/requests");
    }

    /** A tenth of the events are exported, and imported again. */
    private void formats() throws IOException {
        for (String format : List.of("jsonl", "csv", "turtle", "jsonld")) {
            Path file = nodes.folder().resolve("events." + format);
            time(
                    "An export of a tenth of the events, " + format,
                    () -> Files.write(file, api.get("/v1/export?process=application-1&format=" + format)));
            time(
                    "licet import of those events, " + format,
                    () -> nodes.run(
                            "import",
                            "--events",
                            file.toString(),
                            "--url",
                            api.url().toString(),
                            "--token",
                            nodes.adminToken()));
        }
        post(
                "CloudEvents",
                event -> Json.object()
                        .put("specversion", "1.0")
                        .put("id", "e")
                        .put("source", "/s")
                        .put("type", "used")
                        .set("data", event));
        post("OTLP in JSON", FeatureTour::logRecord);
        settle();
    }

    private void post(String format, UnaryOperator<ObjectNode> envelope) throws IOException {
        int count = people / 4;
        byte[] body = lines(
                        count,
                        i -> envelope.apply((ObjectNode) Json.parse(workload.event(i + 1, events + i)))
                                .toString())
                .getBytes(UTF_8);
        events += count;
        time("An event of every fourth person, " + format, () -> api.store("/v1/events", body, count));
    }

    private static ObjectNode logRecord(ObjectNode event) {
        ObjectNode request = Json.object();
        ObjectNode record = request.withObject("/resourceLogs/0/scopeLogs/0/logRecords/0")
                .put("timeUnixNano", event.remove("timestamp") + "000000");
        event.forEachEntry((field, value) -> record.withArrayProperty("attributes")
                .addObject()
                .put(
                        "key",
                        Map.of("userID", "user.id", "process", "service.name").getOrDefault(field, "licet." + field))
                .putObject("value")
                .set("stringValue", value));
        return request;
    }

    private void webhooks() throws IOException {
        String id = api.json(
                        "POST",
                        "/v1/webhooks",
                        "{\"url\":\"http://127.0.0.1:" + receiver.getAddress().getPort()
                                + "/\",\"types\":[\"consent.withdrawn\"]}")
                .path("id")
                .asText();
        long goal = received.get() + people / 10;
        time("Withdrawals of a tenth, until a webhook has them", () -> {
            write(
                    people / 10,
                    i -> "{\"userID\":\"" + MicroWorkload.subject(people - 1 - i) + "\",\"consentID\":\"shop/news\"}");
            nodes.await("webhooks", goal, received::get);
        });
        api.send("DELETE", "/v1/webhooks/" + id, HttpEndpoint.JSON, new byte[0]);
        settle();
    }

    private void upkeep() throws IOException {
        String data = nodes.folder().resolve("all").toString();
        String archive = nodes.folder().resolve(people + ".backup").toString();
        String keys = nodes.folder().resolve("keys").toString();
        time("licet ledger verify", () -> nodes.run("ledger", "verify", "--data", data));
        time("licet backup", () -> nodes.run("backup", archive, "--backup-keys", keys, "--data", data));
        time(
                "licet restore, with the start of its servers",
                () -> nodes.run("restore", archive, "--backup-keys", keys, "--data", data + people));
    }

    /** Waits until nothing goes on in the background. */
    private void settle() throws IOException {
        nodes.await(
                "results", events, () -> api.json("/v1/stats").path("events").asLong());
        nodes.await(
                "the end of rechecks",
                1,
                () -> api.json("/v1/stats").path("pendingRechecks").asText().equals("0") ? 1 : 0);
    }

    private void write(int count, IntFunction<String> records) throws IOException {
        api.storeAll("/v1/consents", count, i -> records.apply(i).getBytes(UTF_8), stored -> {});
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n"));
    }

    private void get(String label, String path) throws IOException {
        time(label, () -> api.get(path));
    }

    private void time(String label, BackgroundWork.IoAction work) throws IOException {
        medians(Map.of(label, work), 1);
    }

    /** The actions take turns. */
    private void medians(Map<String, BackgroundWork.IoAction> actions, int turns) throws IOException {
        Map<String, double[]> taken = new TreeMap<>();
        for (int turn = 0; turn < turns; turn++) {
            for (var action : actions.entrySet()) {
                long start = System.nanoTime();
                action.getValue().run();
                taken.computeIfAbsent(action.getKey(), first -> new double[turns])[turn] =
                        1_000 * Pacing.secondsSince(start);
            }
        }
        taken.forEach((label, times) -> {
            Arrays.sort(times);
            millis.put(label, times[turns / 2]);
            ConsoleFigures.print(label, times[turns / 2], "ms");
        });
    }

    @Override
    public void close() {
        receiver.stop(0);
    }
}
