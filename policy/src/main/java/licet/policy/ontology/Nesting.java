package licet.policy.ontology;

import java.util.Collection;
import java.util.stream.Stream;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import org.semanticweb.owlapi.model.IRI;
import org.semanticweb.owlapi.model.OWLEntity;
import org.semanticweb.owlapi.model.OWLObject;

/** Bounds the depth of a document, since every parser and reasoner descends into it by recursion. */
public final class Nesting {
    /** A prefix is copied into each name that uses it, so a long one would multiply a document's size. */
    static final int IRI_LENGTH = 2_048;

    private Nesting() {}

    /**
     * Counts the brackets outside strings, IRIs and comments, before a parser sees them.
     *
     * @throws Refusal if they nest too deeply
     */
    public static void check(String text, Syntax syntax) {
        int depth = 0;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == '\\') {
                i++;
            } else if (next == '#') {
                i = until(text, i, "\r\n");
            } else if (next == '"' || (next == '\'' && syntax != Syntax.FUNCTIONAL)) {
                i = endOfString(text, i, syntax);
            } else if (next == '<') {
                i = endOfIri(text, i, syntax);
            } else if (next == ')' || next == ']' || next == '}') {
                depth = Math.max(0, depth - 1);
            } else if ((next == '(' || next == '[' || next == '{') && ++depth > 2 * Limits.DEPTH) {
                // Turtle takes two brackets for each level of an intersection.
                throw tooDeep(line(text, i));
            }
        }
    }

    /**
     * Measures what a parser has built.
     *
     * @throws Refusal if it nests too deeply
     */
    public static void check(OWLObject parsed) {
        descend(parsed, 0);
    }

    static Refusal tooDeep(String place) {
        return new Refusal(place, "nested more than " + Limits.DEPTH + " levels deep");
    }

    static Refusal iriTooLong(String place) {
        return new Refusal(place, "an IRI is longer than " + IRI_LENGTH + " characters");
    }

    private static void descend(Object part, int depth) {
        if (part instanceof Collection<?> members) {
            members.forEach(member -> descend(member, depth));
        } else if (part instanceof Stream<?> members) {
            members.forEach(member -> descend(member, depth));
        } else if (part instanceof OWLObject object && !(part instanceof OWLEntity || part instanceof IRI)) {
            if (depth > Limits.DEPTH) {
                throw tooDeep("");
            }
            descend(object.components(), depth + 1);
        }
    }

    private static int endOfIri(String text, int start, Syntax syntax) {
        if (syntax == Syntax.TURTLE && text.startsWith("<<", start)) {
            throw new Refusal(line(text, start), "quoted triples have no meaning in OWL");
        }
        // In Manchester syntax the sign also means "less than".
        int end = until(text, start, syntax == Syntax.MANCHESTER ? "> \t\r\n" : ">");
        if (end - start > IRI_LENGTH) {
            throw iriTooLong(line(text, start));
        }
        return end;
    }

    private static int endOfString(String text, int start, Syntax syntax) {
        String single = text.substring(start, start + 1);
        String quote = syntax == Syntax.TURTLE && text.startsWith(single.repeat(3), start) ? single.repeat(3) : single;
        int i = start + quote.length();
        while (i < text.length() && !text.startsWith(quote, i)) {
            i += text.charAt(i) == '\\' ? 2 : 1;
        }
        return i + quote.length() - 1;
    }

    private static int until(String text, int start, String ends) {
        int i = start;
        while (i < text.length() && ends.indexOf(text.charAt(i)) < 0) {
            i++;
        }
        return i;
    }

    private static String line(String text, int position) {
        return "line " + text.substring(0, position + 1).lines().count();
    }
}
