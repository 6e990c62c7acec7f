package licet.system.harness;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import javax.net.ssl.SSLContext;
import licet.runtime.tls.Pem;
import org.apache.commons.io.FileUtils;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority, which lives as long as the tests. */
public final class CertificateAuthority {
    /** The one that {@link Api} trusts. */
    public static final CertificateAuthority TRUSTED = new CertificateAuthority("trusted");

    /** A server's certificate and its key, in PEM. */
    public record Identity(String certificate, String key) {}

    public final String certificate;

    private final X500Name name;
    private final KeyPair keys = keys();

    public CertificateAuthority(String commonName) {
        name = new X500Name("CN=" + commonName);
        try {
            certificate = sign(draft(name, keys.getPublic(), inDays(365))
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(true)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Instant inDays(int days) {
        return Instant.now().plus(Duration.ofDays(days)).truncatedTo(ChronoUnit.SECONDS);
    }

    /** For 127.0.0.1, and so not for the name localhost. */
    public Identity issue(Instant expiry) throws IOException {
        KeyPair server = keys();
        return new Identity(
                sign(draft(new X500Name("CN=server"), server.getPublic(), expiry)
                        .addExtension(
                                Extension.subjectAlternativeName,
                                false,
                                new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))),
                pem(new JcaPKCS8Generator(server.getPrivate(), null)));
    }

    /** Writes its own certificate to a new file. */
    public Path saveIn(Path folder) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "authority", ".crt"), certificate);
    }

    public SSLContext trust() {
        try {
            Path file = saveIn(FileUtils.getTempDirectory().toPath());
            SSLContext context = Pem.trusting(file);
            Files.delete(file);
            return context;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @SuppressWarnings("JavaUtilDate") // The library takes nothing else.
    private X509v3CertificateBuilder draft(X500Name subject, PublicKey key, Instant expiry) {
        return new JcaX509v3CertificateBuilder(
                name,
                BigInteger.valueOf(System.nanoTime()).abs(),
                Date.from(inDays(-30)),
                Date.from(expiry),
                subject,
                key);
    }

    private String sign(X509v3CertificateBuilder draft) throws IOException {
        try {
            return pem(draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
        } catch (OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static KeyPair keys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String pem(Object content) throws IOException {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
            writer.writeObject(content);
        }
        return text.toString();
    }
}
