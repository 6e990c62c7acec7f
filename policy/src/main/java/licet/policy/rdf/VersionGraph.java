package licet.policy.rdf;

import static licet.policy.rdf.Schema.VALUES;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import licet.policy.model.Memo;
import licet.policy.model.Policy;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Literal;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.vocabulary.DCTERMS;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.XSD;

/** Versions as triples, without loss and without blank nodes. Safe to share between threads. */
public final class VersionGraph {
    /** From a subject or an application to each of its versions. */
    public static final IRI HAS_VERSION = Schema.HAS_POLICY;

    /** From a subject to the keyed hash by which erasures and the audit trail name it. In the consent store only. */
    public static final IRI PSEUDONYM = VALUES.createIRI(Schema.LICET, "pseudonym");

    private static final int CACHED_POLICIES = 50_000;

    /** By identity. A store hashes and compares each value many times, which is quickest on one shared object. */
    private static final Memo<String, IRI> POLICY_NODES = new Memo<>(CACHED_POLICIES, (identity, iri) -> 1);

    private final String subjectPrefix;

    /** A policy's IRI is a hash of its content, so an entry never goes stale. */
    private final Cache<Value, Policy> policies = Caffeine.newBuilder()
            .maximumSize(CACHED_POLICIES)
            .executor(Runnable::run)
            .build();

    public VersionGraph(String subjectPrefix) {
        this.subjectPrefix = subjectPrefix;
    }

    public IRI owner(Version.Kind kind, String name) {
        return Iris.of(prefix(kind), name);
    }

    /** The inverse of {@link #owner}. */
    public String name(Version.Kind kind, Value owner) {
        return Iris.id(Schema.shorten(ownerProperty(kind)), prefix(kind), owner);
    }

    public Statement pseudonym(String subject, String pseudonym) {
        return VALUES.createStatement(owner(Version.Kind.CONSENT, subject), PSEUDONYM, VALUES.createLiteral(pseudonym));
    }

    public IRI node(Version version) {
        return VALUES.createIRI(Schema.VERSION_NODES + version.identity());
    }

    /**
     * Writes a version's triples.
     *
     * @param needed asked once about each policy and objection: whether its own triples are to be written too
     */
    public void write(Version version, Predicate<IRI> needed, Consumer<Statement> out) {
        write(node(version), version, needed, out);
    }

    /** The same, given the version's {@link #node}. */
    public void write(IRI node, Version version, Predicate<IRI> needed, Consumer<Statement> out) {
        IRI owner = owner(version.kind(), version.owner());
        BiConsumer<IRI, Value> add = (property, value) -> out.accept(VALUES.createStatement(node, property, value));
        out.accept(VALUES.createStatement(owner, HAS_VERSION, node));
        add.accept(RDF.TYPE, version.kind() == Version.Kind.CONSENT ? Schema.CONSENT : Schema.APPLICATION_POLICY);
        add.accept(DCTERMS.CREATED, time(version.timestamp()));
        add.accept(ownerProperty(version.kind()), owner);
        if (version.consentId() != null) {
            add.accept(Schema.CONSENT_ID, VALUES.createLiteral(version.consentId()));
        }
        if (version.expires() != null) {
            add.accept(Schema.EXPIRES, time(version.expires()));
        }
        if (version.evidence() != null) {
            add.accept(Schema.EVIDENCE, VALUES.createLiteral(version.evidence()));
        }
        if (version.unreadable()) {
            add.accept(Schema.UNREADABLE, VALUES.createLiteral(true));
        }
        add.accept(Schema.RECORDED_AT, time(version.receipt().at()));
        add.accept(Schema.RECORDED_BY, VALUES.createLiteral(version.receipt().by()));
        if (version.receipt().timesVersion()) {
            add.accept(Schema.TIMED_ON_RECEIPT, VALUES.createLiteral(true));
        }
        Map<IRI, Policy> shared = new LinkedHashMap<>();
        link(version.policies(), Schema.SIMPLE_POLICY, Schema.POLICY_ORDER, add, shared);
        link(
                version.objections().stream().map(Policy::of).toList(),
                Schema.OBJECTION,
                Schema.OBJECTION_ORDER,
                add,
                shared);
        link(
                version.withdraws().stream().map(Policy::of).toList(),
                Schema.WITHDRAWS,
                Schema.WITHDRAWS_ORDER,
                add,
                shared);
        shared.forEach((iri, policy) -> {
            if (needed.test(iri)) {
                new PolicyWriter(iri, out).write(policy);
            }
        });
    }

    /**
     * Reads what {@link #write} wrote.
     *
     * @param describe gives the statements that have a node as their subject
     * @throws Refusal if triples are missing or malformed
     */
    public Version read(Resource node, Function<Resource, Collection<Statement>> describe) {
        PolicyReader reader = new PolicyReader(describe);
        return read(new Description(describe.apply(node)), (property, value) -> {
            Policy policy = policies.getIfPresent(value);
            if (policy == null) {
                policy = reader.policy(property, value);
                policies.put(value, policy);
            }
            return policy;
        });
    }

    Version read(Description node, BiFunction<IRI, Value, Policy> policy) {
        Version.Kind kind = node.has(Schema.APPLICATION) ? Version.Kind.APPLICATION : Version.Kind.CONSENT;
        return new Version(
                kind,
                name(kind, node.one(ownerProperty(kind))),
                node.text(Schema.CONSENT_ID),
                time(node, DCTERMS.CREATED),
                node.has(Schema.EXPIRES) ? time(node, Schema.EXPIRES) : null,
                linked(node, Schema.SIMPLE_POLICY, Schema.POLICY_ORDER, policy),
                linked(node, Schema.OBJECTION, Schema.OBJECTION_ORDER, policy).stream()
                        .map(Policy::terms)
                        .toList(),
                linked(node, Schema.WITHDRAWS, Schema.WITHDRAWS_ORDER, policy).stream()
                        .map(Policy::terms)
                        .toList(),
                node.text(Schema.EVIDENCE),
                node.flag(Schema.UNREADABLE),
                new Version.Receipt(
                        time(node, Schema.RECORDED_AT),
                        node.one(Schema.RECORDED_BY).stringValue(),
                        node.flag(Schema.TIMED_ON_RECEIPT)));
    }

    /** From a version to its subject or application. */
    public static IRI ownerProperty(Version.Kind kind) {
        return kind == Version.Kind.CONSENT ? Schema.HAS_DATA_SUBJECT : Schema.APPLICATION;
    }

    private String prefix(Version.Kind kind) {
        return kind == Version.Kind.CONSENT ? subjectPrefix : Schema.APPLICATION_NODES;
    }

    /** Any order but that of the IRIs is written as positions in it: a short literal, which many versions share. */
    private static void link(
            List<Policy> members, IRI property, IRI order, BiConsumer<IRI, Value> add, Map<IRI, Policy> shared) {
        List<String> identities = members.stream().map(Version::identityOf).toList();
        List<String> sorted = List.copyOf(new TreeSet<>(identities));
        for (String identity : sorted) {
            IRI iri = POLICY_NODES.get(identity, key -> VALUES.createIRI(Schema.POLICY_NODES + key));
            add.accept(property, iri);
            shared.put(iri, members.get(identities.indexOf(identity)));
        }
        if (!sorted.equals(identities)) {
            StringJoiner positions = new StringJoiner(" ");
            identities.forEach(identity -> positions.add(Integer.toString(Collections.binarySearch(sorted, identity))));
            add.accept(order, VALUES.createLiteral(positions.toString()));
        }
    }

    private static List<Policy> linked(
            Description node, IRI property, IRI order, BiFunction<IRI, Value, Policy> policy) {
        List<Policy> sorted = node.all(property).stream()
                .sorted(Comparator.comparing(Value::stringValue))
                .map(value -> policy.apply(property, value))
                .toList();
        String positions = node.text(order);
        try {
            return positions == null
                    ? sorted
                    : Arrays.stream(positions.split(" "))
                            .map(position -> sorted.get(Integer.parseInt(position)))
                            .toList();
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw new Refusal(Schema.shorten(order), "does not fit the values of " + Schema.shorten(property));
        }
    }

    /** XML Schema, unlike ISO 8601, puts no sign before the year 10000. */
    static Literal time(long millis) {
        return VALUES.createLiteral(Instant.ofEpochMilli(millis).toString().replace("+", ""), XSD.DATETIME);
    }

    private static long time(Description node, IRI property) {
        String text = node.one(property).stringValue();
        try {
            return Instant.parse(text.indexOf('-') > 4 ? "+" + text : text).toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw new Refusal(Schema.shorten(property), Refusal.quote(text) + " is not a date and time with an offset");
        }
    }
}
