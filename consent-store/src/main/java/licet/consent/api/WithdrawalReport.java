package licet.consent.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import licet.consent.replica.ConsentView;
import licet.policy.json.Json;
import licet.policy.json.PolicyJson;
import licet.policy.json.VersionJson;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.EndedPolicy;
import licet.policy.verdict.Judge;
import licet.runtime.failure.Unavailable;

/**
 * Tells the writer of one request what its withdrawals ended. One that ends nothing has probably missed its subject, its ID
 * or its purpose, and gets a warning. For one thread.
 */
final class WithdrawalReport {
    /** Each withdrawal takes a read of its subject's history, so a large import is told of its first ones only. */
    private static final int MAX_WITHDRAWALS = 1_000;

    private static final int MAX_POLICIES = 1_000;

    /** The versions in those histories, over all withdrawals. */
    private static final int MAX_VERSIONS = 200_000;

    private record Noted(Version withdrawal, Consumer<String> warn) {}

    private final Judge judge;
    private final ConsentView view;
    private final List<Noted> noted = new ArrayList<>();
    private boolean incomplete;
    private long versionsRead;

    WithdrawalReport(Judge judge, ConsentView view) {
        this.judge = judge;
        this.view = view;
    }

    /** Takes any version, as it is stored. */
    void note(Version version, Consumer<String> warn) {
        if (version.isWithdrawal() || version.isScopedWithdrawal()) {
            incomplete |= noted.size() == MAX_WITHDRAWALS;
            if (!incomplete) {
                noted.add(new Noted(version, warn));
            }
        }
    }

    /** The fields for the reply; none if the request had no withdrawal. Comes after the versions are stored. */
    ObjectNode fields() {
        ObjectNode fields = Json.object();
        if (noted.isEmpty()) {
            return fields;
        }
        ArrayNode ended = fields.putArray("ended");
        try {
            view.awaitFreshFor(
                    noted.stream().map(each -> each.withdrawal.owner()).toList());
            noted.forEach(each -> report(each, ended));
        } catch (Unavailable e) {
            incomplete = true;
            noted.get(0).warn.accept("the withdrawal is stored, but what it ended is not known yet: " + e.getMessage());
        }
        return incomplete ? fields.put("endedIncomplete", true) : fields;
    }

    private void report(Noted noted, ArrayNode ended) {
        if (versionsRead > MAX_VERSIONS) {
            incomplete = true;
            return;
        }
        Version withdrawal = noted.withdrawal;
        Timeline timeline = view.timeline(withdrawal.kind(), withdrawal.owner()).timeline();
        versionsRead += timeline.entries().size();
        List<EndedPolicy> policies = judge.endedBy(withdrawal, timeline);
        if (policies.isEmpty()) {
            noted.warn.accept("the withdrawal is stored, but it ended no policy that was in force at its time");
        }
        for (EndedPolicy policy : policies) {
            if (ended.size() == MAX_POLICIES) {
                incomplete = true;
                return;
            }
            ObjectNode shown = ((ObjectNode) PolicyJson.tree(policy.grant().policy()))
                    .put(VersionJson.ownerKey(withdrawal.kind()), withdrawal.owner())
                    .put("version", policy.grant().version());
            if (policy.grant().consentId() != null) {
                shown.put("consentID", policy.grant().consentId());
            }
            ended.add(policy.inPart() ? shown.put("inPart", true) : shown);
        }
    }
}
