package licet.runtime.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import licet.policy.model.Refusal;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;

/** Sets up TLS from PEM files. A file that will not do is refused, by its name and never with its content. */
public final class Pem {
    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");

    private Pem() {}

    /** For a client that trusts the certificates in the file, and no others. */
    public static SSLContext trusting(Path authorities) throws IOException {
        try {
            KeyStore store = emptyStore();
            for (Certificate certificate : certificates(authorities)) {
                store.setCertificateEntry(Integer.toString(store.size()), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new Refusal(authorities + " cannot be used: " + e.getMessage());
        }
    }

    /** For a client of its own process, which serves the first certificate in the file. */
    public static SSLContext trustingOwn(Path chainFile) throws IOException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    null,
                    new TrustManager[] {
                        new OwnCertificate(certificates(chainFile).get(0))
                    },
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new Refusal(chainFile + " cannot be used: " + e.getMessage());
        }
    }

    /** For a server, whose own certificate comes first in the chain. The two may be one file. */
    public static SSLContext serving(Path chainFile, Path keyFile) throws IOException {
        List<Certificate> chain = certificates(chainFile);
        PrivateKey key = key(keyFile);
        try {
            if (!belongTogether(key, chain.get(0))) {
                throw new Refusal(keyFile + " is not the key of the first certificate in " + chainFile);
            }
            char[] unprotected = {};
            KeyStore store = emptyStore();
            store.setKeyEntry("server", key, unprotected, chain.toArray(Certificate[]::new));
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, unprotected);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new Refusal(chainFile + " cannot be used: " + e.getMessage());
        }
    }

    /** When the first of the certificates in a file lapses. */
    public static Instant expiry(Path chainFile) throws IOException {
        return Collections.min(certificates(chainFile).stream()
                .map(certificate ->
                        ((X509Certificate) certificate).getNotAfter().toInstant())
                .toList());
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static List<Certificate> certificates(Path file) throws IOException {
        List<Certificate> certificates = new ArrayList<>();
        try {
            CertificateFactory factory = CertificateFactory.getInstance("X.509");
            for (MatchResult block : CERTIFICATE.matcher(text(file)).results().toList()) {
                certificates.add(factory.generateCertificate(
                        new ByteArrayInputStream(block.group().getBytes(ISO_8859_1))));
            }
        } catch (CertificateException e) {
            throw new Refusal(file + ": certificate " + (certificates.size() + 1) + " is damaged");
        }
        if (certificates.isEmpty()) {
            throw new Refusal(file + " holds no certificate in PEM form, which starts -----BEGIN CERTIFICATE-----");
        }
        return certificates;
    }

    private static PrivateKey key(Path file) throws IOException {
        String text = text(file);
        String problem = " holds no private key in PEM form";
        try (PEMParser parser = new PEMParser(new StringReader(text))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                Object content = block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block;
                if (content instanceof PrivateKeyInfo key) {
                    return new JcaPEMKeyConverter().getPrivateKey(key);
                }
                if (content instanceof PEMEncryptedKeyPair || content instanceof PKCS8EncryptedPrivateKeyInfo) {
                    problem = " holds a key with a passphrase; 'openssl pkey -in FILE -out NEW' removes that";
                }
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            problem = " holds a damaged key";
        }
        throw new Refusal(file + problem);
    }

    private static String text(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new Refusal(file + " is a folder, not a PEM file");
        }
        // A byte order mark would hide the first line.
        return Files.readString(file, ISO_8859_1).replaceFirst("^\u00EF\u00BB\u00BF", "");
    }

    /** Otherwise the server would start, and fail every handshake. */
    private static boolean belongTogether(PrivateKey key, Certificate certificate) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        try {
            signature.initVerify(certificate.getPublicKey());
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
