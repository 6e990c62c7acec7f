package licet.benchmarks.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import licet.benchmarks.harness.BackgroundWork;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.harness.NumberText;
import licet.benchmarks.harness.Pacing;
import licet.client.DataUse;
import licet.client.LicetClient;
import licet.client.Verdict;
import licet.generator.MicroWorkload;
import org.HdrHistogram.Histogram;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures the ways of deciding where the data is, each beside {@code POST /v1/check} on the same server. A wrong verdict fails the run. */
@Command(
        name = "decisions",
        description = "The Java client, the filter and the Connect transformation, against /v1/check.",
        showDefaultValues = true)
final class DecisionsBenchmark implements Callable<Integer> {
    private static final int DRAWS = 1_000_000;
    private static final Duration ROUND = Duration.ofSeconds(3);
    private static final int WITHDRAWALS_A_SECOND = 50;

    /** What is measured. */
    enum Part {
        CACHE,
        WITHDRAWAL,
        FILTER,
        CONNECT
    }

    @Option(names = "--people")
    int people = 1_000_000;

    @Option(names = "--parts", split = ",", description = "Some of CACHE, WITHDRAWAL, FILTER and CONNECT.")
    List<Part> parts = List.of(Part.values());

    @Option(names = "--withdrawals", description = "A fifth as many come first, to warm up.")
    int withdrawals = 500;

    @Option(names = "--records", description = "The length of the stream that goes round and round through Connect.")
    int records = 50_000;

    @Mixin
    WorkloadOption data = new WorkloadOption();

    @Override
    public Integer call() throws IOException {
        MailingList list = new MailingList(people, data.of(1));
        try (CheckoutNodes nodes = new CheckoutNodes()) {
            HttpEndpoint admin = nodes.serve("node", "3g", "--services", "log-ingest,consent-store")
                    .api();
            long start = System.nanoTime();
            list.store(admin);
            ConsoleFigures.print("Storing the consents", Pacing.secondsSince(start), "s");
            String token = nodes.run("token", "--role", "application", "--name", MailingList.APPLICATION)
                    .strip();
            HttpEndpoint mailer = admin.as(token);
            int[] drawn = list.draw(DRAWS);
            checks(mailer, drawn);
            if (parts.contains(Part.FILTER)) {
                filter(nodes, mailer, token, "Zipf", drawn);
                filter(
                        nodes,
                        mailer,
                        token,
                        "all different",
                        IntStream.range(0, people).toArray());
            }
            if (parts.contains(Part.CONNECT)) {
                new ConnectMeasurement(nodes, admin, token, Arrays.copyOf(drawn, records)).run();
            }
            try (LicetClient client = LicetClient.builder(admin.url(), MailingList.APPLICATION)
                    .token(token)
                    .cacheSize(people)
                    .build()) {
                if (parts.contains(Part.CACHE)) {
                    cache(client.use(), drawn);
                }
                if (parts.contains(Part.WITHDRAWAL)) {
                    withdraw(admin, client.use(), 0, withdrawals / 5);
                    Histogram nanos = withdraw(admin, client.use(), withdrawals / 5, withdrawals);
                    for (int percentile : List.of(50, 99, 100)) {
                        ConsoleFigures.print(
                                "From an acknowledged withdrawal to a \"no\", p" + percentile,
                                nanos.getValueAtPercentile(percentile) / 1e6,
                                "ms");
                    }
                }
            }
        }
        return 0;
    }

    private static void checks(HttpEndpoint mailer, int[] drawn) throws IOException {
        ClosedLoopLoad.RoundTrip check = number -> {
            int person = drawn[number % drawn.length];
            byte[] reply = mailer.post(
                    "/v1/check",
                    ("{\"userID\":\"" + MicroWorkload.subject(person) + "\",\"process\":\"" + MailingList.APPLICATION
                                    + "\"}")
                            .getBytes(UTF_8));
            require(new String(reply, UTF_8).contains("\"compliant\":" + MailingList.permits(person)));
        };
        ClosedLoopLoad.run(check, 4, ROUND.multipliedBy(3));
        ConsoleFigures.print("POST /v1/check, one connection", ClosedLoopLoad.run(check, 1, ROUND), "decisions/s");
        ConsoleFigures.print("POST /v1/check, 64 connections", ClosedLoopLoad.run(check, 64, ROUND), "decisions/s");
    }

    private static void filter(CheckoutNodes nodes, HttpEndpoint mailer, String token, String name, int[] asked)
            throws IOException {
        byte[] ids = lines(Arrays.stream(asked));
        byte[] expected = lines(Arrays.stream(asked).filter(MailingList::permits));
        for (String turn : List.of("first", "again")) {
            long start = System.nanoTime();
            byte[] reply = mailer.send("POST", "/v1/filter?process=" + MailingList.APPLICATION, "text/plain", ids);
            ConsoleFigures.print(
                    "POST /v1/filter, " + NumberText.brief(asked.length) + " IDs, " + name + ", " + turn,
                    Pacing.secondsSince(start),
                    "s");
            require(Arrays.equals(reply, expected));
        }
        Path file = Files.write(nodes.folder().resolve("ids"), ids);
        long start = System.nanoTime();
        String out = nodes.run(
                "filter",
                "--process",
                MailingList.APPLICATION,
                "--url",
                mailer.url().toString(),
                "--token",
                token,
                file.toString());
        ConsoleFigures.print("licet filter, the same, with the start of its JVM", Pacing.secondsSince(start), "s");
        require(Arrays.equals(out.getBytes(UTF_8), expected));
    }

    private static byte[] lines(IntStream people) {
        return people.mapToObj(person -> MicroWorkload.subject(person) + "\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
    }

    /** Each decision gets a string that has not been hashed yet, as one from a record would be. Making it counts too. */
    private static void cache(DataUse use, int[] drawn) {
        List<String> ids = Arrays.stream(drawn).mapToObj(MicroWorkload::subject).toList();
        long start = System.nanoTime();
        int distinct = use.checkAll(ids).size();
        ConsoleFigures.print(
                "The client, filling its cache in batches", distinct / Pacing.secondsSince(start), "decisions/s");
        byte[][] bytes = ids.stream().map(id -> id.getBytes(UTF_8)).toArray(byte[][]::new);
        decide(use, drawn, bytes);
        ConsoleFigures.print("The client, cached, on one thread", decide(use, drawn, bytes), "decisions/s");
    }

    private static double decide(DataUse use, int[] drawn, byte[][] ids) {
        long start = System.nanoTime();
        long decided = 0;
        for (; System.nanoTime() - start < ROUND.toNanos(); decided += ids.length) {
            for (int i = 0; i < ids.length; i++) {
                require(use.permits(new String(ids[i], UTF_8)) == MailingList.permits(drawn[i]));
            }
        }
        return decided / Pacing.secondsSince(start);
    }

    /** The withdrawals keep to a schedule, whatever the client does. */
    private static Histogram withdraw(HttpEndpoint admin, DataUse use, int first, int count) throws IOException {
        Histogram nanos = new Histogram(3);
        List<String> leaving = IntStream.range(first, first + count)
                .mapToObj(number -> MicroWorkload.subject(2 * number))
                .toList();
        require(use.checkAll(leaving).values().stream().allMatch(Verdict::permitted));
        AtomicLongArray acknowledged = new AtomicLongArray(count);
        Future<Boolean> writer = BackgroundWork.run(() -> {
            long start = System.nanoTime();
            for (int i = 0; i < count; i++) {
                Pacing.until(start + i * 1_000_000_000L / WITHDRAWALS_A_SECOND);
                admin.json("DELETE", "/v1/subjects/" + leaving.get(i) + "/consent", "");
                acknowledged.set(i, System.nanoTime());
            }
        });
        long[] refused = new long[count];
        for (int i = 0; i < count; i++) {
            while (use.check(leaving.get(i)).permitted()) {
                if (writer.isDone()) {
                    BackgroundWork.await(writer);
                }
                LockSupport.parkNanos(200_000);
            }
            refused[i] = System.nanoTime();
        }
        BackgroundWork.await(writer);
        IntStream.range(0, count).forEach(i -> nanos.recordValue(Math.max(0, refused[i] - acknowledged.get(i))));
        return nanos;
    }

    private static void require(boolean right) {
        if (!right) {
            throw new IllegalStateException("The run is invalid: a wrong verdict");
        }
    }
}
