package licet.consent.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import licet.policy.json.Json;
import licet.policy.json.PolicyJson;
import licet.policy.json.VersionJson;
import licet.policy.model.Version;
import licet.policy.notice.ChoiceAnswer;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.EndedPolicy;
import licet.policy.verdict.Judge;
import licet.runtime.failure.Unavailable;
import licet.subjects.Subjects;

/**
 * Tells the writer of one request what its versions ended, by withdrawing or by replacing it. A withdrawal that ends nothing has probably missed its subject, its ID
 * or its purpose, and gets a warning. For one thread.
 */
final class WithdrawalReport {
    /** Each withdrawal takes a read of its subject's history, so a large import is told of its first ones only. */
    private static final int MAX_WITHDRAWALS = 1_000;

    private static final int MAX_POLICIES = 1_000;

    /** The versions in those histories, over all withdrawals. */
    private static final int MAX_VERSIONS = 200_000;

    private record Noted(Version version, Consumer<String> warn) {}

    private final Judge judge;
    private final Subjects subjects;
    private final List<Noted> noted = new ArrayList<>();

    /** The hash of the owner and ID of each grant in the request, none of which the store has yet. */
    private final Set<Integer> granted = new HashSet<>();

    private boolean incomplete;
    private long versionsRead;

    WithdrawalReport(Judge judge, Subjects subjects) {
        this.judge = judge;
        this.subjects = subjects;
    }

    /** Takes any version, in the form in which it is stored. */
    void note(Version version, Consumer<String> warn) {
        if (isWithdrawal(version) || mayReplaceAGrant(version)) {
            incomplete |= noted.size() == MAX_WITHDRAWALS;
            if (!incomplete) {
                noted.add(new Noted(version, warn));
            }
        }
    }

    private static boolean isWithdrawal(Version version) {
        return version.isWithdrawal() || version.isScopedWithdrawal();
    }

    /** Most writes are a subject's first, or repeat the last, and this rules those out without a reasoner. */
    private boolean mayReplaceAGrant(Version version) {
        if (incomplete || !version.replaces()) {
            return false;
        } else if (!granted.add(Objects.hash(version.owner(), version.consentId()))) {
            return true;
        }
        if (version.kind() == Version.Kind.CONSENT
                && !subjects.store().persons().hasKin()
                && !subjects.store().has(version.owner())) {
            return false;
        }
        List<Timeline.Entry> history = subjects.store()
                .timeline(version.kind(), version.owner())
                .timeline()
                .entries();
        return Lists.reverse(history).stream()
                .map(Timeline.Entry::version)
                .filter(earlier -> earlier.replaces()
                        && earlier.timestamp() <= version.timestamp()
                        && earlier.slot().equals(version.slot())
                        && !earlier.equals(version))
                .limit(1)
                .anyMatch(replaced -> !version.policies().containsAll(replaced.policies()));
    }

    /** The fields for the reply; none if the request neither withdrew nor ended anything. Comes after the versions are stored. */
    ObjectNode fields() {
        ObjectNode fields = Json.object();
        if (noted.isEmpty()) {
            return fields;
        }
        ArrayNode ended = fields.putArray("ended");
        try {
            subjects.awaitFreshFor(
                    noted.stream().map(each -> each.version.owner()).toList());
            noted.forEach(each -> report(each, ended));
        } catch (Unavailable e) {
            incomplete = true;
            noted.get(0).warn.accept("the version is stored, but what it ended is not known yet: " + e.getMessage());
        }
        if (incomplete) {
            return fields.put("endedIncomplete", true);
        }
        return ended.isEmpty() && noted.stream().noneMatch(each -> isWithdrawal(each.version)) ? Json.object() : fields;
    }

    private void report(Noted noted, ArrayNode ended) {
        if (versionsRead > MAX_VERSIONS) {
            incomplete = true;
            return;
        }
        Version version = noted.version;
        Timeline timeline =
                subjects.store().timeline(version.kind(), version.owner()).timeline();
        versionsRead += timeline.entries().size();
        List<EndedPolicy> policies = judge.endedBy(version, timeline);
        if (policies.isEmpty() && isWithdrawal(version) && ChoiceAnswer.of(version) == null) {
            noted.warn.accept("the withdrawal is stored, but it ended no policy that was in force at its time");
        }
        for (EndedPolicy policy : policies) {
            if (ended.size() == MAX_POLICIES) {
                incomplete = true;
                return;
            }
            ObjectNode shown = ((ObjectNode) PolicyJson.tree(policy.grant().policy()))
                    .put(VersionJson.ownerKey(version.kind()), version.owner())
                    .put("version", policy.grant().version());
            if (policy.grant().consentId() != null) {
                shown.put("consentID", policy.grant().consentId());
            }
            ended.add(policy.inPart() ? shown.put("inPart", true) : shown);
        }
    }
}
