package licet.consent.api;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import licet.policy.model.Links;
import licet.policy.model.Memo;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.subjects.store.SubjectStore;

/**
 * Keeps the links of one request from giving a person more IDs than the limit. The store lacks what the request has added so far, so
 * the people whom it touches are joined here. For one thread.
 */
final class LinkLimit {
    /** So many IDs are remembered, which keeps an import of any length in bounds. A person's rows are seldom further apart. */
    private static final int REMEMBERED = 500_000;

    private record Ids(Set<String> own, Set<String> shared) {}

    private final SubjectStore store;
    private final Memo<String, Ids> people = new Memo<>(REMEMBERED, (id, ids) -> 1);

    LinkLimit(SubjectStore store) {
        this.store = store;
    }

    /** Takes a version of any kind, and refuses one that links too many. */
    void admit(Version version) {
        Links links = version.links();
        if (links == null || links.type() == Links.Type.NONE) {
            return;
        }
        Ids joined = new Ids(new HashSet<>(), new HashSet<>());
        boolean shared = links.type() == Links.Type.SHARED;
        Stream.concat(Stream.of(version.owner()), shared ? Stream.empty() : links.ids().stream())
                .map(Links::folded)
                .map(this::of)
                .forEach(ids -> {
                    joined.own.addAll(ids.own);
                    joined.shared.addAll(ids.shared);
                });
        links.ids().stream().filter(id -> shared).map(Links::folded).forEach(joined.shared::add);
        int count = Sets.union(joined.own, joined.shared).size();
        if (count > Links.MAX_IDS) {
            throw new Refusal(
                    "links",
                    "this would give one person " + count + " IDs, and the limit is " + Links.MAX_IDS
                            + "; unlink some, or mark as shared an ID that several people use");
        }
        joined.own.forEach(id -> people.put(id, joined));
    }

    private Ids of(String id) {
        return people.get(id, first -> {
            Ids ids = new Ids(new HashSet<>(Set.of(id)), new HashSet<>());
            store.persons().linksOf(id).forEach(link -> (link.shared() ? ids.shared : ids.own).add(link.id()));
            return ids;
        });
    }
}
