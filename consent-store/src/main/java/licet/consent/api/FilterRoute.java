package licet.consent.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.Counter;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import licet.formats.input.BrokenInput;
import licet.formats.input.InputBytes;
import licet.formats.input.InputText;
import licet.policy.Engine;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.json.PolicyJson;
import licet.policy.model.Attribute;
import licet.policy.model.Event;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import licet.policy.reasoner.WaitBudget;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Reason;
import licet.policy.verdict.Result;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.http.Spool;
import licet.subjects.Subjects;
import licet.subjects.store.Survey;
import org.jspecify.annotations.Nullable;

/**
 * {@code POST /v1/filter}: of any number of IDs, those for whom a check says {@code compliant}.
 *
 * <p>Most clients and proxies read no reply until they have sent their request, so the answer waits in a file. It is thus whole, or an error.
 */
final class FilterRoute {
    /** A batch is looked up in the store's order, so the larger it is, the fewer blocks are read for each ID. */
    private static final int BATCH_IDS = 100_000;

    private static final int BATCH_CHARS = 4 << 20;
    private static final int MAX_LINE = 4 * Limits.NAME_LENGTH;

    private final Engine engine;
    private final Subjects subjects;
    private final Supplier<CheckJudge> judges;
    private final Counter checks;

    FilterRoute(Engine engine, Subjects subjects, Supplier<CheckJudge> judges, Counter checks) {
        this.engine = engine;
        this.subjects = subjects;
        this.judges = judges;
        this.checks = checks;
    }

    void addTo(Routes routes) {
        routes.add("filter", this::filter);
    }

    private void filter(Call call) throws IOException {
        Event use = use(call);
        if (!call.contentType()
                .matches("(?i)\\s*|(text/plain|application/(x-www-form-urlencoded|octet-stream|gzip))\\s*(;.*)?")) {
            throw new Problem(
                    415, "Content-Type: send the IDs as text/plain, one to a line; 'licet filter' takes a table");
        }
        try (Spool spool = new Spool()) {
            Writer out = new BufferedWriter(new OutputStreamWriter(spool.out(), UTF_8));
            Run run = new Run(use, out);
            read(call, run);
            out.flush();
            call.replyHeader("Licet-Checked", Long.toString(run.checked));
            call.replyHeader("Licet-Permitted", Long.toString(run.permitted));
            call.replyHeader("Licet-Undecided", Long.toString(run.undecided));
            call.stream("text/plain; charset=utf-8", reply -> spool.in().transferTo(reply));
        }
    }

    private Event use(Call call) {
        String application = Names.of(
                "process",
                call.query("process")
                        .orElseThrow(() ->
                                new Refusal("process", "is missing; name the application that is to use the data")));
        call.caller().requireOwn(application);
        ObjectNode stated = Json.object();
        for (Attribute attribute : Attribute.ALL) {
            call.queries(attribute.key())
                    .forEach(term -> stated.withArrayProperty(attribute.key()).add(term));
        }
        Event use = new Event(Arrival.UNTIMED, null, "", application, null, PolicyJson.readTerms(stated));
        engine.admit(use, warning -> call.replyHeader("Licet-Warning", URLEncoder.encode(warning, UTF_8)));
        subjects.awaitFreshFor(List.of());
        Result nobody = requireNonNull(
                judges.get().within(WaitBudget.endless(), use, engine.judge().compile(Timeline.EMPTY)));
        if (nobody.reason() == Reason.UNKNOWN_APPLICATION) {
            throw new Refusal("process", Refusal.quote(application) + " has no policy in force");
        } else if (nobody.reason() == Reason.CONTRADICTORY) {
            throw new Refusal("the use contradicts itself, so nobody can permit it");
        }
        return use;
    }

    private static void read(Call call, Run run) throws IOException {
        StringBuilder line = new StringBuilder();
        char[] buffer = new char[1 << 13];
        try (InputBytes bytes = new InputBytes(call.unlimitedBody(), Long.MAX_VALUE);
                Reader text = new InputText(bytes, null, 1)) {
            for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
                int start = 0;
                for (int i = 0; i < count; i++) {
                    if (buffer[i] == '\n') {
                        run.add(line.append(buffer, start, i - start).toString());
                        line.setLength(0);
                        start = i + 1;
                    }
                }
                if (line.append(buffer, start, count - start).length() > MAX_LINE) {
                    throw new Refusal("line " + (run.line + 1), "is too long for an ID");
                }
            }
        } catch (BrokenInput e) {
            throw new Refusal(e.reason());
        }
        run.add(line.toString());
        run.flush();
    }

    /** One request's IDs, which are judged a batch at a time. */
    private final class Run implements Survey.Question<Boolean> {
        private final CheckJudge judge = judges.get();
        private final Event use;
        private final Writer out;
        private final List<String> lines = new ArrayList<>();
        private final List<String> ids = new ArrayList<>();
        private final Set<String> compliant = new HashSet<>();
        /** The reason of this batch's people without a history, once one has been judged. */
        private @Nullable Reason ofStrangers;

        private int chars;
        private long line;
        private long checked;
        private long permitted;
        private long undecided;

        Run(Event use, Writer out) {
            this.use = use;
            this.out = out;
        }

        void add(String text) throws IOException {
            line++;
            if (text.indexOf(InputText.UNDECODABLE) >= 0) {
                throw new Refusal("line " + line, "it has a NUL, or bytes that are not UTF-8");
            } else if (Names.strip(text).isEmpty()) {
                return;
            }
            try {
                ids.add(Names.of("userID", text));
            } catch (Refusal e) {
                throw new Refusal("line " + line, e.reason());
            }
            lines.add(text);
            chars += text.length();
            if (ids.size() == BATCH_IDS || chars >= BATCH_CHARS) {
                flush();
            }
        }

        void flush() throws IOException {
            subjects.awaitFreshFor(ids);
            subjects.requireNoGap();
            CompiledTimeline application = subjects.store().application(use.application());
            new Survey<>(subjects.store(), engine.judge(), this, judge.sieve(use.terms(), application))
                    .run(ids, () -> judge.now(application));
            for (int i = 0; i < ids.size(); i++) {
                if (compliant.contains(ids.get(i))) {
                    out.append(lines.get(i)).append('\n');
                    permitted++;
                }
            }
            checked += ids.size();
            checks.increment(ids.size());
            lines.clear();
            ids.clear();
            compliant.clear();
            ofStrangers = null;
            chars = 0;
        }

        @Override
        public @Nullable Boolean askStandIn(CompiledTimeline standIn) {
            Result result = judge.within(WaitBudget.of(Duration.ofMillis(100)), use, standIn);
            return (result == null || result.reason() == Reason.UNDECIDED)
                    ? null
                    : result.reason().compliant();
        }

        @Override
        public boolean isRefusal(Boolean answer) {
            return !answer;
        }

        @Override
        public void answered(List<String> subject, Boolean answer) {
            if (answer) {
                compliant.addAll(subject);
            }
        }

        @Override
        public void ask(List<String> subject, CompiledTimeline consent) {
            boolean stranger = consent.timeline().entries().isEmpty()
                    && !consent.timeline().isLinked();
            Reason reason = stranger && ofStrangers != null
                    ? ofStrangers
                    : judge.judge(use, consent, subjects.store().application(use.application()))
                            .reason();
            ofStrangers = stranger ? reason : ofStrangers;
            undecided += reason == Reason.UNDECIDED ? 1 : 0;
            answered(subject, reason.compliant());
        }
    }
}
