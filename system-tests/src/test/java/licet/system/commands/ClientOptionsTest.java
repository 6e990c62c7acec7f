package licet.system.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import licet.launcher.client.ApiClient;
import licet.launcher.options.Defaults;
import licet.launcher.options.ElasticsearchOptions;
import licet.launcher.options.KafkaClientOptions;
import licet.launcher.options.SecretFile;
import licet.runtime.tls.Pem;
import licet.system.harness.CertificateAuthority;
import licet.system.harness.CommandRun;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** The options for TLS, credentials and Kafka's clients, as far as no server is needed. */
class ClientOptionsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --kafka-setting=hunter2                        | write KEY=VALUE
            --kafka-setting=acks=1                         | acks cannot be changed
            --kafka-setting=producer.acks=0                | producer.acks cannot be changed
            --kafka-setting=group.id=mine                  | group.id cannot be changed
            --kafka-setting=bootstrap.servers=k:1          | is set with --kafka
            --kafka-setting=security.protocl=SSL           | security.protocol
            --kafka-setting=linger.ms=soon                 | Invalid value soon
            --kafka-setting=sasl.jaas.config=a b c hunter2 | must read: LOGIN_MODULE
            --elasticsearch=https://me:hunter2@127.0.0.1   | cannot hold credentials
            --elasticsearch-user=me                        | need each other
            --tls-key-file=key.pem                         | need each other
            --rate-limit=-1                                | --rate-limit
            """)
    void serve_givenABadOption_namesIt_andRepeatsNoSecret(String option, String explanation) {
        CommandRun run = CommandRun.licet("serve", "--data", folder, option);
        assertThat(run.err()).contains(explanation).doesNotContain("hunter2");
        assertThat(run.status()).isEqualTo(2);
    }

    @Test
    void kafkaSettings_fromAWindowsFileAndAConfigFile_keepTheirCommas() throws IOException {
        Path properties = file("\uFEFF# ours\r\nacks=all\r\nclient.id = old \r\nssl.key.password=a=b,c\r\n");
        Path config = file("kafka-setting = ssl.enabled.protocols=TLSv1.2,TLSv1.3\nkafka-setting = client.id=new\n");
        KafkaClientOptions options = new KafkaClientOptions();
        CommandLine command = new CommandLine(options);
        command.setDefaultValueProvider(new Defaults(
                        () -> command,
                        new String[0],
                        Map.of(
                                "LICET_CONFIG_FILE",
                                config.toString(),
                                "LICET_KAFKA_SETTINGS_FILE",
                                properties.toString())))
                .parseArgs();
        assertThat(options.read())
                .isEqualTo(Map.of(
                        "acks",
                        "all",
                        "client.id",
                        "new",
                        "ssl.key.password",
                        "a=b,c",
                        "ssl.enabled.protocols",
                        "TLSv1.2,TLSv1.3"));
    }

    @Test
    void kafkaSettings_withALineThatLacksItsBackslash_repeatNoPassword() throws IOException {
        KafkaClientOptions options = new KafkaClientOptions();
        options.file = file(
                "sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required\n  username=\"me\"\n  password=\"hunter2\";\n");
        assertThatThrownBy(options::read)
                .hasMessageContaining("sasl.jaas.config must read")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void secretFile_isOneLine_howeverItWasSaved() throws IOException {
        for (String saved : List.of("pass word", "pass word\n", "\uFEFFpass word\r\n\r\n")) {
            assertThat(SecretFile.line("--file", file(saved))).isEqualTo("pass word");
        }
        assertThatThrownBy(() -> SecretFile.line("--file", file("me\nhunter2\n")))
                .hasMessageContaining("must hold one line, but has 2");
        assertThatThrownBy(() -> SecretFile.line("--file", folder.resolve("absent")))
                .hasMessageContaining("no such file");
    }

    @Test
    void apiKey_inEitherForm_makesTheSameHeader() throws IOException {
        ElasticsearchOptions options = new ElasticsearchOptions();
        for (String form : List.of("aWQ6a2V5\n", "id:key\n")) {
            options.apiKeyFile = file(form);
            assertThat(options.settings(List.of()).authorization()).isEqualTo("ApiKey aWQ6a2V5");
        }
    }

    @Test
    void https_givenFilesThatWillNotDo_saysWhich() throws IOException {
        CertificateAuthority.Identity own = CertificateAuthority.TRUSTED.issue(CertificateAuthority.inDays(1));
        Path certificate = file(own.certificate());
        Path key = file(own.key());
        assertThat(https(key, key)).contains(key + " holds no certificate");
        assertThat(https(certificate, certificate)).contains(certificate + " holds no private key");
        assertThat(https(
                        certificate,
                        file(CertificateAuthority.TRUSTED
                                .issue(CertificateAuthority.inDays(1))
                                .key())))
                .contains("is not the key of the first certificate");
        assertThat(https(certificate, folder.resolve("absent"))).contains("absent: no such file");
    }

    @Test
    void pem_savedOnWindows_isRead() throws IOException {
        CertificateAuthority.Identity own = CertificateAuthority.TRUSTED.issue(CertificateAuthority.inDays(1));
        assertThat(Pem.serving(
                                file("\uFEFF" + own.certificate().replace("\n", "\r\n")),
                                file("\uFEFF" + own.key().replace("\n", "\r\n")))
                        .getServerSocketFactory()
                        .getDefaultCipherSuites())
                .isNotEmpty();
    }

    @Test
    void ownCertificate_isTrustedUnderAnyName_andNoOtherIs() throws IOException {
        CertificateAuthority authority = new CertificateAuthority("private");
        CertificateAuthority.Identity own = authority.issue(CertificateAuthority.inDays(1));
        Path chain = file(own.certificate() + authority.certificate);
        Path sibling = file(authority.issue(CertificateAuthority.inDays(1)).certificate() + authority.certificate);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(Pem.serving(chain, file(own.key()))));
        server.start();
        try {
            URI url = URI.create("https://localhost:" + server.getAddress().getPort());
            ApiClient itself = new ApiClient(url, "token", Pem.trustingOwn(chain));
            ApiClient stranger = new ApiClient(url, "token", Pem.trustingOwn(sibling));

            assertThatThrownBy(() -> itself.json("GET", "/", new byte[0])).hasMessageContaining("answered 404");
            assertThatThrownBy(() -> stranger.json("GET", "/", new byte[0]))
                    .hasRootCauseMessage("not the certificate that this process started with");
        } finally {
            server.stop(0);
        }
    }

    private String https(Path certificate, Path key) {
        CommandRun run = CommandRun.licet(
                "serve",
                "--data",
                folder.resolve("data"),
                "--tls-certificate-file",
                certificate,
                "--tls-key-file",
                key);
        assertThat(run.status()).isEqualTo(2);
        return run.err();
    }

    private Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "setting", ""), text);
    }
}
