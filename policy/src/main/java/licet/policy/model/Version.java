package licet.policy.model;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One version of a subject's consent or of an application's policy.
 *
 * @param owner the subject or the application
 * @param timestamp when it takes effect, in epoch milliseconds
 * @param withdraws the scopes that it takes out of every earlier grant, whatever the grant's ID
 * @param lifts the objections of its consent ID that it ends; such a version has nothing else, and replaces none
 * @param evidence canonical JSON
 * @param unreadable it stands for a refused record whose writer could not be told, and permits nothing
 * @param measure a hold or a restriction; such a version has nothing else, and replaces no consent
 * @param links other IDs that it links or unlinks; such a version has nothing else either
 */
public record Version(
        Kind kind,
        String owner,
        @Nullable String consentId,
        long timestamp,
        @Nullable Long expires,
        List<Policy> policies,
        List<Terms> objections,
        List<Terms> withdraws,
        List<Terms> lifts,
        @Nullable String evidence,
        boolean unreadable,
        @Nullable Measure measure,
        Origin origin,
        Receipt receipt,
        @Nullable Links links) {

    /** One that links nothing. */
    public Version(
            Kind kind,
            String owner,
            @Nullable String consentId,
            long timestamp,
            @Nullable Long expires,
            List<Policy> policies,
            List<Terms> objections,
            List<Terms> withdraws,
            List<Terms> lifts,
            @Nullable String evidence,
            boolean unreadable,
            @Nullable Measure measure,
            Origin origin,
            Receipt receipt) {
        this(
                kind,
                owner,
                consentId,
                timestamp,
                expires,
                policies,
                objections,
                withdraws,
                lifts,
                evidence,
                unreadable,
                measure,
                origin,
                receipt,
                null);
    }

    /** Whose policies a version holds. */
    public enum Kind {
        CONSENT,
        APPLICATION;

        /** Its name in JSON. */
        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * How a version reached Licet. No part of its identity.
     *
     * @param at epoch milliseconds
     * @param by the name in the writer's token, or the topic
     * @param timesVersion the version gave no usable time, and took this one
     * @param imported set if the other three are only what an imported record claimed
     */
    public record Receipt(
            long at,
            String by,
            boolean timesVersion,
            @Nullable Import imported) {
        public Receipt(long at, String by, boolean timesVersion) {
            this(at, by, timesVersion, null);
        }
    }

    /** When, and from whom, Licet really got a version that states a receipt of its own. */
    public record Import(long at, String by) {}

    /** Places or lifts a hold or a restriction, from its receipt on. */
    public static Version measure(String subject, Measure measure, long now, String by) {
        return withdrawal(Kind.CONSENT, subject, null, now, by).withMeasure(measure);
    }

    /** Stands for an erasure in its subject's timeline. It is never stored, and no result or history names it. */
    public static Version erasure(String subject, long at) {
        return measure(subject, new Measure(Measure.Type.ERASURE, true, null), at, "erasure");
    }

    /** A withdrawal that takes effect on receipt: of one consent or, without an ID, of every grant. */
    public static Version withdrawal(Kind kind, String owner, @Nullable String consentId, long now, String by) {
        return new Version(
                kind,
                owner,
                consentId,
                now,
                null,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null,
                false,
                null,
                Origin.NONE,
                new Receipt(now, by, true));
    }

    /** The same content at another time. */
    public Version timed(long from, @Nullable Long until, Receipt received) {
        return new Version(
                kind,
                owner,
                consentId,
                from,
                until,
                policies,
                objections,
                withdraws,
                lifts,
                evidence,
                unreadable,
                measure,
                origin,
                received,
                links);
    }

    public Version withPolicies(List<Policy> others) {
        return new Version(
                kind,
                owner,
                consentId,
                timestamp,
                expires,
                others,
                objections,
                withdraws,
                lifts,
                evidence,
                unreadable,
                measure,
                origin,
                receipt,
                links);
    }

    public Version withMeasure(@Nullable Measure other) {
        return new Version(
                kind,
                owner,
                consentId,
                timestamp,
                expires,
                policies,
                objections,
                withdraws,
                lifts,
                evidence,
                unreadable,
                other,
                origin,
                receipt,
                links);
    }

    public Version withOrigin(Origin other) {
        return new Version(
                kind,
                owner,
                consentId,
                timestamp,
                expires,
                policies,
                objections,
                withdraws,
                lifts,
                evidence,
                unreadable,
                measure,
                other,
                receipt,
                links);
    }

    public Version withLinks(@Nullable Links other) {
        return new Version(
                kind,
                owner,
                consentId,
                timestamp,
                expires,
                policies,
                objections,
                withdraws,
                lifts,
                evidence,
                unreadable,
                measure,
                origin,
                receipt,
                other);
    }

    /** The IDs that it links or unlinks. */
    public List<String> linked() {
        return links == null ? List.of() : links.ids();
    }

    /** What it takes the place of: the version with its consent ID or, if it has none, its own ID's other version without one. An inherited one was another ID's. */
    public String slot() {
        return consentId != null
                ? consentId
                : receipt.by().equals(Links.INHERITED) ? "\n\n" + timestamp : "\n" + Links.folded(owner);
    }

    /** A version at the same time that has only these objections and withdrawn scopes, under this ID. */
    public Version narrowedTo(@Nullable String id, List<Terms> objected, List<Terms> withdrawn) {
        return new Version(
                kind, owner, id, timestamp, expires, List.of(), objected, withdrawn, List.of(), evidence, false, null,
                origin, receipt);
    }

    /** Whether it takes the place of the earlier version with its ID. */
    public boolean replaces() {
        return measure == null && links == null && !isScopedWithdrawal() && lifts.isEmpty();
    }

    /** The earlier of its time and its receipt. */
    public long earliest() {
        return Math.min(timestamp, receipt.at);
    }

    public boolean grants() {
        return !policies.isEmpty();
    }

    /** Whether it grants from a row that had no time, and so yields to every withdrawal before it. */
    public boolean isGrantOfUnknownAge() {
        return origin.ageUnknown() && grants();
    }

    /** Whether it ends the objections that it replaces. Only a decision does: no version that is unreadable, may be older, or is just the end of a row. */
    public boolean liftsObjections() {
        return !unreadable && !isGrantOfUnknownAge() && !origin.rowEnded();
    }

    /** Whether it is a withdrawal with a date alone, and a grant was made on that day before Licet received the withdrawal. */
    public boolean endsWithItsDay(Version grant) {
        Long dayEnd = origin.dayEnd();
        return dayEnd != null && grant.timestamp <= dayEnd && grant.earliest() <= receipt.at;
    }

    /** Whether it is a notice's yes that was confirmed. It has the receipt of that yes, and yields to every withdrawal since, dated or not. */
    public boolean isConfirmed() {
        return grants()
                && evidence != null
                && evidence.startsWith("{\"answer\":\"yes\"")
                && evidence.contains("\"confirms\":");
    }

    /** Whether it only ends a grant whose notice was retired, which is no decision of the person's. */
    public boolean isRetirement() {
        return !grants() && evidence != null && evidence.startsWith("{\"answer\":\"retired\"");
    }

    public boolean isPending() {
        return measure != null && measure.type() == Measure.Type.PENDING;
    }

    public boolean isErasure() {
        return measure != null && measure.type() == Measure.Type.ERASURE;
    }

    /** Whether a reader of an earlier format than the third would fail on it. */
    public boolean needsThirdFormat() {
        return !origin.equals(Origin.NONE) || !lifts.isEmpty() || links != null || isPending();
    }

    /** Whether it is a withdrawal without an ID. The end of a row is that row's alone, even then. */
    public boolean endsEveryGrant() {
        return isWithdrawal() && consentId == null && !origin.rowEnded();
    }

    /** Whether it is empty, and so ends the consent with its ID, or {@linkplain #endsEveryGrant every grant}. */
    public boolean isWithdrawal() {
        return !unreadable
                && measure == null
                && links == null
                && policies.isEmpty()
                && objections.isEmpty()
                && withdraws.isEmpty()
                && lifts.isEmpty();
    }

    /** Whether it withdraws scopes, such as a purpose, and replaces no version. */
    public boolean isScopedWithdrawal() {
        return !unreadable && !withdraws.isEmpty();
    }

    /** As {@link Expression#size}. */
    public int size() {
        int size = 200
                + (evidence == null ? 0 : evidence.length())
                + (links == null ? 0 : String.join("", links.ids()).length());
        for (Policy policy : policies) {
            size += policy.size();
        }
        for (List<Terms> scopes : List.of(objections, withdraws, lifts)) {
            for (Terms scope : scopes) {
                size += scope.size();
            }
        }
        return size;
    }

    /** A hash of the content, in which the order of policies and of objections plays no part. */
    public String identity() {
        ContentHash hash = new ContentHash(kind.key())
                .add(owner)
                .add(consentId)
                .add(timestamp)
                .add(expires == null ? null : expires.toString())
                .addSet(policies, Version::identityOf)
                .addSet(objections, terms -> identityOf(Policy.of(terms)))
                .add(evidence)
                .add(unreadable ? 1 : 0);
        // Identities are stored, so a field that most versions lack adds no bytes to theirs.
        if (measure != null) {
            hash.add(measure.type().key()).add(measure.stands() ? 1 : 0).add(measure.reason());
        }
        if (!lifts.isEmpty()) {
            hash.add("lifts").addSet(lifts, terms -> identityOf(Policy.of(terms)));
        }
        if (links != null) {
            hash.add("links").add(links.type().name()).addSet(links.ids(), id -> id);
        }
        if (!origin.equals(Origin.NONE)) {
            hash.add("origin").add(origin.ageUnknown() ? 1 : 0).add(origin.rowEnded() ? 1 : 0);
            hash.add(origin.table()).add(origin.key()).add(origin.position().size());
            origin.position().forEach(hash::add);
            hash.add(origin.dayEnd() == null ? 0 : origin.dayEnd());
        }
        return (withdraws.isEmpty() ? hash : hash.addSet(withdraws, terms -> identityOf(Policy.of(terms)))).finish();
    }

    /** A hash of a policy's content. */
    public static String identityOf(Policy policy) {
        LegalBasis basis = policy.legalBasis();
        SpecialCondition condition = policy.condition();
        ContentHash hash = new ContentHash("policy")
                .add(policy.terms())
                .add(basis == null ? null : basis.key())
                .add(policy.notes());
        return (condition == null ? hash : hash.add(condition.key())).finish();
    }
}
