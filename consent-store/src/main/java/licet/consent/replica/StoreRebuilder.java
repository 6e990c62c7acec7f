package licet.consent.replica;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Offsets;
import licet.runtime.worker.Worker;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Rids the RDF store of what erasures left in it. LMDB keeps deleted values, so a second store is built from the log,
 * while the first goes on serving, and then takes its place. Erasures wait a quarter of their period, to share one rebuild.
 * In between it renews the snapshot, which holds the same deleted values, and so goes with the old store.
 */
final class StoreRebuilder implements AutoCloseable {
    private static final Duration LOOK = Duration.ofSeconds(1);

    private final StoreSource source;
    private final RdfStore store;
    private final StoreSnapshot snapshot;
    private final Path folder;
    private final Supplier<Offsets> applied;
    private final Lock pause;
    private final Worker worker = new Worker("licet-rebuild", this::whenDue);

    /** Holding {@code pause} keeps the store as it is, at the offsets that {@code applied} gives. */
    StoreRebuilder(
            StoreSource source,
            RdfStore store,
            StoreSnapshot snapshot,
            Path folder,
            Supplier<Offsets> applied,
            Lock pause) {
        this.snapshot = snapshot;
        this.source = source;
        this.store = store;
        this.folder = folder;
        this.applied = applied;
        this.pause = pause;
    }

    void start() {
        worker.start();
    }

    private void whenDue(Worker running) throws IOException {
        FileUtils.deleteDirectory(folder.toFile());
        long due = System.currentTimeMillis()
                - source.erasures().period().dividedBy(4).toMillis();
        if (store.residueSince() > due) {
            if (snapshot.isDue(applied.get())) {
                snapshot.renew(store, pause, applied);
            }
            running.pause(ObjectUtils.min(LOOK, source.erasures().cleanUpInterval()));
            return;
        }
        try (RdfStore next = source.open(folder, RdfStore.NO_RESIDUE);
                LogReader reader = source.reader(next, Offsets.NONE, (kind, owner) -> {})) {
            Offsets reached = catchUp(reader, Offsets.NONE, running);
            snapshot.delete();
            // A long read is waited for first, so that it never keeps the replica from following the log.
            store.files().excludingLongReads(() -> {
                Offsets nearly = catchUp(reader, reached, running);
                pause.lock();
                try {
                    catchUp(reader, nearly, running);
                    store.takeOver(next);
                } finally {
                    pause.unlock();
                }
            });
        }
    }

    private Offsets catchUp(LogReader reader, Offsets from, Worker running) {
        Offsets target = applied.get();
        Offsets reached = from;
        while (!reached.reach(target)) {
            if (!running.isRunning()) {
                throw new Unavailable("Licet is stopping");
            }
            reached = reader.advance();
        }
        return reached;
    }

    @Override
    public void close() {
        worker.close();
    }
}
