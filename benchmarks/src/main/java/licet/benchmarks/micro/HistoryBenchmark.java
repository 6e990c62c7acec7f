package licet.benchmarks.micro;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import licet.benchmarks.harness.Pacing;
import licet.policy.Engine;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.json.ResultJson;
import licet.policy.model.Event;
import licet.policy.model.Version;
import licet.policy.reasoner.Reasoner;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.policy.verdict.Reason;
import licet.policy.verdict.Result;
import picocli.CommandLine.Command;

/**
 * Shows how the cost of one subject grows with their history. A cookie banner sends a version on every page, and an event
 * follows each. The history is then read anew, and every event is judged again, newest first, as a repair would.
 */
@Command(name = "history", description = "Times the verdicts on histories of 100, 1,000 and 10,000 versions.")
final class HistoryBenchmark implements Callable<Integer> {
    private static final long T0 = 1_709_251_200_000L;
    private static final List<Integer> LENGTHS = List.of(100, 1_000, 10_000);

    /** Each length is repeated until it has had so many pages, and the best of some such rounds counts. */
    private static final int PAGES = 20_000;

    private static final int ROUNDS = 4;

    private record Page(Version version, Event event) {}

    @Override
    public Integer call() {
        try (Engine engine = Engine.builtIn(Reasoner.COMPILED)) {
            System.out.println("| Consent IDs | Versions | Microseconds a page | Bytes a result |\n|---|--:|--:|--:|");
            measure(engine, "One", page -> "banner");
            measure(engine, "One for each version", page -> "page-" + page);
        }
        return 0;
    }

    private static void measure(Engine engine, String name, IntFunction<String> consentId) {
        List<Page> pages = pages(engine, consentId);
        double[] best = new double[LENGTHS.size()];
        long[] bytes = new long[LENGTHS.size()];
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < LENGTHS.size(); i++) {
                int length = LENGTHS.get(i);
                long start = System.nanoTime();
                for (int done = 0; done < PAGES; done += length) {
                    bytes[i] = replay(engine.judge(), pages.subList(0, length)) / length;
                }
                double seconds = Pacing.secondsSince(start);
                best[i] = round == 0 ? seconds : Math.min(best[i], seconds);
            }
        }
        for (int i = 0; i < LENGTHS.size(); i++) {
            System.out.printf(
                    Locale.ROOT, "| %s | %,d | %,.1f | %,d |%n", name, LENGTHS.get(i), best[i] * 1e6 / PAGES, bytes[i]);
        }
    }

    /** Returns the bytes of the first results. */
    private static long replay(Judge judge, List<Page> pages) {
        CompiledTimeline none = judge.compile(Timeline.EMPTY);
        CompiledTimeline growing = none;
        long bytes = 0;
        for (Page page : pages) {
            growing = growing.with(page.version);
            bytes += written(judge.judge(page.event, growing, none, T0));
        }
        CompiledTimeline read =
                judge.compile(Timeline.of(pages.stream().map(Page::version).toList()));
        for (int i = pages.size() - 1; i >= 0; i--) {
            written(judge.judge(pages.get(i).event, read, none, T0));
        }
        return bytes;
    }

    private static int written(Result result) {
        if (result.reason() != Reason.PERMITTED) {
            throw new IllegalStateException(
                    "A verdict is wrong: " + result.reason().key());
        }
        return ResultJson.write(result).length;
    }

    private static List<Page> pages(Engine engine, IntFunction<String> consentId) {
        ObjectNode use = Json.object()
                .put("data", "location")
                .put("processing", "collect")
                .put("purpose", "marketing")
                .put("recipient", "ours")
                .put("storage", "eu");
        List<Page> pages = new ArrayList<>();
        for (int page = 0; page < LENGTHS.get(LENGTHS.size() - 1); page++) {
            Arrival arrival = Arrival.of(T0 + 1_000L * page, "banner");
            ObjectNode consent = Json.object().put("userID", "ana").put("consentID", consentId.apply(page));
            consent.putArray("simplePolicies").add(use);
            pages.add(new Page(
                    engine.version(Version.Kind.CONSENT, consent, arrival, warning -> {}),
                    engine.event(use.deepCopy().put("userID", "ana"), arrival, warning -> {})));
        }
        return pages;
    }
}
