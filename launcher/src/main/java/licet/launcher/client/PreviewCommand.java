package licet.launcher.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import licet.formats.input.InputOptions.Content;
import licet.launcher.options.ExitStatus;
import licet.launcher.options.InputFile;
import licet.launcher.options.ReadingOptions;
import licet.launcher.options.ReasoningOptions;
import licet.policy.Engine;
import licet.policy.OfflineJudge;
import licet.policy.PolicyPreview;
import licet.policy.json.Json;
import licet.policy.json.VersionJson;
import licet.policy.model.Event;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.runtime.intake.RecordHandler;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code licet policy preview}. */
@Command(
        name = "preview",
        description = {
            "Shows whom a new policy for an application would cover or lose, and how the last 30 days' verdicts would change. It stores nothing.",
            "With --consents it works from files, and otherwise it asks an installation."
        })
public final class PreviewCommand implements Callable<Integer> {
    @Parameters(paramLabel = "POLICY", description = "A file with the application's new policy.")
    Path policy;

    @Option(names = "--consents", paramLabel = "FILE", description = "The consents.")
    @Nullable
    Path consents;

    @Option(names = "--applications", paramLabel = "FILE", description = "The applications' present policies.")
    @Nullable
    Path applications;

    @Option(
            names = "--events",
            paramLabel = "FILE",
            description = "Past events. All of the application's count, however old.")
    @Nullable
    Path events;

    @Option(
            names = "--fail-on-loss",
            description = "Exit with status 1 if any subject or event would no longer be covered.")
    boolean failOnLoss;

    @Mixin
    ApiClientOptions installation;

    @Mixin
    ReasoningOptions reasoning;

    @Mixin
    ReadingOptions reading;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        long now = System.currentTimeMillis();
        if (consents == null && (applications != null || events != null)) {
            throw new Refusal("--applications and --events are for a preview from files, which also needs --consents");
        }
        List<JsonNode> records = new ArrayList<>();
        read(policy, Content.APPLICATIONS, now, (record, arrival, warn) -> records.add(record));
        if (records.size() != 1 || !records.get(0).hasNonNull("process")) {
            throw new Refusal(policy
                    + " must hold one record, with the application's name in \"process\" and its \"simplePolicies\"");
        }
        JsonNode proposal = records.get(0);
        JsonNode preview = consents != null ? fromFiles(proposal, consents, now) : ask(proposal);
        spec.commandLine().getOut().println(preview.toPrettyString());
        long subjects = preview.at("/subjects/lost").asLong();
        long lost = preview.at("/events/lost").asLong();
        if (subjects + lost > 0) {
            warn("This policy covers less than the present one. Subjects lost: " + subjects + ". Past events lost: "
                    + lost + ".");
        }
        return failOnLoss && subjects + lost > 0 ? ExitStatus.FAILED : ExitStatus.DONE;
    }

    private JsonNode ask(JsonNode proposal) throws IOException {
        return installation
                .connect()
                .json(
                        "POST",
                        ApiClient.application(proposal.get("process").asText()) + "/policy/preview",
                        Json.bytes(proposal));
    }

    private JsonNode fromFiles(JsonNode record, Path consentsFile, long now) throws IOException {
        try (Engine engine = reasoning.engine()) {
            Version proposal = PolicyPreview.proposal(
                    engine, null, record, now, warning -> warn(policy + ": warning: " + warning));
            OfflineJudge known = new OfflineJudge(engine);
            read(consentsFile, Content.CONSENTS, now, versions(engine, Version.Kind.CONSENT, known));
            if (applications != null) {
                read(applications, Content.APPLICATIONS, now, versions(engine, Version.Kind.APPLICATION, known));
            }
            PolicyPreview preview = new PolicyPreview(
                    engine.judge(), known.timeline(Version.Kind.APPLICATION, proposal.owner()), proposal, now);
            Set<String> subjects = known.subjects().collect(Collectors.toCollection(TreeSet::new));
            if (events != null) {
                read(events, Content.EVENTS, now, (line, arrival, warn) -> {
                    Event event = engine.event(line, arrival, warn);
                    if (proposal.owner().equals(event.application())) {
                        subjects.add(event.subject());
                        preview.addEvent(event, known.timeline(Version.Kind.CONSENT, event.subject()));
                    }
                });
            }
            subjects.forEach(subject -> preview.addSubject(subject, known.timeline(Version.Kind.CONSENT, subject)));
            return preview.json(0);
        }
    }

    private static RecordHandler<JsonNode> versions(Engine engine, Version.Kind kind, OfflineJudge known) {
        return (record, arrival, warn) -> {
            Version version = engine.version(kind, record, arrival, warn);
            known.add(VersionJson.restored(version, record).orElse(version));
        };
    }

    /** A gate must not pass on a part of its input. */
    private void read(Path path, Content content, long now, RecordHandler<JsonNode> handler) throws IOException {
        InputFile file = new InputFile(path, reading.of(content), now, this::warn);
        file.read(
                note -> {},
                (line, record) -> handler.handle(record, file.arrival(), warning -> file.warn(line, warning)));
        if (file.refusals() > 0) {
            throw new Refusal(path + " has records that were refused, so there is no preview");
        }
    }

    private void warn(String text) {
        spec.commandLine().getErr().println(text);
    }
}
