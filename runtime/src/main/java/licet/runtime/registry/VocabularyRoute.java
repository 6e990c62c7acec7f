package licet.runtime.registry;

import licet.policy.model.Refusal;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.kafka.Cluster;

/** Hands out the files of any vocabulary that a result may name. */
final class VocabularyRoute {
    private final Cluster cluster;
    private final Registry registry;

    VocabularyRoute(Cluster cluster, Registry registry) {
        this.cluster = cluster;
        this.registry = registry;
    }

    void addTo(Routes routes) {
        routes.add("getVocabulary", this::fetch);
    }

    private void fetch(Call call) {
        String version = call.path("version");
        byte[] archive =
                registry.get(Fact.VOCABULARY.of(version)) != null ? VocabularyArchive.fetch(cluster, version) : null;
        if (archive == null) {
            throw new Problem(404, "no instance has used a vocabulary with the version " + Refusal.quote(version));
        }
        call.reply(200, "application/zip", archive);
    }
}
