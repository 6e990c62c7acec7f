package licet.policy.ontology;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Objects;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.XMLReader;
import org.xml.sax.ext.DefaultHandler2;

/** A first pass over XML. It admits internal entities, which ontologies use as prefixes, and nothing external. */
final class XmlGuard extends DefaultHandler2 {
    /** RDF/XML takes up to three elements for each level of an expression. */
    private static final int MAX_DEPTH = 3 * Limits.DEPTH;

    private static final int MAX_ENTITIES = 1_000;

    private @Nullable Locator locator;
    private String root = "";
    private int depth;
    private int entities;

    private XmlGuard() {}

    /** Returns the local name of the root element. */
    static String check(String text) throws IOException {
        XmlGuard guard = new XmlGuard();
        try {
            XMLReader reader = reader(text.length());
            reader.setContentHandler(guard);
            reader.setErrorHandler(guard);
            reader.setProperty("http://xml.org/sax/properties/declaration-handler", guard);
            reader.setProperty("http://xml.org/sax/properties/lexical-handler", guard);
            reader.parse(new InputSource(new StringReader(text)));
            return guard.root;
        } catch (SAXParseException e) {
            throw new Refusal(
                    "line " + e.getLineNumber(), Syntax.XML.malformed(e).reason());
        } catch (SAXException e) {
            throw Syntax.XML.malformed(e);
        }
    }

    /** The JDK's own reader, with entities that may expand only in proportion to the document. */
    static XMLReader reader(int documentLength) {
        try {
            SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
            factory.setNamespaceAware(true);
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            XMLReader reader = factory.newSAXParser().getXMLReader();
            reader.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
            reader.setProperty("jdk.xml.entityExpansionLimit", Integer.toString(documentLength));
            reader.setProperty("jdk.xml.totalEntitySizeLimit", Long.toString(Math.min(10L * documentLength, 1 << 30)));
            reader.setProperty("jdk.xml.maxElementDepth", "0");
            return reader;
        } catch (ParserConfigurationException | SAXException e) {
            throw new IllegalStateException("The JDK's XML parser has these settings", e);
        }
    }

    @Override
    public void setDocumentLocator(Locator locator) {
        this.locator = locator;
    }

    @Override
    public void startDTD(String name, @Nullable String publicId, @Nullable String systemId) {
        if (systemId != null) {
            throw external(systemId);
        }
    }

    @Override
    public void externalEntityDecl(String name, @Nullable String publicId, String systemId) {
        throw external(systemId);
    }

    @Override
    public void internalEntityDecl(String name, String value) {
        if (++entities > MAX_ENTITIES) {
            throw new Refusal(place(), "more than " + MAX_ENTITIES + " XML entities");
        }
    }

    @Override
    public void startPrefixMapping(String prefix, String namespace) {
        if (namespace.length() > Nesting.IRI_LENGTH) {
            throw Nesting.iriTooLong(place());
        }
    }

    @Override
    public void startElement(String namespace, String localName, String qualifiedName, Attributes attributes) {
        root = depth == 0 ? localName : root;
        if (++depth > MAX_DEPTH) {
            throw Nesting.tooDeep(place());
        }
        for (String name : List.of("IRI", "xml:base")) {
            if (Objects.requireNonNullElse(attributes.getValue(name), "").length() > Nesting.IRI_LENGTH) {
                throw Nesting.iriTooLong(place());
            }
        }
    }

    @Override
    public void endElement(String namespace, String localName, String qualifiedName) {
        depth--;
    }

    private Refusal external(String systemId) {
        return new Refusal(
                place(),
                "the XML refers to " + Refusal.quote(systemId) + ", and Licet opens no URL or file that input names");
    }

    private String place() {
        return locator == null ? "" : "line " + locator.getLineNumber();
    }
}
