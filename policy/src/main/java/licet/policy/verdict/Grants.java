package licet.policy.verdict;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import licet.policy.compiled.Permission;
import licet.policy.compiled.PolicyCompiler;
import licet.policy.compiled.Usage;
import licet.policy.timeline.Standing.Grant;

/** Policies, with their compiled union. */
record Grants(List<Grant> list, Permission permission) {
    static Grants of(Stream<Grant> grants, PolicyCompiler compiler) {
        List<Grant> list = grants.toList();
        return new Grants(
                list,
                compiler.permission(
                        list.stream().map(grant -> grant.policy().terms()).toList()));
    }

    boolean isEmpty() {
        return list.isEmpty();
    }

    /** These, followed by the others. An explanation prefers the earlier ones. */
    Grants plus(Grants other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        return new Grants(
                Stream.concat(list.stream(), other.list.stream()).toList(), permission.plus(other.permission));
    }

    /** Those that together cover a usage which the union covers. */
    List<Grant> covering(Usage usage) {
        BitSet positions = permission.covering(usage);
        List<Grant> covering = new ArrayList<>(1);
        for (int i = positions.nextSetBit(0); i >= 0; i = positions.nextSetBit(i + 1)) {
            covering.add(list.get(i));
        }
        return covering;
    }
}
