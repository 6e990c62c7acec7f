package licet.transparency.index;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import licet.policy.json.Json;
import licet.policy.model.Version;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.kafka.Rejection;
import licet.runtime.kafka.Topic;
import licet.runtime.kafka.TopicLayout;
import licet.transparency.index.Indices.Family;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentsTest {
    private static final long T0 = 1_709_251_200_000L;
    private static final String BOBS = "{\"userID\":\"bob\",\"days\":1, broken";
    private static final Vocabulary VOCABULARY = Vocabulary.load(List.of());
    private static final TopicLayout TOPICS = new TopicLayout() {
        @Override
        public String name(Topic topic) {
            return topic.defaultName();
        }

        @Override
        public int partitions() {
            return 1;
        }
    };

    /** Only asked for the names of indices, so it never connects. */
    private final Indices indices =
            new Indices(new ElasticsearchSettings(List.of(URI.create("http://127.0.0.1:1")), null, null), "", 1);

    private final Secret secret;
    private final Erasures erasures;
    private final Documents documents;

    DocumentsTest(@TempDir Path folder) throws IOException {
        secret = Secret.create(folder.resolve("secret"));
        erasures = new Erasures(secret, Duration.ofDays(28));
        documents = new Documents(TOPICS, secret, erasures, VOCABULARY, "urn:user:", ISO_8859_1, indices);
    }

    @AfterEach
    void close() {
        indices.close();
    }

    @Test
    void refusedRecord_isDroppedOnlyForItsOwnSubjectsErasure() {
        erase("1");
        assertThat(documents.of(refused(BOBS.getBytes(UTF_8)))).isNotNull();

        erase("bob");
        assertThat(documents.of(refused(BOBS.getBytes(UTF_8)))).isNull();
        assertThat(documents.of(refused(BOBS.getBytes(UTF_16)))).isNull();
    }

    @Test
    void refusedRecord_isReadInTheInstallationsCharset() {
        erase("Zoë");

        assertThat(documents.of(refused("Zoë;walk".getBytes(ISO_8859_1)))).isNull();
    }

    @Test
    void current_correctsWhomADocumentOfTheFirstReleaseIsAbout() {
        for (String value : List.of(BOBS, new String(BOBS.getBytes(UTF_16), UTF_8))) {
            ObjectNode source = Json.object().put("topic", "application-logs").put("value", value);
            source.putObject("search").put("time", T0).putArray("mentions").add(secret.pseudonym("1"));

            StoredDocument current = documents.current(new StoredDocument(Family.REJECTED, "id", source));

            assertThat(current.subjects()).containsExactly(secret.pseudonym("bob"));
            assertThat(current.time()).isEqualTo(T0);
            assertThat(documents.current(current)).isSameAs(current);
        }
    }

    @Test
    void version_fromAClockThatWasAhead_isDropped() {
        erasures.add(new Change.Erasure(secret.pseudonym("ana"), T0, List.of(T0 + 9), List.of()));

        assertThat(documents.of(withdrawal(T0 + 9))).isNull();
        assertThat(documents.of(withdrawal(T0 + 8))).isNotNull();
    }

    private void erase(String subject) {
        erasures.add(new Change.Erasure(secret.pseudonym(subject), T0));
    }

    private static ConsumerRecord<byte[], byte[]> withdrawal(long at) {
        return new ConsumerRecord<>(
                "consents", 0, 0, null, Change.write(Version.withdrawal(Version.Kind.CONSENT, "ana", null, at, "t")));
    }

    private static ConsumerRecord<byte[], byte[]> refused(byte[] value) {
        return new ConsumerRecord<>(
                "rejected",
                0,
                0,
                T0,
                TimestampType.LOG_APPEND_TIME,
                0,
                value.length,
                null,
                value,
                new Rejection("application-logs", 0, 0, "broken", value.length).headers(),
                Optional.empty());
    }
}
