package licet.generator;

import java.math.BigInteger;
import java.util.SplittableRandom;
import java.util.UUID;

/** The random streams and UUIDs of a seed. An event's UUID looks random, yet gives its number back. */
public final class Identifiers {
    /** What a stream of random numbers is for. */
    enum Use {
        USER,
        CONSENT,
        EVENT,
        ROUND,
        EVENT_ID,
        NODE
    }

    private static final long LAST_GROUP = (1L << 48) - 1;
    private static final long SCRAMBLE = 0x9E37_79B9_7F4BL;
    private static final long UNSCRAMBLE = BigInteger.valueOf(SCRAMBLE)
            .modInverse(BigInteger.valueOf(LAST_GROUP + 1))
            .longValue();

    private final long key;

    Identifiers(long seed) {
        key = mix(seed + 0x9E37_79B9_7F4A_7C15L);
    }

    public UUID event(long number) {
        long hash = hash(Use.EVENT_ID, number);
        return version4(hash, (mix(hash) & ~LAST_GROUP) | ((number * SCRAMBLE + key) & LAST_GROUP));
    }

    /** The number of the event with this ID; negative if it is not of this seed. */
    public long numberOf(UUID id) {
        long number = ((id.getLeastSignificantBits() - key) * UNSCRAMBLE) & LAST_GROUP;
        return event(number).equals(id) ? number : -1;
    }

    UUID uuid(Use use, long number) {
        long hash = hash(use, number);
        return version4(hash, mix(hash));
    }

    SplittableRandom random(Use use, long number) {
        return new SplittableRandom(hash(use, number));
    }

    @SuppressWarnings("EnumOrdinal") // Any distinct numbers would do.
    long hash(Use use, long number) {
        return mix(mix(key + use.ordinal()) + number * 0x9E37_79B9_7F4A_7C15L);
    }

    private static UUID version4(long high, long low) {
        return new UUID((high & ~0xF000L) | 0x4000, (low & (-1L >>> 2)) | Long.MIN_VALUE);
    }

    /** SplitMix64's finaliser. */
    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xBF58_476D_1CE4_E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D0_49BB_1331_11EBL;
        return mixed ^ (mixed >>> 31);
    }
}
