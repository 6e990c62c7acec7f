package licet.runtime.census;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The policies that one subject has in force for a span of time.
 *
 * @param tag the hash code of the subject's pseudonym, by which an erasure finds the row
 * @param from inclusive, in epoch milliseconds
 * @param until exclusive
 * @param policies a character for each policy, which is its number in the {@link Catalogue}
 */
record Row(String subject, int tag, long from, long until, Detail detail, String policies) {

    /** How much the policies tell. */
    enum Detail {
        /** Nothing else bears on a verdict. */
        WHOLE,
        /** An objection, a withdrawn scope, a restriction or a limit may take away from what they permit. */
        AT_MOST,
        /** They are not listed. */
        NONE
    }

    private static final Detail[] DETAILS = Detail.values();

    boolean holdsAt(long time) {
        return detail != Detail.NONE && from <= time && time < until;
    }

    @SuppressWarnings("EnumOrdinal") // No row outlives its process.
    void writeTo(DataOutput out) throws IOException {
        out.writeUTF(subject);
        out.writeInt(tag);
        out.writeLong(from);
        out.writeLong(until);
        out.writeByte(detail.ordinal());
        out.writeUTF(policies);
    }

    static Row read(DataInput in) throws IOException {
        return new Row(in.readUTF(), in.readInt(), in.readLong(), in.readLong(), DETAILS[in.readByte()], in.readUTF());
    }
}
