package licet.formats.input;

import java.io.UncheckedIOException;

/**
 * Caps what an input unfolds to. Shared nodes, prefixes and lists of purposes let a small input stand for records of any
 * size, much as gzip does.
 */
public final class ExpansionLimit {
    private static final int FACTOR = 8;

    private final long maxBytes;
    private long characters;

    public ExpansionLimit(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Past the cap, throws {@link InputTooLarge} as an unchecked exception's cause. */
    public void add(long more) {
        characters += more;
        if (characters / FACTOR > maxBytes) {
            throw new UncheckedIOException(new InputTooLarge("the input unfolds to more than " + FACTOR
                    + " times the limit of " + maxBytes + " bytes; send it in parts, or use licet import"));
        }
    }
}
