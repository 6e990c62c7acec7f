package licet.launcher.embedded;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/**
 * Closes an embedded Elasticsearch to the host's other users, with a password and a certificate that are new at each start.
 *
 * <p>A password alone would not do. The transport port cannot be turned off, and takes whoever connects for a node that may
 * speak for any user, so it has to ask for the certificate. The HTTP port shows the certificate too, because the node
 * binds that port seconds after Licet chose it, and another program could take it meanwhile.
 */
final class ElasticsearchSecurity {
    private static final String KEY = "node.key";

    /** The lowest cost. A higher one slows the guessing of passwords that people chose, and this one is random. */
    private static final int BCRYPT_COST = 4;

    /** What RFC 5280 gives a certificate that never expires. The key lives only as long as the process. */
    private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59Z");

    private ElasticsearchSecurity() {}

    /** Writes the user, the key and the certificate, and returns the node's settings that use them. */
    static Map<String, String> setUp(Path folder, Path config, String password) throws IOException {
        byte[] salt = new byte[16];
        new SecureRandom().nextBytes(salt);
        String hash = OpenBSDBCrypt.generate("2a", password.toCharArray(), salt, BCRYPT_COST);
        Files.write(config.resolve("users"), List.of(Passwords.USER + ":" + hash));
        Files.write(config.resolve("users_roles"), List.of("superuser:" + Passwords.USER));
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair keys = generator.generateKeyPair();
            X509CertificateHolder certificate = selfSigned(keys);
            writePem(config.resolve(KEY), new JcaPKCS8Generator(keys.getPrivate(), null));
            // The node may read only its config folder, whose path changes with its version. Clients need a fixed one.
            writePem(config.resolve(ElasticsearchLogin.CERTIFICATE), certificate);
            writePem(folder.resolve(ElasticsearchLogin.CERTIFICATE), certificate);
        } catch (GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("Every JDK has ECDSA", e);
        }

        Map<String, String> settings = new HashMap<>();
        settings.put("xpack.security.enabled", "true");
        settings.put("xpack.security.autoconfiguration.enabled", "false");
        settings.put("xpack.security.authc.reserved_realm.enabled", "false");
        for (String port : List.of("xpack.security.http.ssl.", "xpack.security.transport.ssl.")) {
            settings.put(port + "enabled", "true");
            settings.put(port + "key", KEY);
            settings.put(port + "certificate", ElasticsearchLogin.CERTIFICATE);
        }
        settings.put("xpack.security.transport.ssl.certificate_authorities", ElasticsearchLogin.CERTIFICATE);
        settings.put("xpack.security.transport.ssl.client_authentication", "required");
        return settings;
    }

    private static X509CertificateHolder selfSigned(KeyPair keys) throws IOException, OperatorCreationException {
        X500Name name = new X500Name("CN=licet");
        return new JcaX509v3CertificateBuilder(
                        name, BigInteger.ONE, Date.from(Instant.EPOCH), Date.from(NEVER), name, keys.getPublic())
                .addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(new GeneralName(GeneralName.iPAddress, Ports.LOOPBACK)))
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()));
    }

    private static void writePem(Path file, Object content) throws IOException {
        try (JcaPEMWriter writer = new JcaPEMWriter(Files.newBufferedWriter(file))) {
            writer.writeObject(content);
        }
    }
}
