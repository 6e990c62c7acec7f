package licet.policy.ontology;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import licet.policy.model.Refusal;

/** Walks a document in RDF4J's binary format before its parser does, which allocates whatever a length asks for. */
final class BinaryGuard {
    private static final int END = 127;

    private final ByteBuffer bytes;
    private final int version;

    private BinaryGuard(byte[] document) {
        bytes = ByteBuffer.wrap(document).position(Integer.BYTES);
        version = bytes.getInt();
    }

    static void check(byte[] document) {
        try {
            new BinaryGuard(document).records();
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            throw new Refusal("not valid binary RDF: it is cut short, or damaged");
        }
    }

    private void records() {
        skipStrings(version > 1 ? 1 : 0);
        for (int type = bytes.get(); type != END; type = bytes.get()) {
            switch (type) {
                case 0 -> skipStrings(2); // a namespace
                case 1 -> IntStream.range(0, 4).forEach(position -> skipValue()); // a statement
                case 2 -> skipStrings(1); // a comment
                case 3 -> { // a value, with the number by which it is referred to
                    number();
                    skipValue();
                }
                default -> throw new IllegalArgumentException();
            }
        }
    }

    private void skipValue() {
        switch (bytes.get()) {
            case 0 -> {} // no graph
            case 1, 2, 3 -> skipStrings(1); // an IRI, a blank node or a plain literal
            case 4, 5 -> skipStrings(2); // a literal with a language or a datatype
            case 6 -> number(); // a reference
            default -> throw new IllegalArgumentException();
        }
    }

    private void skipStrings(int count) {
        for (int i = 0; i < count; i++) {
            int length = number() * (version > 1 ? 1 : Character.BYTES);
            bytes.position(bytes.position() + length);
        }
    }

    /** A length or a value's number. Neither can exceed the document's size. */
    private int number() {
        long number = version > 1 ? 0 : bytes.getInt();
        for (int shift = 0, next = version > 1 ? 0x80 : 0; next >= 0x80 && number <= bytes.limit(); shift += 7) {
            next = Byte.toUnsignedInt(bytes.get());
            number = shift > 28 ? Long.MAX_VALUE : number | ((long) (next & 0x7F) << shift);
        }
        if (number < 0 || number > bytes.limit()) {
            throw new IllegalArgumentException();
        }
        return (int) number;
    }
}
