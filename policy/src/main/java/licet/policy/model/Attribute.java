package licet.policy.model;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One of the five things that a policy says about a use of data. */
public enum Attribute {
    DATA("Data"),
    PROCESSING("Processing"),
    PURPOSE("Purpose"),
    RECIPIENT("Recipient"),
    STORAGE("Storage");

    public static final List<Attribute> ALL = List.of(values());

    private final String key;
    private final String property;
    private final String top;

    Attribute(String name) {
        key = name.toLowerCase(Locale.ROOT);
        property = Spl.NAMESPACE + "has" + name;
        top = Spl.NAMESPACE + "Any" + name;
    }

    /** Its name in JSON. */
    public String key() {
        return key;
    }

    public String property() {
        return property;
    }

    /** The IRI of the class over which the property ranges. */
    public String top() {
        return top;
    }

    /** The value that says nothing: any data, storage anywhere, and so on. */
    public Expression any() {
        return this == STORAGE ? Storage.at(new Expression.Term(Spl.ANY_LOCATION)) : new Expression.Term(top);
    }

    public static @Nullable Attribute ofProperty(String property) {
        for (Attribute attribute : ALL) {
            if (attribute.property.equals(property)) {
                return attribute;
            }
        }
        return null;
    }
}
