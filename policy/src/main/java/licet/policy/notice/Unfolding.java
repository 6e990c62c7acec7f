package licet.policy.notice;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import licet.policy.json.VersionJson;
import licet.policy.model.Measure;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.policy.notice.ChoiceAnswer.Reply;
import licet.policy.notice.NoticeVersion.Choice;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.Judge;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Turns one decision into versions, one for each answer. Every way in comes through here: the routes, {@code full-policies} and the
 * commands. A fault anywhere in the record keeps every yes from counting, and no no.
 */
public final class Unfolding {
    private static final List<String> SOURCES = List.of("choices", "tcString", "consentMode");
    private static final List<String> KEYS = List.of(
            "userID",
            "timestamp",
            "notice",
            "noticeVersion",
            "language",
            "choices",
            "tcString",
            "consentMode",
            "gpc",
            "birthDate",
            "givenBy",
            "evidence");
    private static final int MAX_EVIDENCE_BYTES = 16_384;

    /**
     * What a decision comes to.
     *
     * @param versions those to store, whether or not there is a fault
     * @param unclear the choices whose answer could not be read, and may have been no
     * @param fault what to tell the writer, once the versions are stored; null if nothing is wrong
     */
    public record Outcome(
            List<Version> versions,
            List<String> unclear,
            @Nullable String fault) {
        /** Throws the fault, if there is one. */
        public void requireSound() {
            if (fault != null) {
                throw new Refusal(
                        fault + (versions.isEmpty() ? "" : "; nothing was granted, but each no was recorded"));
            }
        }
    }

    private final NoticeDecision decision;
    private final JsonNode record;
    private final NoticeBook book;
    private final SignalReader signals;
    private final Consumer<String> warn;
    private final List<Version> versions = new ArrayList<>();
    private final List<String> agreed = new ArrayList<>();
    /** By choice, the field that said no. */
    private final Map<String, String> refused = new LinkedHashMap<>();

    private final List<String> unclear = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    private Unfolding(NoticeDecision decision, NoticeBook book, ChoiceHistory history, Consumer<String> warn) {
        this.decision = decision;
        this.book = book;
        this.warn = warn;
        record = decision.record();
        signals = new SignalReader(decision, history);
    }

    /** {@code history} is the person's, and is only read for a signal. */
    public static Outcome of(
            NoticeDecision decision, NoticeBook book, Timeline history, Judge judge, Consumer<String> warn) {
        return new Unfolding(decision, book, new ChoiceHistory(judge, book, history), warn).run();
    }

    private Outcome run() {
        attempt(() -> NoticeJson.requireKeys("", record, KEYS));
        List<String> sources = SOURCES.stream().filter(record::hasNonNull).toList();
        if (sources.size() > 1 || (sources.isEmpty() && !record.hasNonNull("gpc"))) {
            faults.add("a decision has one of " + SOURCES + ", or \"gpc\"");
        }
        Set<String> overruled = readGpc();
        for (String source : sources) {
            attempt(() -> answers(source).forEach((choice, yes) -> {
                if (!overruled.contains(choice) && yes) {
                    agreed.add(choice);
                } else if (!overruled.contains(choice)) {
                    refused.put(choice, source);
                }
            }));
        }
        List<Version> grants = new ArrayList<>();
        if (faults.isEmpty() && !agreed.isEmpty()) {
            attempt(() -> grants.addAll(grants(sources.get(0))));
        } else if (faults.isEmpty() && !refused.isEmpty() && edition() == null && !sources.isEmpty()) {
            warn.accept(unknownVersion() + "; each no was recorded all the same");
        }
        refused.forEach((choice, source) -> attempt(() -> refuse(choice, source)));
        if (faults.isEmpty()) {
            versions.addAll(grants);
        }
        return new Outcome(List.copyOf(versions), List.copyOf(unclear), faults.isEmpty() ? null : faults.get(0));
    }

    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (Refusal e) {
            faults.add(e.reason());
        }
    }

    /** Returns the choices that Global Privacy Control rules out. They are those of every version, since it only takes away. */
    private Set<String> readGpc() {
        JsonNode gpc = record.path("gpc");
        boolean set = List.of("true", "1").contains(gpc.asText());
        if (!record.hasNonNull("gpc") || List.of("false", "0").contains(gpc.asText())) {
            return Set.of();
        }
        List<Choice> mapped = book.history(decision.notice()).stream()
                .flatMap(edition -> edition.notice().choices().values().stream())
                .filter(choice -> choice.signals().gpc())
                .toList();
        if (book.history(decision.notice()).isEmpty()) {
            faults.add(unknownVersion());
        } else if (!set) {
            faults.add("gpc: expected true or false");
            mapped.forEach(choice -> unclear.add(choice.name()));
        } else if (mapped.isEmpty()) {
            warn.accept("gpc: the notice maps it to no choice");
        } else {
            signals.toWithdraw(mapped).forEach(choice -> refused.put(choice, "gpc"));
        }
        return mapped.stream().map(Choice::name).collect(Collectors.toSet());
    }

    private Map<String, Boolean> answers(String source) {
        NoticeBook.Edition edition = Optional.ofNullable(edition()).orElse(book.current(decision.notice()));
        Collection<Choice> all =
                edition == null ? List.of() : edition.notice().choices().values();
        if (source.equals("choices")) {
            return stated(all);
        }
        if (edition == null) {
            throw new Refusal(unknownVersion());
        }
        boolean tcf = source.equals("tcString");
        List<Choice> mapped = all.stream()
                .filter(choice ->
                        !(tcf ? choice.signals().purposes() : choice.signals().consentMode()).isEmpty())
                .toList();
        if (mapped.isEmpty()) {
            warn.accept(source + ": the notice maps it to no choice");
        }
        try {
            Map<String, Boolean> answers = tcf ? signals.tcf(mapped, warn) : signals.consentMode(mapped, warn);
            mapped.stream().filter(choice -> !tcf && signals.isUnclear(choice)).forEach(choice -> {
                unclear.add(choice.name());
                faults.add("consentMode: each of " + choice.signals().consentMode()
                        + " must be \"granted\" or \"denied\"");
            });
            return answers;
        } catch (Refusal e) {
            mapped.forEach(choice -> unclear.add(choice.name()));
            throw e;
        }
    }

    private Map<String, Boolean> stated(Collection<Choice> known) {
        JsonNode choices = record.get("choices");
        if (!choices.isObject() || choices.size() > NoticeJson.MAX_CHOICES) {
            known.forEach(choice -> unclear.add(choice.name()));
            throw new Refusal(
                    "choices",
                    "must be an object of at most " + NoticeJson.MAX_CHOICES + " answers, such as {\"news\": true}");
        }
        Map<String, Boolean> answers = new LinkedHashMap<>();
        List<String> names = known.stream().map(Choice::name).toList();
        choices.forEachEntry((name, answer) -> {
            if (answer.isBoolean()) {
                answers.put(name, answer.booleanValue());
                if (!answer.booleanValue() && !known.isEmpty() && !names.contains(name)) {
                    warn.accept(unknownChoice(name, names) + "; its no was recorded all the same");
                }
            } else {
                faults.add("choices: the answer to " + Refusal.quote(name) + " must be true or false");
                names.stream().filter(name::equals).forEach(unclear::add);
            }
        });
        return answers;
    }

    private void refuse(String choice, String source) {
        ObjectNode evidence = evidence(choice, Reply.NO, source);
        if (!source.equals("choices") && !faults.isEmpty() && !agreed.isEmpty()) {
            evidence.put(SignalReader.INCOMPLETE, true);
        }
        versions.add(read(decision.head()
                .put("consentID", NoticeVersion.consentId(decision.notice(), choice))
                .set("evidence", evidence)));
    }

    private List<Version> grants(String source) {
        NoticeBook.Edition edition = edition();
        if (edition == null) {
            throw new Refusal(unknownVersion());
        }
        NoticeVersion notice = edition.notice();
        String language = record.path("language").asText("");
        if (!notice.texts().containsKey(language)) {
            throw new Refusal(
                    "language",
                    (language.isEmpty() ? "is missing" : Refusal.quote(language) + " is not a language of this version")
                            + "; it has " + notice.texts().keySet());
        }
        if (record.path("evidence").toString().length() > MAX_EVIDENCE_BYTES) {
            throw new Refusal("evidence", "is larger than the limit of " + MAX_EVIDENCE_BYTES + " characters");
        }
        return agreed.stream().map(name -> grant(edition, name, source)).toList();
    }

    private Version grant(NoticeBook.Edition edition, String name, String source) {
        NoticeVersion notice = edition.notice();
        Choice choice = notice.choices().get(name);
        if (choice == null) {
            throw new Refusal(unknownChoice(name, notice.choices().keySet()));
        }
        ObjectNode written =
                decision.head().put("consentID", choice.consentId()).set("evidence", evidence(name, Reply.YES, source));
        Version grant = read(written.set(
                "simplePolicies", notice.content().path("choices").path(name).path("simplePolicies")));
        long at = grant.timestamp();
        long retiredAt = Objects.requireNonNullElse(edition.retiredAt(), Long.MAX_VALUE);
        if (retiredAt <= at || (edition.retiredAt() != null && grant.receipt().timesVersion())) {
            throw new Refusal("noticeVersion", "was retired at " + Instant.ofEpochMilli(retiredAt));
        }
        long until = Math.min(retiredAt, comingOfAge(notice, at));
        if (!choice.confirm()) {
            return grant.timed(at, end(choice, at, until), grant.receipt());
        }
        if (ChoiceHistory.confirmBy(at) <= decision.arrival().at()) {
            warn.accept("timestamp: the yes to " + Refusal.quote(name)
                    + " is more than 7 days old, so it can no longer be confirmed, and permits nothing");
        }
        ObjectNode evidence = evidence(name, Reply.PENDING, source);
        // The day of coming of age tells the birth date, so it is kept only if the grant could last so long.
        if (Objects.equals(end(choice, ChoiceHistory.confirmBy(at), until), until)) {
            evidence.put("until", until);
        }
        return read(decision.head().set("evidence", evidence))
                .withMeasure(new Measure(Measure.Type.PENDING, true, null));
    }

    /** When a grant from some time on ends; null if never. */
    static @Nullable Long end(Choice choice, long from, long until) {
        Duration validFor = choice.validFor();
        long end = validFor == null ? until : Math.min(until, from + validFor.toMillis());
        return end == Long.MAX_VALUE ? null : end;
    }

    /** When a guardian's grant ends; the greatest time for a person who decides alone. */
    private long comingOfAge(NoticeVersion notice, long at) {
        boolean guardian = record.path("givenBy").asText().equals("guardian");
        if (record.hasNonNull("givenBy")
                && !guardian
                && !record.get("givenBy").asText().equals("subject")) {
            throw new Refusal("givenBy", "is \"guardian\" or \"subject\"");
        }
        LocalDate born = record.hasNonNull("birthDate") ? birthDate(at) : null;
        Integer age = notice.minimumAge();
        if (age == null || (born == null && !guardian)) {
            return Long.MAX_VALUE;
        }
        if (born == null) {
            throw new Refusal("birthDate", "is missing; a guardian's grant ends when the person turns " + age);
        }
        long ofAge =
                born.plusYears(age).atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli();
        if (guardian != (at < ofAge)) {
            throw new Refusal(
                    "givenBy",
                    guardian
                            ? "the person is " + age + " or older, and decides alone"
                            : "the person is under " + age + ", so a grant needs \"givenBy\": \"guardian\"");
        }
        return guardian ? ofAge : Long.MAX_VALUE;
    }

    /** No message quotes it, since refusals are kept. */
    private LocalDate birthDate(long at) {
        try {
            LocalDate born = LocalDate.parse(record.get("birthDate").asText());
            if (born.getYear() >= 1900
                    && !born.isAfter(LocalDate.ofInstant(Instant.ofEpochMilli(at), ZoneOffset.UTC))) {
                return born;
            }
        } catch (DateTimeParseException e) {
            // It is refused below.
        }
        throw new Refusal("birthDate", "must be a past date such as 2012-05-31");
    }

    private ObjectNode evidence(String choice, Reply reply, String source) {
        ObjectNode evidence = ChoiceAnswer.evidenceOf(decision.notice(), choice, reply);
        for (String key : List.of("noticeVersion", "language", "givenBy")) {
            if (record.path(key).isTextual()) {
                evidence.put(key, StringUtils.left(record.get(key).textValue(), 64));
            }
        }
        if (!source.equals("choices")) {
            evidence.set(source, record.get(source));
        }
        boolean fits = record.hasNonNull("evidence")
                && record.get("evidence").toString().length() <= MAX_EVIDENCE_BYTES;
        return fits ? evidence.set("stated", record.get("evidence")) : evidence;
    }

    private Version read(JsonNode version) {
        return VersionJson.read(Version.Kind.CONSENT, version, decision.arrival(), warn);
    }

    private NoticeBook.@Nullable Edition edition() {
        return book.edition(decision.notice(), record.path("noticeVersion").textValue());
    }

    private String unknownVersion() {
        if (book.history(decision.notice()).isEmpty()) {
            return "notice: " + Refusal.quote(decision.notice()) + " has not been published"
                    + NearMiss.hint(decision.notice(), book.ids());
        }
        return "noticeVersion: "
                + (record.hasNonNull("noticeVersion")
                        ? Refusal.quote(record.get("noticeVersion").asText()) + " is not a version of this notice"
                        : "is missing")
                + "; the current one is " + book.tag(decision.notice());
    }

    private static String unknownChoice(String name, Collection<String> known) {
        return "choices: " + Refusal.quote(name) + " is not a choice of this version" + NearMiss.hint(name, known);
    }
}
