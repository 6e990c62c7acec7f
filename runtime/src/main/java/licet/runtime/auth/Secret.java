package licet.runtime.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.failure.NewerFormat;
import org.apache.commons.codec.binary.Hex;

/** The one secret that all nodes of an installation share. Each use has a key of its own, derived from it. */
public final class Secret {
    private static final int FORMAT = 1;
    private static final int BYTES = 32;

    private final byte[] root;
    private final ThreadLocal<Mac> subjects;

    private Secret(byte[] root) {
        this.root = root;
        byte[] key = key("subjects");
        subjects = ThreadLocal.withInitial(() -> hmac(key));
    }

    /** Writes a new secret that only its owner can read. Never replaces one. */
    public static Secret create(Path file) throws IOException {
        byte[] root = new byte[BYTES];
        new SecureRandom().nextBytes(root);
        Secret secret = new Secret(root);
        secret.write(file);
        return secret;
    }

    /** Writes it so that only the file's owner can read it. Never replaces a file. */
    public void write(Path file) throws IOException {
        Path folder =
                Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
        Path draft = Files.createTempFile(
                folder,
                ".secret",
                "",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            Files.writeString(draft, export() + "\n", StandardOpenOption.SYNC);
            Files.move(draft, file);
        } catch (FileAlreadyExistsException e) {
            throw new IOException(file + " exists already, and replacing it would void every token", e);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** What its file holds. */
    public JsonNode export() {
        return Json.object()
                .put("format", FORMAT)
                .put("secret", Base64.getEncoder().encodeToString(root));
    }

    public static Secret read(Path file) throws IOException {
        return parse(Files.readAllBytes(file), file);
    }

    /** Reads what {@link #export} gave, which was found in that file. */
    public static Secret parse(byte[] exported, Path file) throws IOException {
        byte[] root;
        try {
            JsonNode content = Json.parse(exported);
            NewerFormat.check(file.toString(), content.path("format").asInt(), FORMAT);
            root = Base64.getDecoder().decode(content.path("secret").asText());
        } catch (Refusal | IllegalArgumentException e) {
            root = new byte[0];
        }
        if (root.length != BYTES) {
            throw new IOException(file + " is not a secret file that 'licet init' wrote");
        }
        return new Secret(root);
    }

    /** Stands for a subject where the ID itself must not outlive an erasure. */
    public String pseudonym(String subject) {
        return Hex.encodeHexString(Arrays.copyOf(subjects.get().doFinal(subject.getBytes(UTF_8)), 16));
    }

    /** Tells secrets apart without giving them away. */
    public String fingerprint() {
        return HexFormat.of().formatHex(key("fingerprint"), 0, 8);
    }

    /** The key for one use. */
    public byte[] key(String use) {
        return hmac(root).doFinal(("licet/" + use + "/" + FORMAT).getBytes(UTF_8));
    }

    public static Mac hmac(byte[] key) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has HmacSHA256", e);
        }
    }
}
