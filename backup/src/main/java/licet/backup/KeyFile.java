package licet.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.BackupKey;
import licet.runtime.consentlog.BackupKeys;
import licet.runtime.consentlog.Change;
import licet.runtime.failure.NewerFormat;
import licet.runtime.registry.Fact;
import licet.runtime.registry.RegistryView;
import licet.runtime.service.ServiceContext;
import licet.transparency.index.RetentionMark;
import licet.transparency.requests.RequestBackup;

/**
 * All that a restore needs beside the archive once the cluster is lost, found to be whole.
 *
 * <p>It is JSON Lines: the installation's secret, its erasures, revoked tokens and mark of retention, {@link ErasureNotices who was erased lately}, {@link RequestBackup what is left of erased people's requests}, the keys that no erasure has ended,
 * the backups whose keys were all stored by then, and a signature of the lines. So a key that a listed backup misses was
 * destroyed, and not mislaid.
 */
public final class KeyFile {
    private static final int FORMAT = 2;
    private static final String KIND = "Licet backup keys";

    private final Path path;
    private final Secret secret;
    private final Map<String, byte[]> marks = new LinkedHashMap<>();
    private final List<ErasureNotices.Erased> erased = new ArrayList<>();
    private final Set<String> backups = new LinkedHashSet<>();

    /**
     * Reads the whole file.
     *
     * @throws Refusal if it is not as it was written
     */
    public KeyFile(Path path) throws IOException {
        this.path = path;
        secret = read(line -> {
            if (line.has("mark")) {
                marks.put(line.path("mark").asText(), Json.bytes(line.path("value")));
            } else if (line.has("notice")) {
                erased.add(Json.MAPPER.convertValue(line.get("notice"), ErasureNotices.Erased.class));
            } else if (line.has("backup")) {
                backups.add(line.path("backup").asText());
            }
        });
    }

    /** Writes an installation's present keys, and destroys on its topic those that have ended. Returns whom it names. */
    public static List<ErasureNotices.Erased> write(ServiceContext context, RegistryView facts, OutputStream target)
            throws IOException {
        Writer out = new BufferedWriter(new OutputStreamWriter(target, UTF_8));
        MessageDigest checksum = ArchiveCipher.checksum();
        Consumer<JsonNode> add = line -> {
            String text = line.toString();
            checksum.update(text.getBytes(UTF_8));
            try {
                out.append(text).append('\n');
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        add.accept(Json.object()
                .put("format", FORMAT)
                .put("kind", KIND)
                .set("secret", context.secret().export()));
        // The notices are read first, so that the file has the mark of each.
        List<ErasureNotices.Erased> named =
                ErasureNotices.recent(context, context.clock().millis());
        named.forEach(one -> add.accept(Json.object().set("notice", Json.MAPPER.valueToTree(one))));
        facts.catchUp();
        facts.portable().forEach((key, value) -> {
            if (RegistryView.isMark(key) || Fact.RETENTION.has(key)) {
                add.accept(Json.object().put("mark", key).set("value", Json.parseOwn(value)));
            }
        });
        new RequestBackup(context)
                .forKeyFile()
                .forEach(request -> add.accept(Json.object().set("request", request)));
        BackupKeys keys = new BackupKeys(context.cluster());
        AtomicBoolean ended = new AtomicBoolean();
        keys.read(
                (name, key) -> {
                    if (key.isEnded(context.erasures())) {
                        ended.set(true);
                    } else {
                        add.accept(key.json());
                    }
                },
                backup -> add.accept(Json.object().put("backup", backup)));
        out.append(signature(context.secret(), checksum)).append('\n').flush();
        if (ended.get()) {
            keys.removeEnded(context.erasures());
        }
        return named;
    }

    public Secret secret() {
        return secret;
    }

    /** Refuses to have this file replaced by one that would open fewer backups, or forget an erasure. */
    public void requireReplaceableBy(ServiceContext context) {
        Set<String> missing = new HashSet<>(backups);
        new BackupKeys(context.cluster()).read((name, key) -> {}, missing::remove);
        boolean forgets = erasures().stream()
                .anyMatch(erasure -> !context.erasures().coversPseudonym(erasure.pseudonym(), erasure.at()));
        if (forgets
                || !missing.isEmpty()
                || !secret.fingerprint().equals(context.secret().fingerprint())) {
            throw new Refusal(
                    "--backup-keys",
                    path
                            + " holds keys or erasures that this installation lacks, so it is not replaced; name another file");
        }
    }

    /** The registry's records of erasures, revoked tokens and retention. */
    Map<String, byte[]> marks() {
        return marks;
    }

    List<Change.Erasure> erasures() {
        return marks.entrySet().stream()
                .filter(mark -> Fact.ERASURE.has(mark.getKey()))
                .map(mark -> (Change.Erasure) Change.read(mark.getValue()))
                .toList();
    }

    List<ErasureNotices.Erased> erased() {
        return erased;
    }

    RetentionMark retention() {
        byte[] fact = marks.get(Fact.RETENTION.key().text());
        return RetentionMark.read(fact == null ? null : Json.parseOwn(fact));
    }

    Set<String> backups() {
        return backups;
    }

    void forEachRequest(Consumer<JsonNode> reader) throws IOException {
        read(line -> {
            if (line.has("request")) {
                reader.accept(line.get("request"));
            }
        });
    }

    void forEachKey(Consumer<BackupKey> reader) throws IOException {
        read(line -> {
            if (line.has("key")) {
                reader.accept(BackupKey.read(line));
            }
        });
    }

    /** A byte order mark, line ends and blank lines are no part of what is signed. */
    private Secret read(Consumer<JsonNode> reader) throws IOException {
        if (Files.isDirectory(path)) {
            throw new Refusal("--backup-keys", path + " is a folder, not a file");
        }
        try (BufferedReader in = new BufferedReader(new InputStreamReader(Files.newInputStream(path), UTF_8))) {
            String first = Objects.requireNonNullElse(in.readLine(), "").replace("\uFEFF", "");
            JsonNode header = parse(first);
            if (!header.path("kind").asText().equals(KIND)) {
                throw new Refusal("--backup-keys", path + " is not a key file that 'licet backup' wrote");
            }
            NewerFormat.check(path.toString(), header.path("format").asInt(), FORMAT);
            Secret found = Secret.parse(Json.bytes(header.path("secret")), path);
            MessageDigest checksum = ArchiveCipher.checksum();
            String last = first.strip();
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (!line.isBlank()) {
                    checksum.update(last.getBytes(UTF_8));
                    last = line.strip();
                    reader.accept(parse(last));
                }
            }
            if (!last.equals(signature(found, checksum))) {
                throw new Refusal(
                        "--backup-keys", path + " has been changed or cut short: its signature does not match");
            }
            return found;
        }
    }

    /** What is not JSON is left for the signature to refuse, since a parser's complaint could quote a key. */
    private static JsonNode parse(String line) {
        try {
            return Json.parseOwn(line.getBytes(UTF_8));
        } catch (Refusal e) {
            return Json.object();
        }
    }

    private static String signature(Secret secret, MessageDigest checksum) {
        return Json.object()
                .put("signature", HexFormat.of().formatHex(ArchiveCipher.signature(secret, checksum.digest())))
                .toString();
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
