package licet.transparency.ledger;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import licet.formats.tlog.NoteSigner;
import licet.formats.tlog.Proof;
import licet.ledger.LeafPosition;
import licet.ledger.Ledger;
import licet.ledger.LedgerTree;
import licet.policy.json.Json;
import licet.policy.model.Links;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.runtime.consentlog.Change;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import licet.runtime.http.Problem;
import licet.runtime.kafka.Topic;
import licet.runtime.service.ServiceContext;
import licet.transparency.index.Documents;
import licet.transparency.index.LedgerFields;
import licet.transparency.store.Condition;
import licet.transparency.store.Document;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Selection;
import licet.transparency.store.StoredDocument;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Makes the proofs of stored records. Safe to share between threads. */
public final class Prover {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final ServiceContext context;
    private final ResultStore store;
    private final Documents documents;
    private final Ledger ledger;
    private final LedgerTree tree;

    public Prover(ServiceContext context, ResultStore store, Documents documents, Ledger ledger, LedgerTree tree) {
        this.context = context;
        this.store = store;
        this.documents = documents;
        this.ledger = ledger;
        this.tree = tree;
    }

    /** What signs the files that have proofs. */
    public NoteSigner signer() {
        return Ledger.signer(context.secret());
    }

    /**
     * The record with an identity, among some families.
     *
     * @param subject the IDs of the person whose record it must be; null for anybody's
     */
    public Optional<StoredDocument> find(List<Family> families, String identity, @Nullable List<String> subject) {
        if (identity.isEmpty() || identity.length() > 100) {
            throw new Refusal(
                    "identity",
                    "must be the identity of a result or an audit entry, or the version of a consent or a policy");
        }
        for (Family family : families) {
            Selection wanted = family.where(Condition.is(Field.ID, identity));
            Optional<StoredDocument> found = store.sample(List.of(wanted)).get(0);
            if (found.isPresent()) {
                return found.filter(document ->
                        !document.isErased(context.erasures()) && (subject == null || isOwn(document, subject)));
            }
        }
        return Optional.empty();
    }

    private boolean isOwn(StoredDocument document, List<String> ids) {
        return document.family() == Family.CHANGES
                ? ids.stream()
                        .map(context.secret()::pseudonym)
                        .anyMatch(
                                document.source().at("/record/erasure/subject").asText()::equals)
                : ids.contains(Links.folded(document.source().path("userID").asText()));
    }

    /**
     * The proof of a version that is on the consent log. It waits a moment for the indexer.
     *
     * @throws Problem as {@link #require} does
     */
    public Proof await(Version version) {
        store.requireAnswering();
        Document place = new Document(
                Family.VERSIONS, version.timestamp(), version.owner(), version.identity(), 1, new byte[0], null);
        List<StoredDocument> stored = new ArrayList<>();
        for (Deadline deadline = Deadline.in(PATIENCE); !deadline.hasPassed(); LockSupport.parkNanos(50_000_000)) {
            store.lookUp(
                    List.of(place), (asked, found) -> Optional.ofNullable(found).ifPresent(stored::add));
            if (!stored.isEmpty()) {
                return require(stored.get(0));
            }
        }
        throw new Unavailable("this version has not reached the ledger yet");
    }

    /**
     * A document's proof.
     *
     * @throws Problem if it has none
     */
    public Proof require(StoredDocument document) {
        Proof proof = of(document);
        if (proof == null) {
            throw new Problem(
                    409,
                    LedgerFields.position(document) == null
                            ? "this record is not in the ledger: either an upgrade has yet to commit it, or it was slipped in; 'licet ledger verify' tells which"
                            : "this record is not the one in the ledger, so it has been changed; run 'licet ledger verify'");
        }
        return proof;
    }

    /** An item for a list of proofs: the record's identity with its proof or, if it has none, with {@code "unproven"}. */
    public ObjectNode item(StoredDocument document) {
        // A person's right to their copy does not depend on the ledger.
        Proof proof = tree.isBroken() ? null : of(document);
        ObjectNode item = Json.object().put("identity", document.id());
        return proof == null ? item.put("unproven", true) : item.setAll(proof.json());
    }

    private @Nullable Proof of(StoredDocument document) {
        byte[] salt = LedgerFields.salt(document);
        LeafPosition position = LedgerFields.position(document);
        return salt == null || position == null ? null : tree.prove(LedgerFields.record(document), salt, position);
    }

    /**
     * What an erasure's receipt says of the ledger: the mark's {@code identity}, and its {@code proof} if one can be made now.
     * The mark is committed here and not waited for, since an erasure does not depend on Elasticsearch. The indexer comes to the same commitment.
     */
    public ObjectNode forReceipt(Change.Erasure mark) {
        Document document = requireNonNull(documents.of(
                new ConsumerRecord<>(context.cluster().name(Topic.CONSENTS), 0, 0, null, Change.write(mark))));
        ObjectNode part = Json.object().put("identity", document.id());
        try {

            StoredDocument stored = document.stored();
            LeafPosition position = new LeafPosition(
                    ledger.appender(context.clock()).commit(List.of(requireNonNull(document.leaf()))), 0);
            part.set(
                    "proof",
                    requireNonNull(tree.prove(
                                    LedgerFields.record(stored), requireNonNull(LedgerFields.salt(stored)), position))
                            .json());
        } catch (Unavailable e) {
            // The erasure stands all the same, and its identity gives the proof later.
        }
        return part;
    }
}
