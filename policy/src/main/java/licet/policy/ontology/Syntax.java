package licet.policy.ontology;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.regex.Pattern;
import licet.policy.model.Refusal;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The families of syntax in which an ontology is written. Content tells them apart; file names do not. */
public enum Syntax {
    FUNCTIONAL("OWL functional syntax", "(?:Prefix|Ontology)\\s*\\("),
    MANCHESTER("Manchester syntax", "(?:Prefix|Ontology):"),
    OBO("OBO", "format-version:|\\[(?:Term|Typedef)]"),
    KRSS("KRSS", "(?i)\\(\\s*(?:define-|implies|equivalent|disjoint)"),
    DL("DL syntax", "[\\w:-]{1,512}\\s*[≡⊑]"),
    BINARY("binary RDF", "BRDF\\x00"),
    /** OWL/XML, RDF/XML or TriX. */
    XML("XML", "<[?!]|<[\\w:.-]+\\s"),
    /** JSON-LD or RDF/JSON. */
    JSON("JSON", "\\{\\s*\"|\\[\\s*\\{"),
    /** Turtle, N-Triples, TriG or N-Quads. */
    TURTLE("Turtle", "@prefix|@base|(?i:prefix|base|graph)\\s|[<\\[{]|_:");

    /** How many bytes {@link #isBinary} looks at. */
    public static final int MAGIC_BYTES = 5;

    private final String title;
    private final Pattern opening;

    Syntax(String title, String opening) {
        this.title = title;
        this.opening = Pattern.compile(opening);
    }

    /** The syntax of a document that starts with this text; null if it is none of these. */
    public static @Nullable Syntax of(String head) {
        int start = 0;
        boolean inComment = false;
        for (; start < head.length(); start++) {
            char next = head.charAt(start);
            inComment = next == '#' || (inComment && next != '\n' && next != '\r');
            if (!inComment && !Character.isWhitespace(next) && next != '\uFEFF') {
                break;
            }
        }
        for (Syntax syntax : values()) {
            if (syntax.opening.matcher(head).region(start, head.length()).lookingAt()) {
                return syntax;
            }
        }
        return null;
    }

    /** Whether a document that starts with these bytes is binary RDF, and so must not be decoded. */
    public static boolean isBinary(byte[] head) {
        return BINARY.opening
                .matcher(new String(head, 0, Math.min(head.length, MAGIC_BYTES), StandardCharsets.ISO_8859_1))
                .lookingAt();
    }

    /** A document's text, with {@link Encoding#UNDECODABLE} for any bytes that are none. */
    public static String decode(byte[] document) {
        try {
            return IOUtils.toString(Encoding.reader(new ByteArrayInputStream(document), null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A parser's complaint, on one line and without its list of all that it would have accepted. */
    Refusal malformed(Throwable thrown) {
        Throwable cause = thrown;
        while (cause.getCause() != null
                && String.valueOf(cause.getMessage())
                        .startsWith(cause.getCause().getClass().getName())) {
            cause = cause.getCause();
        }
        String message =
                Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
        String line = message.substring(0, Math.min(message.length(), 300))
                .split("Was expecting|Expected one of", -1)[0]
                .replaceAll("[\\s\\p{Cc}]+", " ")
                .strip();
        return new Refusal("not valid " + title + ": " + line);
    }
}
