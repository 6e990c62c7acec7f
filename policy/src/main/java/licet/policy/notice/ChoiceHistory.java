package licet.policy.notice;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.json.VersionJson;
import licet.policy.model.Links;
import licet.policy.model.Version;
import licet.policy.notice.ChoiceAnswer.Reply;
import licet.policy.notice.NoticeVersion.Choice;
import licet.policy.timeline.Standing;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.Judge;
import org.jspecify.annotations.Nullable;

/** What one person's history says of notices' choices. */
public final class ChoiceHistory {
    /** How long a yes waits to be confirmed. */
    static final Duration TIME_TO_CONFIRM = Duration.ofDays(7);

    /** Where a person stands on a choice. */
    public enum State {
        GRANTED,
        REFUSED,
        PENDING,
        /** They have agreed to less than the choice now asks for, and that stays in force. */
        OUTDATED,
        /** They have not answered, or their yes has lapsed. */
        UNASKED;

        /** Its name in JSON. */
        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Judge judge;
    private final NoticeBook book;
    private final Timeline timeline;

    public ChoiceHistory(Judge judge, NoticeBook book, Timeline timeline) {
        this.judge = judge;
        this.book = book;
        this.timeline = timeline;
    }

    /** By name, the state of each of a version's choices. */
    public Map<String, State> states(NoticeVersion notice, Widening widening, long now) {
        Standing standing = judge.standing(judge.compile(timeline), now);
        Map<String, Version> holders = standing.holders();
        Set<String> waiting = pending(notice.id(), now).stream()
                .map(version -> requireNonNull(ChoiceAnswer.of(version)).choice())
                .collect(Collectors.toSet());
        Map<String, State> states = new LinkedHashMap<>();
        for (Choice choice : notice.choices().values()) {
            State state = standing.grants().stream()
                    .filter(grant -> choice.consentId().equals(grant.consentId()))
                    .findFirst()
                    .map(grant -> widening.isWider(
                                    choice.policies(),
                                    requireNonNull(holders.get(grant.version())).policies())
                            ? State.OUTDATED
                            : State.GRANTED)
                    .orElseGet(() ->
                            isTakenBack(choice) && newestFirst().anyMatch(version -> isAnswerTo(choice, version))
                                    ? State.REFUSED
                                    : State.UNASKED);
            states.put(
                    choice.name(), state != State.GRANTED && waiting.contains(choice.name()) ? State.PENDING : state);
        }
        return states;
    }

    /** For each of a notice's choices that has one, the latest yes that can still be confirmed. */
    public List<Version> pending(String notice, long now) {
        Map<String, Version> latest = new LinkedHashMap<>();
        newestFirst()
                .takeWhile(version -> now < confirmBy(version.timestamp()))
                .filter(Version::isPending)
                .forEach(version -> {
                    ChoiceAnswer answer = ChoiceAnswer.of(version);
                    if (answer != null && answer.notice().equals(notice)) {
                        latest.putIfAbsent(answer.choice(), version);
                    }
                });
        return latest.values().stream()
                .filter(version -> confirmed(version, now) != null)
                .toList();
    }

    /**
     * The grant that a pending yes becomes when it is confirmed; null if it has lapsed, has been cancelled or has been confirmed before.
     *
     * <p>The grant keeps the receipt of the yes, and so is a version that was waiting to take effect. By the rules of time, a withdrawal or an
     * erasure that crosses the confirmation, or arrives after it, then ends it all the same.
     */
    public @Nullable Version confirmed(Version pending, long now) {
        ChoiceAnswer answer = ChoiceAnswer.of(pending);
        NoticeBook.Edition edition = answer == null ? null : book.edition(answer.notice(), answer.noticeVersion());
        Choice choice = answer == null || edition == null || edition.retiredAt() != null
                ? null
                : edition.notice().choices().get(answer.choice());
        if (answer == null || choice == null || answer.reply() != Reply.PENDING) {
            return null;
        }
        long until = answer.evidence().path("until").asLong(Long.MAX_VALUE);
        long at = Math.max(now, Math.max(pending.timestamp(), timeline.lastReceipt()) + 1);
        if (at >= Math.min(until, confirmBy(pending.timestamp()))
                || lastTakenBack(choice) >= pending.timestamp()
                || newestFirst()
                        .anyMatch(version -> version.timestamp() > pending.timestamp()
                                && version.grants()
                                && choice.consentId().equals(version.consentId()))) {
            return null;
        }
        ObjectNode evidence = answer.evidence()
                .<ObjectNode>deepCopy()
                .put("answer", Reply.YES.key())
                .put("confirms", pending.identity())
                .without("until");
        return version(pending.owner(), choice.consentId(), evidence)
                .withPolicies(choice.policies())
                .timed(
                        at,
                        Unfolding.end(choice, at, until),
                        new Version.Receipt(
                                pending.receipt().at(), pending.receipt().by(), false));
    }

    /** The withdrawal of a choice by a link, as of now. */
    public Version withdrawal(String subject, Choice choice, String notice, long now, String by) {
        long at = Math.max(now, timeline.lastReceipt() + 1);
        return ending(version(
                        subject,
                        choice.consentId(),
                        ChoiceAnswer.evidenceOf(notice, choice.name(), Reply.NO).put("channel", "one-click"))
                .timed(at, null, new Version.Receipt(at, by, true)));
    }

    /** The versions that end the grants which are in force although their notice's version has been retired. There are none the second time. */
    public List<Version> endsOfRetired(Version.Receipt receipt) {
        List<Version> ends = new ArrayList<>();
        for (Timeline.Entry entry : timeline.entries()) {
            Version grant = entry.version();
            ChoiceAnswer answer = grant.grants() ? ChoiceAnswer.of(grant) : null;
            NoticeBook.Edition edition = answer == null ? null : book.edition(answer.notice(), answer.noticeVersion());
            Long retiredAt = edition == null ? null : edition.retiredAt();
            if (answer != null && retiredAt != null) {
                long at = Math.max(retiredAt, grant.timestamp());
                if (standing(at).grants().stream()
                        .anyMatch(left -> left.version().equals(entry.identity()))) {
                    ObjectNode evidence = ChoiceAnswer.evidenceOf(answer.notice(), answer.choice(), Reply.RETIRED)
                            .put("noticeVersion", answer.noticeVersion());
                    ends.add(ending(
                            version(grant.owner(), answer.consentId(), evidence).timed(at, null, receipt)));
                }
            }
        }
        return ends;
    }

    /** An empty version would also lift the objections under its ID, so it repeats them. */
    private Version ending(Version empty) {
        return empty.narrowedTo(
                empty.consentId(),
                standing(empty.timestamp()).objections().stream()
                        .filter(objection -> Objects.equals(objection.consentId(), empty.consentId()))
                        .map(Standing.Objection::terms)
                        .toList(),
                List.of());
    }

    private Standing standing(long at) {
        return judge.standingAtOnce(judge.compile(timeline), at);
    }

    private static Version version(String subject, String consentId, JsonNode evidence) {
        return VersionJson.read(
                Version.Kind.CONSENT,
                Json.object().put("userID", subject).put("consentID", consentId).set("evidence", evidence),
                Arrival.of(0, ""),
                warning -> {});
    }

    /** The answers that one kind of signal from the decision's ID has given on its notice, up to its time, the latest first. */
    Stream<ChoiceAnswer> signalled(NoticeDecision decision, String kind) {
        Version dated = decision.record().hasNonNull("timestamp") ? decision.unreadable("any") : null;
        long upTo = dated == null || dated.receipt().timesVersion() ? Long.MAX_VALUE : dated.timestamp();
        return newestFirst()
                .filter(version -> version.timestamp() <= upTo
                        && Links.folded(version.owner()).equals(Links.folded(decision.subject())))
                .flatMap(version -> Stream.ofNullable(ChoiceAnswer.of(version)))
                .filter(answer -> answer.notice().equals(decision.notice())
                        && answer.evidence().has(kind)
                        && !answer.evidence().has("confirms"));
    }

    /** Whether the last version that is about a choice itself says no. A no that has yet to take effect does not count. */
    public boolean endsWithNo(Choice choice, long now) {
        long present = timeline.now(now);
        return newestFirst()
                .filter(version ->
                        isAnswerTo(choice, version) && !(version.isWithdrawal() && version.timestamp() > present))
                .findFirst()
                .filter(Version::isWithdrawal)
                .isPresent();
    }

    /** Whether the person has ever said yes to a choice, or an erasure hides that. */
    boolean mayHaveAgreed(Choice choice) {
        return newestFirst()
                .anyMatch(version -> version.isErasure()
                        || (isAnswerTo(choice, version) && (version.grants() || version.isPending())));
    }

    /** Whether the person has taken a choice back in any way since they last said yes to it. */
    boolean isTakenBack(Choice choice) {
        return newestFirst()
                .filter(version -> takesBack(choice, version)
                        || (isAnswerTo(choice, version) && (version.grants() || version.isPending())))
                .findFirst()
                .filter(version -> takesBack(choice, version))
                .isPresent();
    }

    /** Up to when the person has taken a choice back; the least time if they never have. */
    long lastTakenBack(Choice choice) {
        return newestFirst()
                .filter(version -> takesBack(choice, version))
                .mapToLong(version -> Math.max(
                        version.timestamp(),
                        Math.min(
                                version.receipt().at(),
                                Objects.requireNonNullElse(version.origin().dayEnd(), Long.MIN_VALUE))))
                .max()
                .orElse(Long.MIN_VALUE);
    }

    private boolean takesBack(Choice choice, Version version) {
        if (version.replaces() && !version.grants() && choice.consentId().equals(version.consentId())) {
            return !version.isRetirement();
        }
        return version.isErasure()
                || version.endsEveryGrant()
                || version.withdraws().stream()
                        .anyMatch(scope ->
                                choice.policies().stream().anyMatch(policy -> judge.touches(policy.terms(), scope)));
    }

    private static boolean isAnswerTo(Choice choice, Version version) {
        ChoiceAnswer pending = version.isPending() ? ChoiceAnswer.of(version) : null;
        return pending != null
                ? pending.consentId().equals(choice.consentId())
                : version.replaces() && choice.consentId().equals(version.consentId());
    }

    private Stream<Version> newestFirst() {
        return Lists.reverse(timeline.entries()).stream().map(Timeline.Entry::version);
    }

    /** The time from which a pending yes of this time can no longer be confirmed. */
    public static long confirmBy(long pendingSince) {
        return pendingSince + TIME_TO_CONFIRM.toMillis();
    }
}
