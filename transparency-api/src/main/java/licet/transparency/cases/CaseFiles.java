package licet.transparency.cases;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.policy.verdict.Reason;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Erasures;
import licet.runtime.registry.Fact;
import licet.runtime.registry.SharedFacts;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What controllers have noted on cases. Each change is a fact of its own, so two that are made at once on different instances both count.
 * A case's counts are not here: they come from the results, and so follow every revision and erasure.
 */
public final class CaseFiles {
    static final String OPEN = "open";
    static final String EXPLAINED = "explained";
    static final String FIXED = "fixed";

    /** The states that a controller can set. */
    static final List<String> STATES = List.of(OPEN, EXPLAINED, FIXED);

    static final String RESOLVED = "resolved";

    private static final String NOTE = "note";
    /** A title that has only the vocabulary's words is a routine fact, and an erasure passes over it. */
    private static final String FREE_TEXT = "freeText";

    private static final int MAX_CHANGES = 1_000;

    /** One change, which sets those of {@code state}, {@code assignee} and {@code note} that it has. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    record Edit(
            String id,
            @Nullable String state,
            @Nullable String assignee,
            @Nullable String note,
            long at,
            String by) {}

    /** What a case was about, for when its violations are gone. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    record About(@Nullable String process, String reason, String title, long first, long last) {
        static final About UNKNOWN = new About(null, Reason.UNDECIDED.key(), "A case whose violations are gone", 0, 0);
    }

    /** The changes to one case, oldest first. */
    record CaseFile(List<Edit> changes) {
        static final CaseFile EMPTY = new CaseFile(List.of());

        private Optional<Edit> latest(Function<Edit, @Nullable String> member) {
            return changes.stream()
                    .filter(change -> member.apply(change) != null)
                    .reduce((earlier, later) -> later);
        }

        /** As it was last set. A fixed case may have recurred since. */
        String state() {
            return latest(Edit::state).map(Edit::state).orElse(OPEN);
        }

        long stateSince() {
            return latest(Edit::state).map(Edit::at).orElse(0L);
        }

        /** When it was marked fixed, if that is how it stands; otherwise 0. */
        long fixedAt() {
            return state().equals(FIXED) ? stateSince() : 0;
        }

        @Nullable
        String assignee() {
            return latest(Edit::assignee)
                    .map(Edit::assignee)
                    .filter(name -> !name.isEmpty())
                    .orElse(null);
        }

        List<Case.Note> notes() {
            return changes.stream()
                    .filter(change -> StringUtils.isNotEmpty(change.note))
                    .map(change -> new Case.Note(change.id, change.at, change.by, requireNonNull(change.note)))
                    .toList();
        }

        List<Case.Step> history() {
            return changes.stream()
                    .filter(change -> change.state != null || change.assignee != null)
                    .map(change -> new Case.Step(change.at, change.by, change.state, change.assignee))
                    .toList();
        }

        CaseFile before(long time) {
            return new CaseFile(
                    changes.stream().filter(change -> change.at < time).toList());
        }
    }

    private final SharedFacts facts;
    private final InstantSource clock;
    private final Redaction redaction;

    public CaseFiles(SharedFacts facts, Secret secret, Erasures erasures, InstantSource clock) {
        this.facts = facts;
        this.clock = clock;
        redaction = new Redaction(secret, erasures);
    }

    /** By ID, those of the cases that anybody has changed. */
    Map<String, CaseFile> all() {
        Map<String, CaseFile> files = new HashMap<>();
        new TreeMap<>(facts.all(Fact.CASE_CHANGE))
                .forEach((key, change) -> files.computeIfAbsent(
                                StringUtils.substringBefore(key, "/"), first -> new CaseFile(new ArrayList<>()))
                        .changes
                        .add(Json.MAPPER.convertValue(
                                change.<ObjectNode>deepCopy().put("id", StringUtils.substringAfterLast(key, "/")),
                                Edit.class)));
        return files;
    }

    /** Records any of {@code state}, {@code assignee} and {@code note}, unless the change with this ID has been recorded before. */
    synchronized void change(String id, String changeId, ObjectNode change, String by) {
        List<Edit> earlier = all().getOrDefault(id, CaseFile.EMPTY).changes;
        if (earlier.stream().anyMatch(edit -> edit.id.equals(changeId))) {
            return;
        } else if (earlier.size() >= MAX_CHANGES && change.has(NOTE)) {
            throw new Refusal(NOTE, "this case has reached its limit of " + MAX_CHANGES + " changes and notes");
        }
        // Another instance's clock may be ahead.
        long at = Math.max(clock.millis(), earlier.isEmpty() ? 0 : Iterables.getLast(earlier).at + 1);
        facts.put(
                Fact.CASE_CHANGE.of(id + String.format(Locale.ROOT, "/%015d/", at) + changeId),
                change.put("at", at).put("by", by));
    }

    /** Deletes a note's text, and returns whether the case has had that note. The change stays, so a repeat cannot bring it back. */
    synchronized boolean deleteNote(String id, String note) {
        Map<String, JsonNode> found = Maps.filterKeys(
                facts.all(Fact.CASE_CHANGE), name -> name.startsWith(id + "/") && name.endsWith("/" + note));
        found.forEach((name, change) -> facts.put(
                Fact.CASE_CHANGE.of(name), change.<ObjectNode>deepCopy().without(NOTE)));
        return !found.isEmpty();
    }

    /** Keeps what some cases are about, if that is not known yet. */
    void remember(List<Case> cases) {
        Map<Fact.Key, ObjectNode> added = new HashMap<>();
        cases.stream()
                .filter(found -> found.events() > 0 && !facts.has(Fact.CASE_ABOUT.of(found.id())))
                .forEach(found -> added.put(
                        Fact.CASE_ABOUT.of(found.id()),
                        Json.MAPPER
                                .<ObjectNode>valueToTree(new About(
                                        found.process(), found.reason(), found.title(), found.first(), found.last()))
                                .put(FREE_TEXT, found.freeText())
                                .put("at", clock.millis())));
        if (!added.isEmpty()) {
            facts.putAll(added);
        }
    }

    /** Whether a case has been remembered or changed. */
    boolean isKnown(String id, Map<String, CaseFile> noted) {
        return noted.containsKey(id) || facts.has(Fact.CASE_ABOUT.of(id));
    }

    /** By ID, what some of the known cases were about. */
    Map<String, About> about(Map<String, CaseFile> noted, Predicate<String> wanted) {
        Map<String, About> known =
                new HashMap<>(Maps.asMap(Sets.filter(noted.keySet(), wanted::test), id -> About.UNKNOWN));
        facts.read(Fact.CASE_ABOUT, wanted)
                .forEach((id, fact) -> known.put(id, Json.MAPPER.convertValue(fact, About.class)));
        return known;
    }

    /** Takes the IDs of erased subjects out of the notes and titles that were written before their erasures. */
    public synchronized void redact() {
        Map<Fact.Key, ObjectNode> changed = new HashMap<>();
        BiFunction<String, Long, String> redacted = redaction.now();
        Map.of(Fact.CASE_CHANGE, NOTE, Fact.CASE_ABOUT, "title")
                .forEach((kind, member) -> facts.all(kind).forEach((name, fact) -> {
                    String text = fact.path(member).asText();
                    String left = redacted.apply(text, fact.path("at").asLong());
                    if (!left.equals(text)) {
                        changed.put(kind.of(name), fact.<ObjectNode>deepCopy().put(member, left));
                    }
                }));
        if (!changed.isEmpty()) {
            facts.putAll(changed);
        }
    }
}
