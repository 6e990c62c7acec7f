package licet.system.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import licet.system.harness.CertificateAuthority;
import licet.system.harness.CommandRun;
import licet.system.harness.MutualTlsKafka;
import licet.system.harness.Topics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GenerateIT {
    @TempDir
    Path folder;

    @Test
    void kafka_withMutualTls_takesOnlyWhatIsSigned() throws IOException {
        Path authority = CertificateAuthority.TRUSTED.saveIn(folder);
        CertificateAuthority.Identity server = CertificateAuthority.TRUSTED.issue(CertificateAuthority.inDays(1));
        CertificateAuthority.Identity client = CertificateAuthority.TRUSTED.issue(CertificateAuthority.inDays(1));
        try (MutualTlsKafka kafka = new MutualTlsKafka(folder, server.key() + server.certificate(), authority);
                Topics topics = new Topics(kafka.plainServer(), "")) {
            Map<String, String> variables = new HashMap<>(Map.of(
                    "OUTPUT",
                    "kafka",
                    "KAFKA_BROKER_LIST",
                    "127.0.0.1:" + kafka.securedPort,
                    "KAFKA_CA_FILE",
                    authority.toString()));
            CommandRun anonymous = CommandRun.with(variables, "generate");
            variables.put(
                    "KAFKA_CERT_FILE",
                    Files.writeString(folder.resolve("client.crt"), client.certificate())
                            .toString());
            variables.put(
                    "KAFKA_KEY_FILE",
                    Files.writeString(folder.resolve("client.key"), client.key())
                            .toString());
            CommandRun signed = CommandRun.with(variables, "generate", "--seed", 1);
            String otherName = "--kafka-broker-list=localhost:" + kafka.securedPort;
            CommandRun misnamed = CommandRun.with(variables, "generate", otherName);
            CommandRun unverified =
                    CommandRun.with(variables, "generate", otherName, "--kafka-verify-ssl=false", "--seed", 2);

            assertThat(anonymous.err()).contains("cannot write to the topic application-logs");
            assertThat(misnamed.err()).contains("cannot write to the topic application-logs");
            assertThat(signed.err() + unverified.err()).isEmpty();
            assertThat(topics.values("application-logs"))
                    .hasSize(20)
                    .containsAll(CommandRun.licet("generate", "--seed", 1).results());
        }
    }
}
