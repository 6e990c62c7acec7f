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
import licet.benchmarks.harness.NumberText;
import licet.benchmarks.stc.Subtask.ParentTask;
import licet.benchmarks.stc.Subtask.Procedure;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;
import licet.policy.reasoner.Reasoner;

/** Defines every subtask, at the size that the settings give it. */
final class SubtaskCatalogue {
    static final int USERS = 1_000;
    private static final int POLICIES = 5;
    private static final long STORED = 500_000_000;
    private static final List<Integer> USER_COUNTS = List.of(100, 1_000, 10_000, 100_000, 1_000_000);
    private static final List<Double> GAPS = List.of(60.0, 30.0, 10.0, 1.0, 0.1);
    private static final Duration QUICK = Duration.ofSeconds(4);
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final BenchSettings settings;
    private final Map<Subtask, List<String>> groups = new LinkedHashMap<>();

    SubtaskCatalogue(BenchSettings settings) {
        this.settings = settings;
        compliance();
        transparency();
        scaling();
        targets();
        versus();
    }

    /**
     * Returns the subtasks that the names stand for, each once. A name is that of a subtask, a task or a group.
     *
     * @throws Refusal if a name is unknown
     */
    List<Subtask> select(List<String> names) {
        Set<Subtask> chosen = new LinkedHashSet<>();
        for (String name : names) {
            List<Subtask> found = groups.keySet().stream()
                    .filter(subtask -> namesOf(subtask).anyMatch(name::equalsIgnoreCase))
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

    private Stream<String> namesOf(Subtask subtask) {
        return Stream.concat(
                Stream.of(subtask.name(), subtask.task().name()), requireNonNull(groups.get(subtask)).stream());
    }

    private void compliance() {
        Duration time = Duration.ofMinutes(settings.paper() ? 20 : 30);
        addFiveSubtasks(
                new ParentTask("C-T1", "policies in a consent"),
                Procedure.STREAM,
                time,
                List.of(1, 5, 10, 20, 30),
                Object::toString,
                policies -> SubtaskLoad.stream(USERS, policies, USERS / 10.0));
        addFiveSubtasks(
                new ParentTask("C-T2", "users"),
                Procedure.STREAM,
                time,
                USER_COUNTS,
                users -> NumberText.brief(users),
                users -> SubtaskLoad.stream(users, POLICIES, users / 10.0));
        addFiveSubtasks(
                new ParentTask("C-T3", "pass ratio"),
                Procedure.STREAM,
                time,
                List.of(0, 25, 50, 75, 100),
                percent -> percent + "%",
                percent -> new SubtaskLoad(USERS, POLICIES, percent / 100.0, 100, USERS / 10.0, 0));
        addFiveSubtasks(
                new ParentTask("C-T4", "events a user"),
                Procedure.STREAM,
                time,
                GAPS,
                SubtaskCatalogue::frequency,
                gap -> SubtaskLoad.stream(USERS, POLICIES, USERS / gap));
        addFiveSubtasks(
                new ParentTask("C-T5", "events"),
                Procedure.BATCH,
                time,
                USER_COUNTS,
                users -> NumberText.brief(users * 1e3),
                SubtaskCatalogue::batch);
        List<Integer> rates = List.of(100, 500, 1_000, 2_000, 5_000);
        for (int rate : rates) {
            add(
                    new Subtask(
                            "checks-" + (rates.indexOf(rate) + 1),
                            new ParentTask("checks", "checks a second"),
                            NumberText.brief(rate) + "/s",
                            Procedure.CHECKS,
                            SubtaskLoad.stream(USERS, POLICIES, rate),
                            ProcessLayout.of(ProcessLayout.STORE),
                            MINUTE,
                            false),
                    0,
                    "all");
        }
    }

    private void transparency() {
        addFiveSubtasks(
                new ParentTask("T-T2", "concurrent users"),
                Procedure.CONCURRENT_QUERIES,
                MINUTE,
                USER_COUNTS,
                users -> NumberText.brief(users),
                users -> SubtaskLoad.stored(users, POLICIES, STORED));
        addFiveSubtasks(
                new ParentTask("T-T3", "events stored"),
                Procedure.QUERIES,
                MINUTE,
                List.of(1e6, 50e6, 100e6, 1e9, 10e9),
                NumberText::brief,
                events -> SubtaskLoad.stored(USERS, POLICIES, events.longValue()));
        addFiveSubtasks(
                new ParentTask("T-T4", "events a user"),
                Procedure.QUERIES,
                MINUTE,
                GAPS,
                SubtaskCatalogue::frequency,
                gap -> new SubtaskLoad(USERS, POLICIES, null, 0, USERS / gap, STORED));
        add(
                new Subtask(
                        "mixed",
                        new ParentTask("mixed", "load"),
                        "mixed",
                        Procedure.MIXED,
                        new SubtaskLoad(USERS, POLICIES, null, 100, 1_000, 1_000_000),
                        layout(ProcessLayout.PLATFORM, 10),
                        Duration.ofMinutes(10),
                        false),
                1,
                "all");
    }

    private void scaling() {
        ParentTask streaming = new ParentTask("C-T1-1-checkers", "checkers");
        ParentTask batch = new ParentTask("C-T5-1-checkers", "checkers");
        Duration time = Duration.ofMinutes(settings.paper() ? 20 : 30);
        for (int checkers : List.of(1, 2, 3, 5, 10)) {
            ProcessLayout layout = new ProcessLayout(
                    ProcessLayout.WITHOUT_INDEXING.services(),
                    settings.paper() ? Reasoner.HERMIT : Reasoner.COMPILED,
                    checkers,
                    !settings.quick());
            String label = Integer.toString(checkers);
            add(
                    new Subtask(
                            "C-T1-1x" + checkers,
                            streaming,
                            label,
                            Procedure.STREAM,
                            SubtaskLoad.stream(USERS, 1, USERS / 10.0),
                            layout,
                            time,
                            false),
                    0,
                    "all",
                    "checkers");
            add(
                    new Subtask("C-T5-1x" + checkers, batch, label, Procedure.BATCH, batch(100), layout, time, false),
                    3,
                    "all",
                    "checkers");
        }
        add(
                new Subtask(
                        "C-T5-4x1",
                        new ParentTask("C-T5-4-checkers", "checkers"),
                        "1",
                        Procedure.BATCH,
                        batch(100_000),
                        ProcessLayout.WITHOUT_INDEXING,
                        time,
                        false),
                3);
    }

    private void versus() {
        SubtaskLoad turn = SubtaskLoad.stored(USERS, POLICIES, 200_000);
        versus("searchable", "", "platform", Procedure.VERSUS_SEARCHABLE, turn, ProcessLayout.PLATFORM);
        versus("checker", "-1", "C-T5-2", Procedure.VERSUS_CHECKER, batch(1_000), ProcessLayout.WITHOUT_INDEXING);
        versus(
                "checker",
                "-2",
                "lists of 16",
                Procedure.VERSUS_CHECKER,
                new SubtaskLoad(USERS, POLICIES, null, 0, 0, 400_000, 16),
                ProcessLayout.WITHOUT_INDEXING);
        for (int users : List.of(200_000, 1_000_000)) {
            versus(
                    "subjects",
                    users < 1_000_000 ? "-1" : "-2",
                    NumberText.brief(users),
                    Procedure.VERSUS_SUBJECTS,
                    SubtaskLoad.stored(users, POLICIES, 0),
                    ProcessLayout.of(ProcessLayout.STORE, ProcessLayout.INDEXER));
        }
        versus(
                "answers",
                "",
                "5K/s",
                Procedure.VERSUS_CHECKS,
                SubtaskLoad.stream(USERS, POLICIES, 5_000),
                ProcessLayout.of(ProcessLayout.STORE));
        versus(
                "erasures",
                "",
                "platform",
                Procedure.VERSUS_ERASURES,
                SubtaskLoad.stored(3_000, POLICIES, 30_000),
                ProcessLayout.PLATFORM);
        versus(
                "start",
                "",
                "script",
                Procedure.VERSUS_START,
                SubtaskLoad.stored(10, POLICIES, 100),
                ProcessLayout.of());
    }

    private void versus(
            String task, String suffix, String label, Procedure procedure, SubtaskLoad load, ProcessLayout layout) {
        add(
                new Subtask(task + suffix, new ParentTask(task, "load"), label, procedure, load, layout, MINUTE, false),
                0,
                "versus");
    }

    private void targets() {
        ProcessLayout checker = ProcessLayout.WITHOUT_INDEXING;
        target("throughput", "-1", "C-T5-2", Procedure.THROUGHPUT, batch(1_000), checker, MINUTE, "baselines", "all");
        target("throughput", "-2", "C-T5-3", Procedure.THROUGHPUT, batch(10_000), checker, MINUTE);
        target("policies", "", "30", Procedure.POLICIES, SubtaskLoad.stored(USERS, 30, 1_000_000), checker, MINUTE);
        target("users", "", "100K", Procedure.USERS, SubtaskLoad.stored(100_000, POLICIES, 1_000_000), checker, MINUTE);
        int number = 0;
        for (int rate : List.of(100, 1_000, 10_000)) {
            target(
                    "latency",
                    "-" + ++number,
                    NumberText.brief(rate) + "/s",
                    Procedure.LATENCY,
                    SubtaskLoad.stream(USERS, POLICIES, rate),
                    checker,
                    MINUTE);
        }
        Duration ten = Duration.ofMinutes(10);
        target(
                "sustained",
                "-1",
                "C-T4-5",
                Procedure.SUSTAINED,
                SubtaskLoad.stream(USERS, POLICIES, 10_000),
                ProcessLayout.PLATFORM,
                ten);
        target(
                "sustained",
                "-2",
                "C-T2-4",
                Procedure.SUSTAINED,
                SubtaskLoad.stream(100_000, POLICIES, 10_000),
                ProcessLayout.PLATFORM,
                ten);
        target(
                "ingestion",
                "",
                "HTTP",
                Procedure.INGESTION,
                SubtaskLoad.stream(USERS, POLICIES, 0),
                ProcessLayout.of(ProcessLayout.INGEST),
                MINUTE,
                "baselines",
                "all");
        target(
                "indexing",
                "",
                "bulk",
                Procedure.INDEXING,
                SubtaskLoad.stored(USERS, POLICIES, 200_000),
                ProcessLayout.PLATFORM,
                MINUTE,
                "baselines",
                "all");
        target("disk", "", "C-T5-2", Procedure.DISK, batch(1_000), ProcessLayout.PLATFORM, MINUTE);
    }

    private void target(
            String task,
            String suffix,
            String label,
            Procedure procedure,
            SubtaskLoad load,
            ProcessLayout layout,
            Duration time,
            String... more) {
        add(
                new Subtask(task + suffix, new ParentTask(task, "load"), label, procedure, load, layout, time, false),
                procedure == Procedure.INDEXING ? 1 : 3,
                Stream.concat(Stream.of("targets"), Stream.of(more)).toArray(String[]::new));
    }

    private <T> void addFiveSubtasks(
            ParentTask task,
            Procedure procedure,
            Duration time,
            List<T> values,
            Function<T, String> label,
            Function<T, SubtaskLoad> load) {
        ProcessLayout layout = layout(ProcessLayout.PLATFORM, task.name().equals("C-T1") ? 5 : 10);
        boolean grows = List.of("C-T5", "T-T3").contains(task.name());
        for (int i = 0; i < values.size(); i++) {
            T value = values.get(i);
            add(
                    new Subtask(
                            task.name() + "-" + (i + 1),
                            task,
                            label.apply(value),
                            procedure,
                            load.apply(value),
                            layout,
                            time,
                            false),
                    grows ? i : 1,
                    "all");
        }
    }

    private ProcessLayout layout(ProcessLayout own, int papersCheckers) {
        return settings.paper()
                ? new ProcessLayout(own.services(), Reasoner.HERMIT, papersCheckers, !settings.quick())
                : own;
    }

    /**
     * Adds a subtask, shrunk as the settings say. A quick run loads at most 2,500 events, doubled {@code step} times.
     */
    private void add(Subtask subtask, int step, String... memberOf) {
        SubtaskLoad full = subtask.load();
        int users = full.users();
        long events = full.events();
        if (settings.quick()) {
            // Where a full run has ten times as many users, a quick run has twice as many.
            users = users <= USERS ? users : USERS << Math.round(Math.log10(users / (double) USERS));
            events = Math.min(events, 2_500L << step);
        }
        if (subtask.procedure() != Procedure.USERS && subtask.procedure() != Procedure.SUSTAINED) {
            // The two excepted targets exist to test a large number of users, so they keep it.
            users = (int) Math.min(users, Math.max(USERS, Math.round(users * settings.scale())));
        }
        events = Math.min(events, Math.max(1_000, Math.round(events * settings.scale())));
        // The sustained target prescribes its rate. Any other rate shrinks with the number of users.
        double rate = subtask.procedure() == Procedure.SUSTAINED ? full.rate() : full.rate() * users / full.users();
        SubtaskLoad load = new SubtaskLoad(
                users, full.policies(), full.passRatio(), full.changeMillis(), rate, events, full.listLength());
        Duration time = Objects.requireNonNullElse(settings.duration(), settings.quick() ? QUICK : subtask.duration());
        boolean timed = (full.events() == 0 && !subtask.procedure().needsBaseline())
                || List.of(Procedure.QUERIES, Procedure.CONCURRENT_QUERIES, Procedure.MIXED)
                        .contains(subtask.procedure());
        boolean smaller = users < full.users() || events < full.events();
        String label = !smaller
                ? subtask.label()
                : switch (subtask.task().name()) {
                    case "C-T2", "T-T2", "subjects" -> NumberText.brief(users);
                    case "C-T5", "T-T3" -> NumberText.brief((double) events);
                    default -> subtask.label();
                };
        groups.put(
                new Subtask(
                        subtask.name(),
                        subtask.task(),
                        label,
                        subtask.procedure(),
                        load,
                        subtask.layout(),
                        time,
                        smaller || (timed && time.compareTo(subtask.duration()) < 0)),
                List.of(memberOf));
    }

    private static SubtaskLoad batch(int users) {
        return SubtaskLoad.stored(users, POLICIES, users * 1_000L);
    }

    private static String frequency(double gap) {
        return gap > 1 ? "1/" + NumberText.number(gap) + " s" : NumberText.number(1 / gap) + "/s";
    }
}
