package licet.consent.replica;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import java.util.function.Supplier;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Offsets;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A sealed copy of the RDF store. After a crash the replica starts from it, and reads only the rest of the log. For one thread
 * at a time.
 */
final class StoreSnapshot {

    private static final Logger LOG = LoggerFactory.getLogger(StoreSnapshot.class);

    /** It is renewed once it lacks so many records, and also a two-hundredth of the log. */
    private static final int LEAST_RECORDS = 5_000;

    private static final int SHARE = 200;

    /** Copying takes at most this share of the time. */
    private static final int REST = 10;

    /** The rest of the log is read first, since checks wait for that. */
    private static final Duration AFTER_RESTORING = Duration.ofSeconds(15);

    private final Path folder;
    private final Path draft;
    private final Function<Path, Seal> seals;
    private volatile Offsets position = Offsets.NONE;
    private long notBefore = System.nanoTime();

    /** {@code seals} gives the seal of a store's folder. */
    StoreSnapshot(Path home, Function<Path, Seal> seals) {
        this.seals = seals;
        folder = home.resolve("snapshot");
        draft = home.resolve("snapshot-next");
    }

    /** Moves it to where the store belongs, which must be free. Null if there is none that is whole. */
    Seal.@Nullable State restore(Path store) throws IOException {
        Seal.State state = seals.apply(filesIn(folder)).open();
        if (state != null) {
            Files.move(filesIn(folder), store);
            notBefore = System.nanoTime() + AFTER_RESTORING.toNanos();
        }
        delete();
        return state;
    }

    /** Takes over the one that an earlier process left, so that it is not copied again before it is due. */
    void adopt() throws IOException {
        position = seals.apply(filesIn(folder)).claimed();
    }

    void delete() throws IOException {
        position = Offsets.NONE;
        FileUtils.deleteDirectory(folder.toFile());
        FileUtils.deleteDirectory(draft.toFile());
    }

    boolean isDue(Offsets applied) {
        return System.nanoTime() - notBefore >= 0
                && position.behind(applied) >= Math.max(LEAST_RECORDS, Offsets.NONE.behind(applied) / SHARE);
    }

    /**
     * Copies the store, which goes on serving and taking versions. If that fails, the earlier snapshot stays.
     *
     * @param pause keeps the store as it is, at the offsets that {@code applied} gives
     */
    void renew(RdfStore store, Lock pause, Supplier<Offsets> applied) throws IOException {
        long start = System.nanoTime();
        FileUtils.deleteDirectory(draft.toFile());
        try {
            Seal.State state = store.files()
                    .copyTo(filesIn(draft), pause, () -> new Seal.State(applied.get(), store.residueSince()));
            seals.apply(filesIn(draft)).close(state.applied(), state.residueSince());
            FileUtils.deleteDirectory(folder.toFile());
            Files.move(draft, folder);
            position = state.applied();
            notBefore = System.nanoTime() + REST * (System.nanoTime() - start);
        } catch (IOException | Unavailable e) {
            LOG.warn("The RDF store gets no new snapshot for now: {}", e.getMessage());
            notBefore = System.nanoTime() + Duration.ofMinutes(1).toNanos();
            FileUtils.deleteDirectory(draft.toFile());
        }
    }

    /** How many records of the log it holds, as far as this process knows. */
    long records() {
        return Offsets.NONE.behind(position);
    }

    private static Path filesIn(Path snapshot) {
        return snapshot.resolve("rdf");
    }
}
