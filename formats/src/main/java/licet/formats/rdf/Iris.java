package licet.formats.rdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.regex.Pattern;
import licet.policy.model.Refusal;
import org.eclipse.rdf4j.common.net.ParsedIRI;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.vocabulary.XSD;

/** Turns IDs and terms into RDF values, and back. */
final class Iris {
    private static final Pattern PLAIN = Pattern.compile("https?://.+|urn:(?!licet:policy:|rdf4j:).+");

    private Iris() {}

    static IRI of(String prefix, String id) {
        String encoded = URLEncoder.encode(id, UTF_8).replace("+", "%20").replace("%40", "@");
        // Some tools resolve "." and ".." even in an absolute IRI.
        return RdfSchema.VALUES.createIRI(
                prefix + (id.equals(".") || id.equals("..") ? id.replace(".", "%2E") : encoded));
    }

    /** The ID in an IRI under the prefix. Any other IRI, and a literal, is an ID as it stands. */
    static String id(String field, String prefix, Value value) {
        if (value.isBNode()) {
            throw new Refusal(field, "a blank node names nobody; give an IRI or a string");
        }
        String text = value.stringValue();
        return value.isIRI() && text.startsWith(prefix) ? decode(text.substring(prefix.length())) : text;
    }

    /** The ID at the end of an IRI. */
    static String lastSegment(String field, Value value) {
        if (!value.isIRI()) {
            return id(field, "", value);
        }
        String text = value.stringValue();
        int end = text.endsWith("/") ? text.length() - 1 : text.length();
        int cut = Math.max(text.lastIndexOf('/', end - 1), text.lastIndexOf('#'));
        return decode(text.substring((cut >= 0 ? cut : text.lastIndexOf(':')) + 1, end));
    }

    /** A term as an IRI; as a string if it is a bare name, or would be taken for something else. */
    static Value term(String name) {
        return PLAIN.matcher(name).matches() && !name.startsWith(XSD.NAMESPACE) && isWellFormed(name)
                ? RdfSchema.VALUES.createIRI(name)
                : RdfSchema.VALUES.createLiteral(name);
    }

    private static boolean isWellFormed(String iri) {
        try {
            return new ParsedIRI(iri).isAbsolute();
        } catch (URISyntaxException | RuntimeException e) {
            return false;
        }
    }

    private static String decode(String text) {
        try {
            return text.indexOf('%') < 0 ? text : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new Refusal(Refusal.quote(text) + " has a % that starts no escape; write %25");
        }
    }
}
