package licet.transparency.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.json.PlainWords;
import licet.policy.json.PolicyJson;
import licet.policy.json.ResultJson;
import licet.policy.language.Language;
import licet.policy.model.Attribute;
import licet.policy.model.Links;
import licet.policy.model.Terms;
import licet.policy.verdict.Reason;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.auth.Role;
import org.apache.commons.lang3.StringUtils;

/** Writes a {@link SubjectCopy} for the subject to read. Things that happened many times are said once, with their times folded away. */
final class SubjectCopyPage {
    /** What is held at a time, in characters. Past it the groups so far are written, and one of them may then come again. */
    private static final int MAX_HELD = 2 << 20;

    private static final Map<String, String> ACCESSES = Map.of(
            "read",
            "{0} looked at your records",
            "write",
            "{0} changed your consents",
            "check",
            "{0} checked a use of your data",
            "export",
            "{0} took a copy of your records",
            "erasure",
            "{0} asked for your records to be erased",
            "hold",
            "{0} placed or lifted a legal hold",
            "restriction",
            "{0} placed or lifted a restriction",
            "request",
            "{0} took a step in one of your requests",
            "link",
            "{0} linked or unlinked one of your IDs");

    /** What several records have in common. */
    private record Heading(String title, String detail) {}

    private final HtmlPage page;
    private final SubjectCopy copy;
    private final PlainWords words;
    private final ZoneId zone;
    private final Language language;

    SubjectCopyPage(OutputStream out, SubjectCopy copy, Vocabulary vocabulary, ZoneId zone) throws IOException {
        language = copy.language;
        page = new HtmlPage(out, say("Data held about {0}", copy.subject()), language);
        this.copy = copy;
        this.zone = zone;
        words = new PlainWords(vocabulary, language);
    }

    void write(long now, List<ObjectNode> requests) throws IOException {
        page.note(say(
                "Made on {0}. Times are in {1}, and the latest come first.",
                day(now), zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId()));
        if (copy.ids().size() > 1) {
            page.element("p", say("It covers these IDs: {0}", String.join(", ", copy.ids())));
        }
        Long requested = copy.erasureRequestedAt();
        if (requested != null) {
            page.warning(say("Erasure was requested on {0}, and waits for a legal hold to be lifted.", day(requested)));
        }
        section("What was done with your data", copy.results(), "timestamp", this::use);
        section("Your decisions", copy.consents(), "timestamp", this::decision);
        section("Records that could not be accepted", copy.refused(), "rejectedAt", this::refused);
        section(
                "Your requests",
                requests,
                "receivedAt",
                request -> new Heading(
                        say(StringUtils.capitalize(request.path("type").asText())),
                        lines(
                                say(StringUtils.capitalize(request.path("state").asText())),
                                request.path("note").asText(""))));
        section("Who asked for your records", copy.accesses(), "at", this::access);
        page.note(
                say(
                        "The copy in JSON also has a proof of each use and each decision, which shows that nobody has changed it."));
        page.end(say("End of the export."));
    }

    private void section(
            String title, Iterable<ObjectNode> records, String timeField, Function<JsonNode, Heading> describe)
            throws IOException {
        page.element("h2", say(title));
        Map<Heading, List<String>> groups = new LinkedHashMap<>();
        long held = 0;
        boolean any = false;
        for (ObjectNode record : records) {
            any = true;
            Heading heading = describe.apply(record);
            String time = time(record.path(timeField));
            held += time.length()
                    + (groups.containsKey(heading) ? 0 : heading.title.length() + heading.detail.length());
            groups.computeIfAbsent(heading, first -> new ArrayList<>()).add(time);
            if (held > MAX_HELD) {
                write(groups);
                held = 0;
            }
        }
        write(groups);
        if (!any) {
            page.element("p", say("None."));
        }
    }

    private void write(Map<Heading, List<String>> groups) throws IOException {
        for (Map.Entry<Heading, List<String>> group : groups.entrySet()) {
            List<String> times = group.getValue();
            page.markup("<article>");
            page.element("h3", group.getKey().title);
            page.element("p", group.getKey().detail);
            if (times.size() == 1) {
                page.note(times.get(0));
            } else {
                page.note(say(
                        "{0} times, from {1} to {2}",
                        String.format(language.locale(), "%,d", times.size()),
                        times.get(times.size() - 1),
                        times.get(0)));
                page.markup("<details>");
                page.element("summary", say("Each time"));
                page.note(String.join("\n", times));
                page.markup("</details>");
            }
            page.markup("</article>\n");
        }
        groups.clear();
    }

    private Heading use(JsonNode result) {
        Terms terms = ResultJson.terms(result);
        return new Heading(
                StringUtils.capitalize(words.use(terms)),
                lines(
                        say("By {0}", result.path("process").asText(say("an application that gave no name"))),
                        words.conditions(terms, true),
                        verdict(result)));
    }

    private String verdict(JsonNode result) {
        JsonNode explanation = result.path("explanation");
        if (result.path("compliant").asBoolean()) {
            return say(
                    "Allowed. Legal basis: {0}.",
                    explanation
                            .path("coveredBy")
                            .valueStream()
                            .map(grant -> say(grant.at("/policy/legalBasis")
                                    .asText("your consent")
                                    .replace('-', ' ')))
                            .distinct()
                            .collect(Collectors.joining(" " + say("and") + " ")));
        }
        return say("Not allowed. {0}", cause(result));
    }

    private String cause(JsonNode result) {
        JsonNode explanation = result.path("explanation");
        JsonNode ended = explanation.path("ended");
        if (ended.isObject() && !ended.path("cause").asText().equals(Reason.UNREADABLE_CONSENT.key())) {
            return say(
                    ended.path("cause").asText().equals(Reason.EXPIRED.key())
                            ? "Your consent expired on {0}."
                            : "You withdrew your consent on {0}.",
                    time(ended.path("at")));
        } else if (explanation.has("neverGranted")) {
            return say("You never consented to this.");
        } else if (explanation.path("periodUnstated").asBoolean()) {
            return say("Your consent limits how long data is kept, and no period was stated.");
        } else if (explanation.has("specialData")) {
            return say(
                    "This data is specially protected, and neither your consent nor a condition set by law allowed it.");
        } else if (explanation.has("uncovered")) {
            return say("You had not consented to: {0}.", String.join(", ", failing(result)));
        }
        return say(
                switch (Reason.ofKey(result.path("reason").asText()).orElse(Reason.UNDECIDED)) {
                    case NO_CONSENT -> "You had given no consent.";
                    case WITHDRAWN -> "You had withdrawn your consent.";
                    case EXPIRED -> "Your consent had expired.";
                    case OBJECTED -> "You had objected to this.";
                    case RESTRICTED -> "The use of your data was restricted.";
                    case UNREADABLE_CONSENT -> "Your latest consent could not be read, so it allowed nothing.";
                    case NOT_COVERED -> "This went beyond your consent.";
                    default -> "The application's account of this could not be checked.";
                });
    }

    private List<String> failing(JsonNode result) {
        JsonNode explanation = result.path("explanation");
        Terms uncovered = PolicyJson.readTerms(explanation.path("uncovered"));
        List<String> failing = Attribute.ALL.stream()
                .filter(attribute -> explanation
                        .path("failing")
                        .valueStream()
                        .anyMatch(key -> key.asText().equals(attribute.key())))
                .flatMap(attribute -> words.members(uncovered, attribute).stream())
                .toList();
        return failing.isEmpty() ? List.of(say("this use without its further conditions")) : failing;
    }

    private Heading decision(JsonNode version) {
        JsonNode meaning = version.path("meaning");
        List<String> lines = new ArrayList<>();
        meaning.path("changes")
                .forEach(change -> lines.add(change.path("text").asText()
                        + (change.path("detail").asText().isEmpty()
                                ? ""
                                : " (" + change.path("detail").asText() + ")")));
        if (meaning.has("changesMore")) {
            lines.add(say("And {0} more", meaning.get("changesMore")));
        }
        Stream.of("hold", "restriction")
                .map(measure -> version.path(measure).path("reason").asText())
                .forEach(lines::add);
        if (version.has("expires")) {
            lines.add(say("Until {0}", time(version.get("expires"))));
        }
        lines.add(say(
                "Recorded by {0} on {1}",
                writer(version.path("recordedBy").asText()), time(version.path("recordedAt"))));
        if (version.has("importedAt")) {
            lines.add(say(
                    "That is as stated in an import on {0} by {1}",
                    time(version.get("importedAt")),
                    writer(version.path("importedBy").asText())));
        }
        JsonNode shown = version.path("shown");
        if (shown.isObject()) {
            lines.add(say(
                    "You were shown this, in {0}:",
                    Locale.forLanguageTag(shown.path("language").asText()).getDisplayName(language.locale())));
            Stream.of("title", "body", "choice", "howToWithdraw")
                    .forEach(part -> lines.add("“" + shown.path(part).asText() + "”"));
        }
        lines.add(meaning.path("evidence").asText());
        return new Heading(meaning.path("title").asText(), lines(lines.toArray(String[]::new)));
    }

    private String writer(String signature) {
        return signature.equals(Role.SUBJECT.key())
                ? say("you")
                : signature.equals(Links.INHERITED)
                        ? say("an ID that is or was linked to yours")
                        : signature.startsWith("topic:")
                                ? say("one of the organisation's systems")
                                : signature.replaceFirst(":", " ");
    }

    private Heading refused(JsonNode record) {
        return record.path("withheld").asBoolean()
                ? new Heading(
                        say("A record that may be about other people too"),
                        say(
                                "Ask the organisation for your part of record {0}/{1}/{2}.",
                                record.path("topic").asText(), record.path("partition"), record.path("offset")))
                : new Heading(
                        say("A faulty record about you"),
                        lines(
                                say(
                                        "Why it was not accepted: {0}",
                                        record.path("reason").asText()),
                                say("As it arrived: {0}", record.path("value").asText())));
    }

    private Heading access(JsonNode entry) {
        String role = entry.path("role").asText();
        String who = role.equals(Role.SUBJECT.key())
                ? "You"
                : role.equals(Role.APPLICATION.key())
                        ? "An application"
                        : role.equals("licet") ? "Licet" : "Somebody at the organisation";
        String what = entry.path("route").asText().endsWith("/receipt")
                ? "{0} downloaded the receipt of one of your decisions"
                : ACCESSES.getOrDefault(entry.path("action").asText(), "{0} made a request about you");
        return new Heading(say(what, say(who)), "");
    }

    private String say(String message, Object... values) {
        return language.say(message, values);
    }

    private String time(JsonNode time) {
        return language.isEnglish() || !time.isNumber()
                ? HtmlPage.time(time, zone)
                : DateTimeFormatter.ofLocalizedDateTime(FormatStyle.MEDIUM)
                        .withLocale(language.locale())
                        .format(Instant.ofEpochMilli(time.asLong()).atZone(zone));
    }

    private String day(long time) {
        return language.isEnglish()
                ? HtmlPage.day(time, zone)
                : DateTimeFormatter.ofLocalizedDate(FormatStyle.LONG)
                        .withLocale(language.locale())
                        .format(Instant.ofEpochMilli(time).atZone(zone));
    }

    private static String lines(String... lines) {
        return Arrays.stream(lines).filter(line -> !line.isEmpty()).collect(Collectors.joining("\n"));
    }
}
