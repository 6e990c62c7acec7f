package licet.policy.timeline;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.model.Links;
import licet.policy.model.Version;

/**
 * One ID together with all the versions that may bear on it through links, from which it makes that ID's history for any time.
 *
 * <p>While IDs are linked, their versions are simply one history. What a former ID decided, and what a shared ID's people refuse, enters
 * the history as <em>inherited</em> versions: copies that can only take away, and that name neither their owner nor its evidence. So the
 * rules of time need to know nothing of links. Immutable.
 */
public final class Person {

    /** Past so many IDs, counting former ones and those of a shared ID's people, no more are read. */
    private static final int MAX_GATHERED = 20 * Links.MAX_IDS;

    /** Where versions are found, by {@linkplain Links#folded folded} ID. */
    public interface Source {
        /** The versions of the ID in all of its spellings. */
        List<Version> ownedBy(String id);

        /** The versions of others that link or unlink it. */
        List<Version> naming(String id);

        /** The same with one more version. */
        default Source with(Version added) {
            Source stored = this;
            return new Source() {
                @Override
                public List<Version> ownedBy(String id) {
                    return plus(stored.ownedBy(id), Links.folded(added.owner()).equals(id));
                }

                @Override
                public List<Version> naming(String id) {
                    return plus(
                            stored.naming(id),
                            added.linked().stream().map(Links::folded).anyMatch(id::equals));
                }

                private List<Version> plus(List<Version> found, boolean fits) {
                    return fits
                            ? Stream.concat(found.stream(), Stream.of(added)).toList()
                            : found;
                }
            };
        }
    }

    /** Another ID of a person, or one that they share, and since when. */
    public record Link(String id, boolean shared, long since) {}

    private final String id;
    private final List<Version> versions;
    private final boolean cut;
    private final LinkGraph graph;
    private final long[] changes;

    private Person(String id, Collection<Version> versions, boolean cut) {
        this.id = Links.folded(id);
        this.versions = List.copyOf(versions);
        this.cut = cut;
        graph = new LinkGraph(versions);
        changes = graph.changes();
    }

    /** Reads all that has ever been linked to an ID. Nothing passes through a shared ID, so it is followed only from the ID itself. */
    public static Person gather(String subject, Source source) {
        String root = Links.folded(subject);
        Set<String> seen = new HashSet<>(Set.of(root));
        Set<Version> versions = new LinkedHashSet<>();
        Deque<String> open = new ArrayDeque<>(seen);
        while (!open.isEmpty() && seen.size() <= MAX_GATHERED) {
            String next = open.remove();
            for (Version version : Iterables.concat(source.ownedBy(next), source.naming(next))) {
                Links links = version.links();
                if (versions.add(version)
                        && links != null
                        && (links.type() == Links.Type.SAME
                                || (links.type() == Links.Type.SHARED && next.equals(root)))) {
                    Stream.concat(
                                    Stream.of(version.owner()),
                                    links.type() == Links.Type.SAME ? links.ids().stream() : Stream.empty())
                            .map(Links::folded)
                            .filter(seen::add)
                            .forEach(open::add);
                }
            }
        }
        return new Person(subject, versions, !open.isEmpty());
    }

    public static boolean isInherited(Version version) {
        return version.receipt().by().equals(Links.INHERITED);
    }

    /** The history by the latest links. It answers for an earlier time by the links of that time. */
    public Timeline timeline() {
        return during(Long.MAX_VALUE - 1);
    }

    /** The history by the links of a time, which holds until they change. */
    Timeline during(long time) {
        Map<String, Long> heard = graph.heard(id, time);
        List<Version> all = withoutSharing(heard);
        Supplier<Source> gathered = Suppliers.memoize(this::indexed);
        for (LinkGraph.Edge edge : cut ? List.<LinkGraph.Edge>of() : graph.touching(id)) {
            if (edge.shared()
                    && edge.other().equals(id)
                    && edge.from() <= time
                    && !Objects.equals(heard.get(edge.owner()), Long.MAX_VALUE)) {
                boolean standing = edge.holdsAt(time);
                long until = standing ? time : edge.to() - 1;
                all.addAll(Inheritance.bySharing(
                        id,
                        gather(edge.owner(), gathered.get()).ownDuring(until),
                        standing ? Long.MAX_VALUE : until,
                        edge.from()));
            }
        }
        int passed =
                (int) Arrays.stream(changes).filter(change -> change <= time).count();
        return Timeline.of(all)
                .of(this, passed == 0 ? Long.MIN_VALUE : changes[passed - 1], cut || count(time) > Links.MAX_IDS);
    }

    private Source indexed() {
        Map<String, List<Version>> owned =
                versions.stream().collect(Collectors.groupingBy(version -> Links.folded(version.owner())));
        ListMultimap<String, Version> naming = ArrayListMultimap.create();
        versions.forEach(version -> version.linked().forEach(other -> naming.put(Links.folded(other), version)));
        return new Source() {
            @Override
            public List<Version> ownedBy(String other) {
                return owned.getOrDefault(other, List.of());
            }

            @Override
            public List<Version> naming(String other) {
                return naming.get(other);
            }
        };
    }

    private List<Version> ownDuring(long time) {
        return Timeline.of(withoutSharing(graph.heard(id, time))).entries().stream()
                .map(Timeline.Entry::version)
                .toList();
    }

    /** The history without what sharing brings, which passes on to nobody. */
    private List<Version> withoutSharing(Map<String, Long> heard) {
        List<Version> own = new ArrayList<>();
        List<Version> former = new ArrayList<>();
        for (Version version : versions) {
            long until = heard.getOrDefault(Links.folded(version.owner()), Long.MIN_VALUE);
            if (until == Long.MAX_VALUE) {
                own.add(version);
            } else if (until != Long.MIN_VALUE && version.links() != null) {
                // Of a former ID's link the history shows only what is about this person.
                without(
                                other -> !Objects.equals(heard.get(Links.folded(other)), Long.MAX_VALUE),
                                Version.withdrawal(Version.Kind.CONSENT, version.owner(), null, version.timestamp(), "")
                                        .timed(version.timestamp(), null, version.receipt())
                                        .withOrigin(version.origin())
                                        .withLinks(version.links()))
                        .forEach(own::add);
            } else if (version.earliest() <= until) {
                former.add(version);
            }
        }
        List<Version> all = new ArrayList<>(own);
        all.addAll(Inheritance.fromFormerIds(id, former, own));
        return all;
    }

    long nextChange(long time) {
        return Arrays.stream(changes)
                .filter(change -> change > time)
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }

    /** The same person after a change to their own versions. */
    Person changed(UnaryOperator<Stream<Version>> change) {
        return new Person(id, change.apply(versions.stream()).toList(), cut);
    }

    /** The person's IDs now, in every spelling that a version has. The shared ones are not among them. */
    public List<String> ids() {
        return spellings(graph.person(id, Long.MAX_VALUE - 1).keySet());
    }

    /** The person's other IDs now, and those that they share. */
    public List<Link> links() {
        return links(Long.MAX_VALUE - 1);
    }

    private List<Link> links(long time) {
        Map<String, Long> person = graph.person(id, time);
        Map<String, Link> found = new TreeMap<>();
        person.forEach((own, since) -> found.put(own, new Link(own, false, since)));
        person.keySet()
                .forEach(own -> graph.touching(own).stream()
                        .filter(edge -> edge.shared() && edge.owner().equals(own) && edge.holdsAt(time))
                        .forEach(edge -> found.putIfAbsent(edge.other(), new Link(edge.other(), true, edge.from()))));
        found.remove(id);
        return List.copyOf(found.values());
    }

    private int count(long time) {
        return 1 + links(time).size();
    }

    /** The IDs that share this one now. */
    public List<String> sharers() {
        return graph.touching(id).stream()
                .filter(edge -> edge.shared() && edge.other().equals(id) && edge.to() == Long.MAX_VALUE)
                .map(LinkGraph.Edge::owner)
                .toList();
    }

    /** The IDs that a link joins to an ID directly now, whichever of the two recorded it. */
    public List<String> neighbours(String of) {
        String own = Links.folded(of);
        return graph.touching(own).stream()
                .filter(edge -> edge.to() == Long.MAX_VALUE)
                .map(edge -> edge.owner().equals(own) ? edge.other() : edge.owner())
                .toList();
    }

    /** The IDs from which another must be unlinked to part it from this one. Its links to those that lie beyond it are not among them. */
    public List<String> leadingTo(String other) {
        Set<String> near =
                graph.person(id, Long.MAX_VALUE - 1, Links.folded(other)).keySet();
        return neighbours(other).stream().filter(near::contains).toList();
    }

    /** Whether anybody shares one of the person's IDs, or has done so. */
    public boolean isShared(String own) {
        String folded = Links.folded(own);
        return graph.touching(folded).stream()
                .anyMatch(edge -> edge.shared() && edge.other().equals(folded));
    }

    /** Whether no ID here has ever been shared or unlinked, so that all have one history, and whether that has at most so many versions. */
    public boolean hasOneHistory(int longest) {
        return !cut
                && versions.size() <= longest
                && versions.stream()
                        .map(Version::links)
                        .allMatch(links -> links == null || links.type() == Links.Type.SAME);
    }

    /** Every ID whose history a version of this one may be a part of, at any time. */
    public List<String> reached() {
        Set<String> ids = new LinkedHashSet<>(Set.of(id));
        versions.forEach(version -> Stream.concat(Stream.of(version.owner()), version.linked().stream())
                .map(Links::folded)
                .forEach(ids::add));
        return spellings(ids);
    }

    private List<String> spellings(Set<String> folded) {
        return Stream.concat(
                        folded.stream(),
                        versions.stream()
                                .flatMap(
                                        version -> Stream.concat(Stream.of(version.owner()), version.linked().stream()))
                                .filter(spelled -> folded.contains(Links.folded(spelled))))
                .distinct()
                .toList();
    }

    /**
     * What this ID must be given before some others are erased at a time, so that nothing comes back with that: all that it inherits
     * through them, and again those of its links that are in one version with one of theirs.
     */
    public List<Version> bequest(Set<String> erased, long now) {
        Predicate<String> goes = other -> erased.contains(Links.folded(other));
        List<Version> parting = erased.stream()
                .flatMap(gone -> neighbours(gone).stream()
                        .filter(goes.negate())
                        .map(other -> Version.withdrawal(Version.Kind.CONSENT, gone, null, now, "")
                                .withLinks(new Links(Links.Type.NONE, List.of(other)))))
                .toList();
        Person left = changed(
                all -> all.filter(version -> !goes.test(version.owner())).flatMap(version -> without(goes, version)));
        Timeline after = left.timeline();
        Stream<Version> inherited = changed(all -> Stream.concat(all, parting.stream())).timeline().entries().stream()
                .map(Timeline.Entry::version)
                .filter(version -> isInherited(version) && !after.has(version));
        return Stream.concat(
                        inherited,
                        left.versions.stream()
                                .filter(version ->
                                        Links.folded(version.owner()).equals(id) && !versions.contains(version)))
                .toList();
    }

    /** A version without some of the IDs that it links; nothing if it links no other. */
    public static Stream<Version> without(Predicate<String> goes, Version version) {
        Links links = version.links();
        List<String> left = version.linked().stream().filter(goes.negate()).toList();
        return links == null
                ? Stream.of(version)
                : left.isEmpty() ? Stream.empty() : Stream.of(version.withLinks(new Links(links.type(), left)));
    }
}
