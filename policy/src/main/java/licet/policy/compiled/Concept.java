package licet.policy.compiled;

import java.util.ArrayList;
import java.util.List;

/** A named class. There is one object per IRI, so concepts are compared by identity. */
final class Concept {
    final String iri;

    /** One bit, chosen by the IRI, which lets most nodes be ruled out without a look at their classes. */
    final long bit;

    /** The rules that need attention at a node of this class. */
    final List<Rule> rules = new ArrayList<>(0);

    /** The disjoint groups of which it is a member. */
    final List<Object> disjointGroups = new ArrayList<>(0);

    List<Concept> ancestors = List.of(this);
    boolean unsatisfiable;

    /** Its number within this process; zero if the vocabulary lacks it. */
    int id;

    Concept(String iri) {
        this.iri = iri;
        bit = 1L << ((iri.hashCode() * 0x9E3779B9) >>> 26);
    }
}
