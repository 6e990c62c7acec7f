package licet.consent.api;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import licet.consent.replica.ConsentView;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.runtime.auth.Caller;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What subjects and applications may write into a consent's history. A controller may write anything. Where a write that only
 * takes permission away is beyond its writer's authority, it is stored in a form that is within it, since it must land. For the
 * thread of one request.
 */
final class WriteAuthority {
    /** An application's queue may be down for a night. Anything older is history, which is a controller's to import. */
    private static final Duration MAX_DELAY = Duration.ofDays(1);

    private final Caller caller;
    private final ConsentView view;
    private boolean fresh;

    WriteAuthority(Caller caller, ConsentView view) {
        this.caller = caller;
        this.view = view;
    }

    /**
     * The version in the form in which the caller may store it.
     *
     * @throws Refusal if there is none
     */
    Version permitted(Version version, Consumer<String> warn) {
        if (version.measure() != null) {
            throw new Refusal("only a controller may import a restriction, as a part of an export");
        }
        return switch (caller.role()) {
            case SUBJECT -> onReceipt(version, warn);
            case APPLICATION -> besideOthersObjections(notTooLate(version, warn), warn);
            case CONTROLLER, ADMIN -> version;
        };
    }

    /** A date in the past would let a subject make up a consent, or turn lawful use into violations. */
    private static Version onReceipt(Version version, Consumer<String> warn) {
        Version.Receipt receipt = version.receipt();
        if (receipt.timesVersion()) {
            return version;
        }
        Long expires = version.expires();
        if (expires != null && expires <= receipt.at()) {
            throw new Refusal("expires", "has passed, and a subject's own decision takes effect on receipt");
        }
        warn.accept("timestamp: a subject's own decision takes effect on receipt, so this was not used");
        return version.timed(receipt.at(), expires, new Version.Receipt(receipt.at(), receipt.by(), true));
    }

    private Version notTooLate(Version version, Consumer<String> warn) {
        if (!version.grants() || version.timestamp() >= version.receipt().at() - MAX_DELAY.toMillis()) {
            return version;
        }
        String identity = version.identity();
        if (history(version).stream().anyMatch(entry -> entry.identity().equals(identity))) {
            // Sending twice changes nothing, however late the second time is.
            return version;
        }
        String cause = Instant.ofEpochMilli(version.timestamp())
                + " is more than a day ago; an application may record only recent grants, and a controller imports older ones";
        if (version.objections().isEmpty()) {
            throw new Refusal("timestamp", cause);
        }
        warn.accept("timestamp: " + cause + ", so only the objections were stored");
        return version.narrowedTo(version.consentId(), version.objections(), List.of());
    }

    private Version besideOthersObjections(Version version, Consumer<String> warn) {
        String id = version.consentId();
        Version objection = id != null && version.replaces() && !version.unreadable() ? othersObjection(version) : null;
        if (id == null || objection == null) {
            return version;
        }
        String cause = "consentID: " + Refusal.quote(id)
                + " holds an objection that this application did not record, and so cannot end or replace";
        if (!version.objections().isEmpty()) {
            String own = StringUtils.left(id + "@" + caller.name(), Limits.NAME_LENGTH);
            Version apart = version.narrowedTo(own, version.objections(), List.of());
            if (othersObjection(apart) == null) {
                warn.accept(cause + "; only the objections were stored, under " + Refusal.quote(own));
                return apart;
            }
        } else if (version.isWithdrawal() && objection.grants()) {
            warn.accept(cause + "; what it granted was withdrawn, and the objection stands");
            List<Terms> scopes = objection.policies().stream()
                    .map(policy -> policy.terms().attributes())
                    .distinct()
                    .toList();
            return version.narrowedTo(null, List.of(), scopes);
        }
        throw new Refusal(cause);
    }

    /** Somebody else's version with objections that a write would replace or, if it has no time, void. */
    private @Nullable Version othersObjection(Version write) {
        List<Timeline.Entry> history = history(write);
        boolean untimed = write.receipt().timesVersion();
        for (int i = history.size() - 1; i >= 0; i--) {
            Version other = history.get(i).version();
            boolean later = other.timestamp() > write.timestamp();
            if (!Objects.equals(other.consentId(), write.consentId())
                    || !other.replaces()
                    || other.unreadable()
                    || (later && !untimed)) {
                continue;
            }
            Long expires = other.expires();
            if (!other.objections().isEmpty()
                    && !other.receipt().by().equals(caller.signature())
                    && (expires == null || expires > write.timestamp())) {
                return other;
            } else if (!later) {
                break;
            }
        }
        return null;
    }

    /** A replica that is behind could miss an objection, so the request then fails and is sent again. */
    private List<Timeline.Entry> history(Version version) {
        if (!fresh) {
            view.awaitFresh();
            fresh = true;
        }
        return view.timeline(version.kind(), version.owner()).timeline().entries();
    }
}
