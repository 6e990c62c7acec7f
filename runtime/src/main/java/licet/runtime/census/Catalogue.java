package licet.runtime.census;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import licet.policy.model.Terms;
import licet.policy.timeline.Standing;
import org.jspecify.annotations.Nullable;

/** Numbers the policies that people have agreed to, up to a limit. A number never changes. For one thread at a time. */
final class Catalogue {

    private static final int MAX_POLICIES = Character.MAX_VALUE;
    private static final long MAX_BYTES = 32 << 20;
    private static final int MAX_IN_ROW = 256;

    private final Map<Terms, Character> numbers = new HashMap<>();
    private final List<Terms> policies = new ArrayList<>();
    private long bytes;

    /** Null if there is no room for them. */
    @Nullable
    String numbersOf(List<Standing.Grant> grants) {
        if (grants.size() > MAX_IN_ROW) {
            return null;
        }
        StringBuilder listed = new StringBuilder();
        for (Standing.Grant grant : grants) {
            Terms policy = grant.policy().terms();
            Character number = numbers.get(policy);
            if (number == null) {
                if (policies.size() == MAX_POLICIES || bytes + policy.weight() > MAX_BYTES) {
                    return null;
                }
                number = (char) policies.size();
                numbers.put(policy, number);
                policies.add(policy);
                bytes += policy.weight();
            }
            listed.append(number.charValue());
        }
        return listed.toString();
    }

    /** By number. */
    List<Terms> policies() {
        return List.copyOf(policies);
    }
}
