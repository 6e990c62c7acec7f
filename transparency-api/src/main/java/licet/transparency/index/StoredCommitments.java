package licet.transparency.index;

import com.google.common.base.Suppliers;
import java.util.Optional;
import java.util.function.Supplier;
import licet.runtime.auth.Secret;
import licet.runtime.ledger.Commitment;
import licet.runtime.service.ServiceContext;
import org.jspecify.annotations.Nullable;

/** Tells which commitments stand for stored documents. It is for one batch of them, on one thread. */
public final class StoredCommitments {
    private final Secret secret;
    private final Supplier<Optional<byte[]>> seed;

    public StoredCommitments(ServiceContext context, Indices indices) {
        secret = context.secret();
        seed = Suppliers.memoize(
                new UpgradeSeed(indices, context.cluster().settings().prefix())::read);
    }

    /**
     * It is computed from the record, so a document that was changed has none that the ledger knows. One that the upgrade has
     * yet to commit has the commitment that it will get.
     *
     * @return null if there is no salt, or the document is {@link Stamps#isInPlace out of place}
     */
    public @Nullable Commitment of(StoredDocument document) {
        byte[] salt = Stamps.isInPlace(document, secret) ? UpgradeSeed.saltOf(document, seed) : null;
        return salt == null ? null : Commitment.of(salt, Stamps.record(document));
    }
}
