package licet.policy.verdict;

import java.util.List;
import licet.policy.compiled.Finding;
import licet.policy.compiled.Permission;
import licet.policy.compiled.PolicyCompiler;
import licet.policy.compiled.Usage;
import licet.policy.model.Terms;
import org.jspecify.annotations.Nullable;

/**
 * Tells which policies of a consent play no part in whether it covers some uses. People who differ only in those policies
 * need one verdict between them.
 */
public final class Sieve {

    /** Leaves every policy in. */
    public static final Sieve NONE = new Sieve(null, List.of());

    private final @Nullable PolicyCompiler compiler;
    private final List<Usage> uses;

    Sieve(@Nullable PolicyCompiler compiler, List<Usage> uses) {
        this.compiler = compiler;
        this.uses = uses;
    }

    /**
     * Whether a policy covers some part of the uses. One that does not may be left out of a union, but only if the finding is
     * {@code OPEN} for none of the others: beside such a policy it might cover a part that neither covers alone.
     */
    public Finding helps(Terms policy) {
        if (compiler == null) {
            return Finding.OPEN;
        }
        Permission permission = compiler.permission(List.of(policy));
        List<Finding> findings = uses.stream().map(permission::coversPartOf).toList();
        return findings.contains(Finding.OPEN)
                ? Finding.OPEN
                : findings.contains(Finding.YES) ? Finding.YES : Finding.NO;
    }
}
