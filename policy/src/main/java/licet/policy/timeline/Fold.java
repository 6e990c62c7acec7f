package licet.policy.timeline;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.model.Measure;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.timeline.Standing.Ending;
import licet.policy.timeline.Standing.Status;
import licet.policy.timeline.Timeline.Entry;
import org.jspecify.annotations.Nullable;

/** Works out a {@link Standing} by applying versions in the order of their times. For one use. */
final class Fold {
    /** Ended policies only serve explanations, so a long history need not keep them all. */
    private static final int MAX_ENDED = 32;

    /** A version with policies, and those of them that no {@code withdraws} record has ended. */
    private record Granting(Entry entry, List<Policy> left) {}

    /** Of two records with the same key, the later reaches every grant that the earlier does. */
    private record WithdrawalKey(List<Terms> scopes, boolean untimed) {}

    private final Containment containment;

    /** These three are by consent ID, with the empty string for none. */
    private final Map<String, Entry> latest = new TreeMap<>();

    private final Map<String, Granting> granting = new TreeMap<>();
    private final Map<String, Entry> objecting = new TreeMap<>();

    /** These two are in the order of time. */
    private final Map<WithdrawalKey, Entry> withdrawing = new LinkedHashMap<>();

    private final Map<Terms, Standing.Ended> ended = new LinkedHashMap<>();
    private final Map<Measure.Type, Entry> measures = new EnumMap<>(Measure.Type.class);
    private @Nullable Ending last;

    Fold(Containment containment) {
        this.containment = containment;
    }

    void apply(Entry entry) {
        Version version = entry.version();
        expireUpTo(version.timestamp());
        if (!version.withdraws().isEmpty()) {
            WithdrawalKey key =
                    new WithdrawalKey(version.withdraws(), version.receipt().timesVersion());
            withdrawing.remove(key);
            withdrawing.put(key, entry);
            granting.values().forEach(grant -> withdraw(entry, grant));
            last = ending(entry);
        }
        Measure measure = version.measure();
        if (measure != null) {
            measures.put(measure.type(), entry);
        }
        if (version.replaces()) {
            replace(entry);
        }
    }

    private void replace(Entry entry) {
        Version version = entry.version();
        String id = Objects.requireNonNullElse(version.consentId(), "");
        latest.put(id, entry);
        Granting replaced = granting.remove(id);
        boolean endsGrant = replaced != null && !replaced.left.isEmpty();
        if (replaced != null) {
            Set<Terms> repeated = version.policies().stream().map(Policy::terms).collect(Collectors.toSet());
            replaced.left.removeIf(policy -> repeated.contains(policy.terms()));
            end(replaced.entry, replaced.left, ending(entry));
        }
        if (version.grants()) {
            Granting grant = new Granting(entry, new ArrayList<>(version.policies()));
            granting.put(id, grant);
            if (version.earliest() < version.timestamp()) {
                withdrawing.values().forEach(withdrawal -> withdraw(withdrawal, grant));
            }
        } else if (version.unreadable() || version.isWithdrawal() || endsGrant) {
            last = ending(entry);
        }
        // An unreadable version may have repeated the objection that it replaces, and doubt never widens a consent.
        if (!version.unreadable()) {
            objecting.remove(id);
        }
        if (!version.objections().isEmpty()) {
            objecting.put(id, entry);
        }
        if (version.isWithdrawal() && id.isEmpty()) {
            granting.values().forEach(grant -> end(grant.entry, grant.left, ending(entry)));
            granting.clear();
        }
    }

    /** Ends the policies of a grant that lie wholly inside what a record withdraws. */
    private void withdraw(Entry record, Granting grant) {
        List<Terms> scopes = record.version().withdraws();
        if (new Standing.Withdrawal(record, scopes.get(0)).reaches(grant.entry.version())) {
            List<Policy> inside = grant.left.stream()
                    .filter(policy -> containment.isInside(policy.terms(), scopes))
                    .toList();
            grant.left.removeAll(new HashSet<>(inside));
            end(grant.entry, inside, ending(record));
        }
    }

    private void expireUpTo(long time) {
        granting.values().stream()
                .filter(grant -> hasExpired(grant.entry, time) && !grant.left.isEmpty())
                .sorted(Comparator.comparingLong(grant -> expiry(grant.entry)))
                .forEachOrdered(grant -> {
                    Ending expiry = new Ending(Status.EXPIRED, expiry(grant.entry), grant.entry.identity(), null);
                    end(grant.entry, grant.left, expiry);
                    last = expiry;
                });
        granting.values().removeIf(grant -> hasExpired(grant.entry, time));
        objecting.values().removeIf(entry -> hasExpired(entry, time));
    }

    private void end(Entry holder, List<Policy> policies, Ending ending) {
        for (Policy policy : policies) {
            ended.remove(policy.terms());
            ended.put(policy.terms(), new Standing.Ended(holder.grant(policy), ending));
            if (ended.size() > MAX_ENDED) {
                ended.remove(ended.keySet().iterator().next());
            }
        }
    }

    /** What is in force at a time that is not before any version applied so far. */
    Standing at(long time) {
        expireUpTo(time);
        List<Standing.Grant> grants = new ArrayList<>();
        granting.values().forEach(grant -> grant.left.forEach(policy -> grants.add(grant.entry.grant(policy))));
        List<Standing.Objection> objections = new ArrayList<>();
        for (Entry entry : objecting.values()) {
            Version version = entry.version();
            version.objections()
                    .forEach(terms ->
                            objections.add(new Standing.Objection(entry.identity(), version.consentId(), terms)));
        }
        List<Standing.Withdrawal> withdrawals = new ArrayList<>();
        for (Entry entry : withdrawing.values()) {
            entry.version().withdraws().forEach(scope -> withdrawals.add(new Standing.Withdrawal(entry, scope)));
        }
        return new Standing(
                grants,
                objections,
                granting.values().stream().map(Granting::entry).toList(),
                latestFirst(withdrawals),
                latestFirst(new ArrayList<>(ended.values())),
                last,
                standing(Measure.Type.HOLD),
                standing(Measure.Type.RESTRICTION),
                Stream.of(latest, objecting, withdrawing, measures)
                        .flatMap(entries -> entries.values().stream())
                        .map(Entry::identity)
                        .distinct()
                        .toList());
    }

    private @Nullable Entry standing(Measure.Type type) {
        Entry entry = measures.get(type);
        return entry != null && requireNonNull(entry.version().measure()).stands() ? entry : null;
    }

    private static <T> List<T> latestFirst(List<T> inOrderOfTime) {
        Collections.reverse(inOrderOfTime);
        return List.copyOf(inOrderOfTime);
    }

    private static Ending ending(Entry entry) {
        Version version = entry.version();
        return new Ending(
                version.unreadable() ? Status.UNREADABLE_CONSENT : Status.WITHDRAWN,
                version.timestamp(),
                entry.identity(),
                null);
    }

    private static boolean hasExpired(Entry entry, long time) {
        return entry.version().expires() != null && expiry(entry) <= time;
    }

    private static long expiry(Entry entry) {
        return requireNonNull(entry.version().expires());
    }
}
