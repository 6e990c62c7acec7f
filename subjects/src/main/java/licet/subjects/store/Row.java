package licet.subjects.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import licet.policy.model.Attribute;
import licet.policy.model.Limits;
import licet.policy.model.Memo;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.timeline.Standing;
import licet.policy.timeline.Timeline;

/**
 * What a {@link Survey} needs to know of one person: the policies that are in force once their last version has begun.
 * Only expiries come after that, so the row stays an upper bound for good.
 *
 * @param ids the first stands for the person
 * @param from when the last version begins, if that is after the last write; in epoch milliseconds
 * @param exactUntil before this time nothing but the policies bears on a verdict
 * @param values for each policy in turn, the {@link #hash} of each of its {@link #parts}
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are never compared, and a survey reads millions.
record Row(List<String> ids, long from, long exactUntil, long[] values) {
    static final int WIDTH = Attribute.ALL.size();

    private static final Memo<Terms, Long> HASHES = new Memo<>(4 << 20, (part, hash) -> 100 + part.weight());

    /** A longer history would take long to walk at each write, so a survey reads it instead. */
    static final int MAX_VERSIONS = 64;

    private static final int MAX_POLICIES = 256;

    static Row of(List<String> ids, Timeline timeline) {
        List<Timeline.Entry> entries = timeline.entries();
        if (entries.size() > MAX_VERSIONS || timeline.bytes() > Limits.IN_FORCE_BYTES) {
            return unlisted(ids.get(0));
        }
        long last = entries.isEmpty()
                ? 0
                : entries.get(entries.size() - 1).version().timestamp();
        long settled = timeline.now(last);
        // No policy counts as withdrawn here, so the row does not depend on the vocabulary.
        Standing standing = timeline.at(settled, (policy, scopes) -> false);
        // What becomes of a grant of unknown age does depend on it, so all that was ever granted is the bound.
        boolean undated = entries.size() > 1
                && entries.stream().anyMatch(entry -> entry.version().isGrantOfUnknownAge());
        Stream<Policy> policies = undated
                ? entries.stream().flatMap(entry -> entry.version().policies().stream())
                : standing.grants().stream().map(Standing.Grant::policy);
        long[] hashes = policies.map(Policy::terms)
                .distinct()
                .flatMap(policy -> parts(policy).stream())
                .mapToLong(Row::hash)
                .toArray();
        boolean exact = !undated
                && !standing.erased()
                && standing.objections().isEmpty()
                && standing.withdrawals().stream().noneMatch(Standing.Withdrawal::isStated)
                && standing.restriction() == null;
        return hashes.length > MAX_POLICIES * WIDTH
                ? unlisted(ids.get(0))
                : new Row(
                        ids,
                        last > timeline.lastReceipt() ? last : Long.MIN_VALUE,
                        exact ? timeline.start(timeline.period(settled) + 1) : Long.MIN_VALUE,
                        hashes);
    }

    /** The row of a subject whose history is long, or who has to do with another ID. */
    static Row unlisted(String subject) {
        return new Row(List.of(subject), Long.MAX_VALUE, Long.MIN_VALUE, new long[0]);
    }

    String subject() {
        return ids.get(0);
    }

    /** Whether it is that of a person with several IDs. */
    boolean isShared() {
        return ids.size() > 1;
    }

    /** Whether it lists the subject's policies at some time. */
    boolean isListed() {
        return from != Long.MAX_VALUE;
    }

    /** A policy's attributes, each by itself. Whatever else it demands goes with the storage. */
    static List<Terms> parts(Terms policy) {
        return Lists.transform(Attribute.ALL, attribute -> policy.only(attribute, attribute == Attribute.STORAGE));
    }

    static long hash(Terms part) {
        return HASHES.get(part, key -> Long.parseUnsignedLong(key.groupKey(), 16));
    }

    byte[] bytes() {
        // No ID has a line break.
        byte[] name = String.join("\n", ids).getBytes(UTF_8);
        ByteBuffer out = ByteBuffer.allocate(2 * Long.BYTES + Short.BYTES + values.length * Long.BYTES + name.length)
                .putLong(from)
                .putLong(exactUntil)
                .putShort((short) values.length);
        Arrays.stream(values).forEach(out::putLong);
        return out.put(name).array();
    }

    static Row read(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        long from = in.getLong();
        long exactUntil = in.getLong();
        long[] values = new long[in.getShort()];
        for (int i = 0; i < values.length; i++) {
            values[i] = in.getLong();
        }
        String ids = new String(bytes, in.position(), in.remaining(), UTF_8);
        return new Row(
                ids.indexOf('\n') < 0 ? List.of(ids) : Arrays.asList(ids.split("\n", -1)), from, exactUntil, values);
    }
}
