package licet.benchmarks.stc;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.benchmarks.stc.Job.Kind;
import licet.benchmarks.stc.Job.Task;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;
import licet.policy.reasoner.Reasoner;

/** Every job, at the size that the settings give it. */
final class Catalogue {
    static final int USERS = 1_000;
    private static final int POLICIES = 5;
    private static final long STORED = 500_000_000;
    private static final List<Integer> CROWDS = List.of(100, 1_000, 10_000, 100_000, 1_000_000);
    private static final List<Double> GAPS = List.of(60.0, 30.0, 10.0, 1.0, 0.1);
    private static final Duration QUICK = Duration.ofSeconds(4);
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final Settings settings;
    private final Map<Job, List<String>> groups = new LinkedHashMap<>();

    Catalogue(Settings settings) {
        this.settings = settings;
        compliance();
        transparency();
        scaling();
        targets();
    }

    /**
     * The jobs of some subtasks, tasks or groups, each once.
     *
     * @throws Refusal if a name is unknown
     */
    List<Job> select(List<String> names) {
        Set<Job> chosen = new LinkedHashSet<>();
        for (String name : names) {
            List<Job> found = groups.keySet().stream()
                    .filter(job -> namesOf(job).anyMatch(name::equalsIgnoreCase))
                    .toList();
            if (found.isEmpty()) {
                String hint = NearMiss.hint(
                        name, groups.keySet().stream().flatMap(this::namesOf).collect(Collectors.toSet()));
                throw new Refusal(
                        "unknown task " + Refusal.quote(name) + (hint.isEmpty() ? "; --list shows them all" : hint));
            }
            chosen.addAll(found);
        }
        return List.copyOf(chosen);
    }

    private Stream<String> namesOf(Job job) {
        return Stream.concat(Stream.of(job.name(), job.task().name()), requireNonNull(groups.get(job)).stream());
    }

    private void compliance() {
        Duration time = Duration.ofMinutes(settings.paper() ? 20 : 30);
        five(
                new Task("C-T1", "policies in a consent"),
                Kind.STREAM,
                time,
                List.of(1, 5, 10, 20, 30),
                Object::toString,
                policies -> Load.stream(USERS, policies, USERS / 10.0));
        five(
                new Task("C-T2", "users"),
                Kind.STREAM,
                time,
                CROWDS,
                users -> Words.brief(users),
                users -> Load.stream(users, POLICIES, users / 10.0));
        five(
                new Task("C-T3", "pass ratio"),
                Kind.STREAM,
                time,
                List.of(0, 25, 50, 75, 100),
                percent -> percent + "%",
                percent -> new Load(USERS, POLICIES, percent / 100.0, 100, USERS / 10.0, 0));
        five(
                new Task("C-T4", "events a user"),
                Kind.STREAM,
                time,
                GAPS,
                Catalogue::frequency,
                gap -> Load.stream(USERS, POLICIES, USERS / gap));
        five(new Task("C-T5", "events"), Kind.BATCH, time, CROWDS, users -> Words.brief(users * 1e3), Catalogue::batch);
    }

    private void transparency() {
        five(
                new Task("T-T2", "concurrent users"),
                Kind.CROWD,
                MINUTE,
                CROWDS,
                users -> Words.brief(users),
                users -> Load.stored(users, POLICIES, STORED));
        five(
                new Task("T-T3", "events stored"),
                Kind.QUERIES,
                MINUTE,
                List.of(1e6, 50e6, 100e6, 1e9, 10e9),
                Words::brief,
                events -> Load.stored(USERS, POLICIES, events.longValue()));
        five(
                new Task("T-T4", "events a user"),
                Kind.QUERIES,
                MINUTE,
                GAPS,
                Catalogue::frequency,
                gap -> new Load(USERS, POLICIES, null, 0, USERS / gap, STORED));
        add(
                new Job(
                        "mixed",
                        new Task("mixed", "load"),
                        "mixed",
                        Kind.MIXED,
                        new Load(USERS, POLICIES, null, 100, 1_000, 1_000_000),
                        setup(Setup.PLATFORM, 10),
                        Duration.ofMinutes(10),
                        false),
                1,
                "all");
    }

    private void scaling() {
        Task streaming = new Task("C-T1-1-checkers", "checkers");
        Task batch = new Task("C-T5-1-checkers", "checkers");
        Duration time = Duration.ofMinutes(settings.paper() ? 20 : 30);
        for (int checkers : List.of(1, 2, 3, 5, 10)) {
            Setup setup = new Setup(
                    Setup.WITHOUT_INDEXING.services(),
                    settings.paper() ? Reasoner.HERMIT : Reasoner.COMPILED,
                    checkers,
                    !settings.quick());
            String label = Integer.toString(checkers);
            add(
                    new Job(
                            "C-T1-1x" + checkers,
                            streaming,
                            label,
                            Kind.STREAM,
                            Load.stream(USERS, 1, USERS / 10.0),
                            setup,
                            time,
                            false),
                    0,
                    "all",
                    "checkers");
            add(
                    new Job("C-T5-1x" + checkers, batch, label, Kind.BATCH, batch(100), setup, time, false),
                    3,
                    "all",
                    "checkers");
        }
    }

    private void targets() {
        Setup checker = Setup.WITHOUT_INDEXING;
        target("throughput", "-1", "C-T5-2", Kind.THROUGHPUT, batch(1_000), checker, MINUTE, "baselines", "all");
        target("throughput", "-2", "C-T5-3", Kind.THROUGHPUT, batch(10_000), checker, MINUTE);
        target("policies", "", "30", Kind.POLICIES, Load.stored(USERS, 30, 1_000_000), checker, MINUTE);
        target("users", "", "100K", Kind.USERS, Load.stored(100_000, POLICIES, 1_000_000), checker, MINUTE);
        int number = 0;
        for (int rate : List.of(100, 1_000, 10_000)) {
            target(
                    "latency",
                    "-" + ++number,
                    Words.brief(rate) + "/s",
                    Kind.LATENCY,
                    Load.stream(USERS, POLICIES, rate),
                    checker,
                    MINUTE);
        }
        Duration ten = Duration.ofMinutes(10);
        target("sustained", "-1", "C-T4-5", Kind.SUSTAINED, Load.stream(USERS, POLICIES, 10_000), Setup.PLATFORM, ten);
        target(
                "sustained",
                "-2",
                "C-T2-4",
                Kind.SUSTAINED,
                Load.stream(100_000, POLICIES, 10_000),
                Setup.PLATFORM,
                ten);
        target(
                "ingestion",
                "",
                "HTTP",
                Kind.INGESTION,
                Load.stream(USERS, POLICIES, 0),
                Setup.of(Setup.INGEST),
                MINUTE,
                "baselines",
                "all");
        target(
                "indexing",
                "",
                "bulk",
                Kind.INDEXING,
                Load.stored(USERS, POLICIES, 200_000),
                Setup.PLATFORM,
                MINUTE,
                "baselines",
                "all");
        target("disk", "", "C-T5-2", Kind.DISK, batch(1_000), Setup.PLATFORM, MINUTE);
    }

    private void target(
            String task,
            String suffix,
            String label,
            Kind kind,
            Load load,
            Setup setup,
            Duration time,
            String... more) {
        add(
                new Job(task + suffix, new Task(task, "load"), label, kind, load, setup, time, false),
                kind == Kind.INDEXING ? 1 : 3,
                Stream.concat(Stream.of("targets"), Stream.of(more)).toArray(String[]::new));
    }

    private <T> void five(
            Task task, Kind kind, Duration time, List<T> values, Function<T, String> label, Function<T, Load> load) {
        Setup setup = setup(Setup.PLATFORM, task.name().equals("C-T1") ? 5 : 10);
        boolean grows = List.of("C-T5", "T-T3").contains(task.name());
        for (int i = 0; i < values.size(); i++) {
            T value = values.get(i);
            add(
                    new Job(
                            task.name() + "-" + (i + 1),
                            task,
                            label.apply(value),
                            kind,
                            load.apply(value),
                            setup,
                            time,
                            false),
                    grows ? i : 1,
                    "all");
        }
    }

    private Setup setup(Setup own, int papersCheckers) {
        return settings.paper() ? new Setup(own.services(), Reasoner.HERMIT, papersCheckers, !settings.quick()) : own;
    }

    /** A quick run's events double with each {@code step}. */
    private void add(Job job, int step, String... memberOf) {
        Load full = job.load();
        int users = full.users();
        long events = full.events();
        if (settings.quick()) {
            // Ten times the users become twice as many.
            users = users <= USERS ? users : USERS << Math.round(Math.log10(users / (double) USERS));
            events = Math.min(events, 2_500L << step);
        }
        if (job.kind() != Kind.USERS && job.kind() != Kind.SUSTAINED) {
            // Those targets are about their number of users.
            users = (int) Math.min(users, Math.max(USERS, Math.round(users * settings.scale())));
        }
        events = Math.min(events, Math.max(1_000, Math.round(events * settings.scale())));
        // A target names its rate; a task's follows from its users.
        double rate = job.kind() == Kind.SUSTAINED ? full.rate() : full.rate() * users / full.users();
        Load load = new Load(users, full.policies(), full.passRatio(), full.changeMillis(), rate, events);
        Duration time = Objects.requireNonNullElse(settings.duration(), settings.quick() ? QUICK : job.duration());
        boolean timed = full.events() == 0
                || List.of(Kind.QUERIES, Kind.CROWD, Kind.MIXED).contains(job.kind());
        boolean smaller = users < full.users() || events < full.events();
        String label = !smaller
                ? job.label()
                : switch (job.task().name()) {
                    case "C-T2", "T-T2" -> Words.brief(users);
                    case "C-T5", "T-T3" -> Words.brief((double) events);
                    default -> job.label();
                };
        groups.put(
                new Job(
                        job.name(),
                        job.task(),
                        label,
                        job.kind(),
                        load,
                        job.setup(),
                        time,
                        smaller || (timed && time.compareTo(job.duration()) < 0)),
                List.of(memberOf));
    }

    private static Load batch(int users) {
        return Load.stored(users, POLICIES, users * 1_000L);
    }

    private static String frequency(double gap) {
        return gap > 1 ? "1/" + Words.number(gap) + " s" : Words.number(1 / gap) + "/s";
    }
}
