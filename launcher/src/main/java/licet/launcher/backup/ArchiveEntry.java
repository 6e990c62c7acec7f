package licet.launcher.backup;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** One thing in an archive. */
@SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
record ArchiveEntry(Kind kind, String name, byte[] value) {
    /** The names are stored. All versions come before the first change. */
    enum Kind {
        /** A record of the consent log whose effect on the results is complete, under its key. */
        VERSION,
        /** An event that has not been judged, under its subject, when it was received and its sender, each on a line. */
        EVENT,
        RESULT,
        REFUSED,
        AUDIT,
        /** A record of the consent log that may still revise results, under its key. */
        CHANGE,
        /** A record of the registry, under its key. */
        FACT
    }

    static ArchiveEntry read(DataInputStream in) throws IOException {
        return new ArchiveEntry(Kind.valueOf(in.readUTF()), in.readUTF(), in.readNBytes(in.readInt()));
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeUTF(kind.name());
        out.writeUTF(name);
        out.writeInt(value.length);
        out.write(value);
    }
}
