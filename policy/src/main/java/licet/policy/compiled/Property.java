package licet.policy.compiled;

import java.util.ArrayList;
import java.util.List;

/** An object or data property. There is one object per IRI, so roles are compared by identity. */
final class Property {
    final String iri;
    final boolean isData;

    /** The rules that need attention at a node that has this property. */
    final List<Rule> rules = new ArrayList<>(0);

    /** Its number within this process; zero if the vocabulary lacks it. */
    int id;

    boolean functional;

    /** Some rule tells values of this property apart, so the choice of one may bear on the rest of a policy. */
    boolean inspected;

    /** The vocabulary says something of it that trees do not model: that it is transitive, or has an inverse. */
    boolean foreign;

    Property(String iri, boolean isData) {
        this.iri = iri;
        this.isData = isData;
    }
}
