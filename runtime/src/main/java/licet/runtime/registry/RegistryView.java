package licet.runtime.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.failure.NewerFormat;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** The {@link Registry} as a command sees it, without joining the installation. For one thread. */
public final class RegistryView {

    private final Cluster cluster;
    private final Erasures erasures;
    private final Map<String, byte[]> values = new LinkedHashMap<>();
    private Offsets position = Offsets.NONE;
    private @Nullable String vocabulary;

    /** Reads the registry, and adds its erasures to the given ones. */
    public RegistryView(Cluster cluster, Erasures erasures) {
        this.cluster = cluster;
        this.erasures = erasures;
        catchUp();
    }

    /** Whether a fact takes something away, so that a restore needs it even if it is later than the backup. */
    public static boolean isMark(String key) {
        return Fact.ERASURE.has(key) || Fact.REVOKED_TOKEN.has(key);
    }

    /** Reads what has been written since, and returns the erasures among it. */
    public List<Change.Erasure> catchUp() {
        List<Change.Erasure> erased = new ArrayList<>();
        Offsets ends = cluster.ends(Topic.REGISTRY);
        cluster.read(Topic.REGISTRY, position, ends, record -> {
            String key = new String(record.key(), UTF_8);
            if (record.value() == null) {
                values.remove(key);
                return;
            }
            values.put(key, record.value());
            if (Fact.ERASURE.has(key) && Change.read(record.value()) instanceof Change.Erasure erasure) {
                erasures.add(erasure);
                erased.add(erasure);
            } else if (Fact.CURRENT_VOCABULARY.has(key) || Fact.INSTANCE.has(key)) {
                vocabulary = get(new Fact.Key(key)).path("vocabulary").textValue();
            }
        });
        position = ends;
        return erased;
    }

    /** The facts that hold wherever the installation is restored: vocabularies, erasures and revoked tokens. */
    public Map<String, byte[]> portable() {
        Map<String, byte[]> portable = new LinkedHashMap<>(values);
        portable.keySet()
                .removeIf(key -> Fact.INSTANCE.has(key) || Fact.INSTALLATION.has(key) || Fact.RESTORING.has(key));
        if (vocabulary != null) {
            portable.put(
                    Fact.CURRENT_VOCABULARY.key().text(),
                    Json.bytes(Registry.fact().put("vocabulary", vocabulary)));
        }
        return portable;
    }

    /** Refuses an installation that is not whole, or not this secret's. */
    public void requireOwner(Secret secret) {
        JsonNode installation = get(Fact.INSTALLATION.key());
        NewerFormat.check("this installation", installation.path("format").asInt(), Registry.FORMAT);
        if (restoring() != null) {
            throw new Refusal("a restore into this installation has not finished");
        }
        if (!installation.path("secret").asText().equals(secret.fingerprint())) {
            throw new Refusal("these topics belong to an installation with another secret; name its --secret-file");
        }
    }

    /** Whether some process of the installation has been heard lately, and has not stopped since. */
    public boolean isRunning(long now) {
        long recently = now - Heartbeats.SILENCE.toMillis();
        return values.keySet().stream()
                .anyMatch(key -> Fact.INSTANCE.has(key)
                        && get(new Fact.Key(key)).path("seenAt").asLong() > recently);
    }

    /** What an unfinished restore said that it was restoring; null if there is none. */
    public @Nullable String restoring() {
        return get(Fact.RESTORING.key()).path("source").textValue();
    }

    /** Keeps processes from starting until {@link #endRestore}. */
    public void beginRestore(String source) {
        write(Fact.RESTORING.key(), Json.bytes(Registry.fact().put("source", source)));
    }

    public void remove(Fact.Key key) {
        write(key, null);
    }

    /** Gives the installation to a secret, and lets processes start. */
    public void endRestore(Secret secret) {
        write(Fact.INSTALLATION.key(), Json.bytes(InstallationCheck.fact(cluster.partitions(), secret)));
        write(Fact.RESTORING.key(), null);
    }

    /** Writes the files of the vocabulary in use into a folder, and returns them. The built-in one has none. */
    public List<Path> unpackVocabulary(Path folder) throws IOException {
        return unpackVocabulary(vocabulary, folder);
    }

    /** The same for any vocabulary that the installation has had. */
    public List<Path> unpackVocabulary(@Nullable String version, Path folder) throws IOException {
        byte[] archive = version == null ? null : VocabularyArchive.assemble(values, version);
        List<Path> files = new ArrayList<>();
        if (archive != null) {
            try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(archive))) {
                for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                    Path file = Files.createDirectories(folder)
                            .resolve(requireNonNull(Path.of(entry.getName()).getFileName()));
                    files.add(Files.write(file, zip.readAllBytes()));
                }
            }
        }
        return files;
    }

    /** An empty object if there is no such fact. */
    public JsonNode get(Fact.Key key) {
        byte[] value = values.get(key.text());
        return value == null ? Json.object() : Json.parseOwn(value);
    }

    private void write(Fact.Key key, byte @Nullable [] value) {
        Outbox outbox = cluster.outbox();
        outbox.add(new ProducerRecord<>(cluster.name(Topic.REGISTRY), key.text().getBytes(UTF_8), value));
        outbox.awaitStored();
        catchUp();
    }
}
