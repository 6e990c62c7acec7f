package licet.consent.replica;

import static licet.policy.model.Version.Kind.CONSENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.kafka.Offsets;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RdfStoreTest {
    private static final long T0 = 1_709_251_200_000L;

    private final Path folder;
    private final Secret secret;

    RdfStoreTest(@TempDir Path folder) throws IOException {
        this.folder = folder;
        secret = Secret.create(folder.resolve("secret"));
    }

    @Test
    void add_keepsTheFirstOfTwoWithOneIdentity() throws IOException {
        try (RdfStore store = open("rdf")) {
            store.add(List.of(version("ana", T0, "first"), version("bo", T0, "first")));
            store.add(List.of(version("ana", T0, "second")));
            List<String> owners = new ArrayList<>();
            store.owners(CONSENT, owners::add);

            assertThat(versions(store, "ana")).containsExactly(version("ana", T0, "first"));
            assertThat(owners).containsExactlyInAnyOrder("ana", "bo");
        }
    }

    @Test
    void erase_takesOneSubjectsVersionsUpToItsTime() throws IOException {
        try (RdfStore store = open("rdf")) {
            store.add(List.of(version("ana", T0, "a"), version("ana", T0 + 2, "a"), version("bo", T0, "a")));

            assertThat(store.erase(new Change.Erasure(secret.pseudonym("ana"), T0 + 1)))
                    .contains("ana");

            assertThat(versions(store, "ana")).containsExactly(version("ana", T0 + 2, "a"));
            assertThat(versions(store, "bo")).hasSize(1);
            assertThat(store.residueSince()).isEqualTo(T0 + 1);
        }
    }

    @Test
    void takeOver_servesTheOtherStoresContent() throws IOException {
        try (RdfStore store = open("rdf");
                RdfStore next = open("next")) {
            store.add(List.of(version("ana", T0, "a")));
            next.add(List.of(version("bo", T0, "a")));

            store.takeOver(next);

            assertThat(versions(store, "ana")).isEmpty();
            assertThat(versions(store, "bo")).hasSize(1);
        }
    }

    @Test
    void seal_vouchesOnce_andOnlyForUnchangedFiles() throws IOException {
        open("rdf").close();
        Seal seal = new Seal(folder.resolve("rdf"), "consents", "origin");
        Offsets applied = new Offsets(Map.of(new TopicPartition("consents", 0), 7L));

        seal.close(applied, 5);
        assertThat(seal.open()).isEqualTo(new Seal.State(applied, 5));
        assertThat(seal.open()).isNull();

        seal.close(applied, 5);
        Files.writeString(folder.resolve("rdf/stray"), "x");
        assertThat(seal.open()).isNull();
    }

    @Test
    void snapshot_holdsWhatWasCommittedBeforeIt_evenDuringALongRead() throws IOException {
        StoreSnapshot snapshot = snapshot();
        try (RdfStore store = open("rdf")) {
            store.files().readLong(Duration.ZERO, connection -> {
                try (var unused = connection.getStatements(null, null, null, false)) {
                    store.add(List.of(version("ana", T0, "a")));
                }
            });
            snapshot.renew(store, new ReentrantLock(), () -> at(1));
            store.add(List.of(version("bo", T0, "a")));
        }

        assertThat(snapshot.restore(folder.resolve("restored"))).isEqualTo(new Seal.State(at(1), RdfStore.NO_RESIDUE));
        try (RdfStore restored = open("restored")) {
            assertThat(versions(restored, "ana")).hasSize(1);
            assertThat(versions(restored, "bo")).isEmpty();
        }
    }

    @Test
    void snapshot_isTakenWhileVersionsArrive() throws IOException {
        StoreSnapshot snapshot = snapshot();
        try (RdfStore store = open("rdf")) {
            store.add(List.of(version("ana", T0, "a")));
            @SuppressWarnings("serial")
            Lock writesOnceFree = new ReentrantLock() {
                @Override
                public void unlock() {
                    super.unlock();
                    store.add(List.of(version("bo", T0, "a")));
                }
            };
            snapshot.renew(store, writesOnceFree, () -> at(1));
            assertThat(versions(store, "bo")).hasSize(1);
        }

        assertThat(snapshot.restore(folder.resolve("restored"))).isNotNull();
        try (RdfStore restored = open("restored")) {
            assertThat(versions(restored, "ana")).hasSize(1);
            assertThat(versions(restored, "bo")).isEmpty();
        }
    }

    @Test
    void copy_ofFilesThatACommitReached_fails() throws IOException {
        try (RdfStore store = open("rdf")) {
            LmdbCopy copy = new LmdbCopy(folder.resolve("rdf"));
            store.add(List.of(version("ana", T0, "a")));

            assertThatThrownBy(() -> copy.writeTo(folder.resolve("copy"), () -> false))
                    .hasMessageContaining("changed while it was copied");
        }
    }

    @Test
    void snapshot_thatIsDamaged_isDeletedAndNotRestored() throws IOException {
        StoreSnapshot snapshot = snapshot();
        try (RdfStore store = open("rdf")) {
            snapshot.renew(store, new ReentrantLock(), () -> at(0));
        }
        Files.writeString(folder.resolve("snapshot/rdf/triples/data.mdb"), "x", StandardOpenOption.APPEND);

        assertThat(snapshot.restore(folder.resolve("restored"))).isNull();
        assertThat(folder.resolve("snapshot")).doesNotExist();
        assertThat(folder.resolve("restored")).doesNotExist();
    }

    private StoreSnapshot snapshot() {
        return new StoreSnapshot(folder, files -> new Seal(files, "consents", "origin"));
    }

    private static Offsets at(long offset) {
        return new Offsets(Map.of(new TopicPartition("consents", 0), offset));
    }

    private RdfStore open(String name) throws IOException {
        return new RdfStore(folder.resolve(name), "urn:user:", secret, RdfStore.NO_RESIDUE);
    }

    private static Version version(String subject, long time, String by) {
        return Version.withdrawal(CONSENT, subject, null, time, by);
    }

    private static List<Version> versions(RdfStore store, String subject) {
        return store.timeline(CONSENT, subject).entries().stream()
                .map(Timeline.Entry::version)
                .toList();
    }
}
