package licet.migrations;

import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import licet.policy.json.Json;
import licet.policy.verdict.Judge;
import licet.runtime.failure.Unavailable;
import licet.runtime.registry.Fact;
import licet.runtime.registry.SharedFacts;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import licet.transparency.elasticsearch.ElasticsearchStore;
import licet.transparency.elasticsearch.UpgradeSeed;
import licet.transparency.index.Documents;
import licet.transparency.index.LedgerFirstWriter;
import licet.transparency.repair.VersionEffects;
import licet.transparency.store.Family;
import licet.transparency.store.Migration;
import licet.transparency.store.ResultStore;

/**
 * Migrates the store of results at the start, and only then starts what writes to it. Queries are answered meanwhile, and
 * new records wait in Kafka. One instance does the work, and the others wait for it.
 */
public final class StoreMigrations implements Migration {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final ServiceContext context;
    private final SharedFacts facts;
    private final Clock clock;
    private final ResultStore store;
    private final BooleanSupplier isFirst;
    private final UpgradeSeed seed;
    private final LedgerUpgrade ledger;
    private final Reattribution reattribution;
    private final CompletableFuture<Boolean> writable = new CompletableFuture<>();

    /** {@code isFirst} tells whether this instance is the one to do the work. */
    public StoreMigrations(
            ServiceContext context, SharedFacts facts, ElasticsearchStore store, BooleanSupplier isFirst) {
        Documents documents = Documents.of(context);
        this.context = context;
        this.facts = facts;
        this.store = store;
        this.isFirst = isFirst;
        clock = context.clock();
        seed = new UpgradeSeed(store);
        LedgerFirstWriter writer = new LedgerFirstWriter(store, context);
        ledger = new LedgerUpgrade(context.cluster(), documents, writer, seed::get);
        reattribution = new Reattribution(writer, documents);
    }

    @Override
    public Worker.Job before(Runnable startWriters) {
        return worker -> {
            while (!isLedgerComplete() && worker.isRunning()) {
                // A new installation has nothing to share out, so none of its instances waits for another.
                if (isFirst.getAsBoolean()
                        || Family.COMMITTED.stream().noneMatch(family -> store.has(family.where()))) {
                    ledger.run(worker);
                    facts.put(Fact.LEDGER_UPGRADED.key(), Json.object().put("at", clock.millis()));
                } else {
                    worker.pause(POLL);
                }
            }
            if (worker.isRunning() && writable.complete(true)) {
                startWriters.run();
            }
            if (writable.isDone()) {
                seed.drop();
                recountVersions();
                reattribution.run();
            }
            worker.abandon();
        };
    }

    /** What a version did follows from the rules, so each edition has the statistics count the stored ones again. */
    private void recountVersions() {
        Fact.Key done = Fact.EFFECTS_RECOUNTED.of(Integer.toString(Judge.RULES));
        if (facts.get(done) == null) {
            if (store.has(Family.VERSIONS.where())) {
                VersionEffects.request(context);
            }
            facts.put(done, Json.object().put("at", clock.millis()));
        }
    }

    @Override
    public boolean isLedgerComplete() {
        return facts.get(Fact.LEDGER_UPGRADED.key()) != null;
    }

    @Override
    public void requireCurrent() {
        Unavailable.await(writable, PATIENCE, "the stored records are still being added to the ledger");
        reattribution.run();
    }
}
