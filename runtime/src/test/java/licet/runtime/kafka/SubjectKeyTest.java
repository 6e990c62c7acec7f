package licet.runtime.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import licet.policy.model.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubjectKeyTest {
    private static String read(String key) {
        return SubjectKey.read(key.getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "k1",
                " k1\n",
                "\"k1\"",
                "{\"userID\":\"k1\"}",
                "{ \"user_id\": \"k1\", \"region\": 4 }",
                "Struct{userID=k1}",
                "Struct{USER_ID=k1}",
                "{userID=k1}",
                "{\"schema\":{\"type\":\"string\",\"optional\":false},\"payload\":\"k1\"}",
                "{\"schema\":{\"type\":\"struct\",\"fields\":[{\"field\":\"userID\"}]},\"payload\":{\"userID\":\"k1\"}}",
                "\0\0\0\0\7{\"userID\":\"k1\"}",
                "\0\0\0\1\42\"k1\""
            })
    void wrappedId_isRead(String key) {
        assertThat(read(key)).isEqualTo("k1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1000",
                "{\"userID\":1000}",
                "{\"userID\":1000.0}",
                "{\"schema\":null,\"payload\":1000}",
                "Struct{userID=1000}"
            })
    void number_isItsDigits(String key) {
        assertThat(read(key)).isEqualTo("1000");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "007",
                "12e345",
                "1.5",
                "{6F9619FF-8B86-D011}",
                "urn:person:7",
                "YWI=",
                "o'neil@example.org",
                "Zoë"
            })
    void bareId_staysAsItIs(String key) {
        assertThat(read(key)).isEqualTo(key);
    }

    @Test
    void id_thatLooksWrapped_canBeWrittenAsAJsonString() {
        assertThat(read("\"Struct{a=b}\"")).isEqualTo("Struct{a=b}");
        assertThat(read("\"1001.0\"")).isEqualTo("1001.0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "{}",
                "\"k1",
                "'k1'",
                "[\"k1\"]",
                "[B@1b6d3586",
                "1001.0",
                "1.2345678E7",
                "{\"id\":\"k1\"}",
                "{'userID': 'k1'}",
                "{\"userID\":null}",
                "{\"userID\":1.5}",
                "{\"userID\":1e999999999}",
                "{\"userID\":\"k1\",\"user_id\":\"k2\"}",
                "{\"schema\":null,\"payload\":null}",
                "Struct{}",
                "Struct{id=k1}",
                "Struct{userID=k1,region=4}",
                "Struct{userID=Struct{id=k1}}"
            })
    void doubtfulKey_isRefused(String key) {
        assertThatThrownBy(() -> read(key)).isInstanceOf(Refusal.class).hasMessageStartingWith("the key: ");
    }

    /** Avro and Protobuf behind Schema Registry's five bytes, a long, an int, and UTF-16. */
    @ParameterizedTest
    @ValueSource(strings = {"0000000007046b31", "0000000007000a026b31", "00000000000003e9", "00000041", "feff006b0031"})
    void binaryKey_isRefused(String hex) {
        assertThatThrownBy(() -> SubjectKey.read(HexFormat.of().parseHex(hex))).hasMessageContaining("not UTF-8 text");
    }
}
