package licet.policy.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneId;
import licet.policy.model.Refusal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "1711786305",
                "1711786305.000",
                "1711786305000",
                "1711786305000999",
                "1711786305000999999",
                "2024-03-30 08:11:45.000123 +0000 UTC",
                "2024-03-30 09:11:45 +0100 CET m=+0.000012345",
                "2024-03-30 11:11:45 +0300 +03",
                "20240330T081145Z",
                "20240330T091145.000+0100",
                "20240330T091145",
                "2024-03-30T08:11:45Z",
                " 2024-03-30 09:11:45+01:00 ",
                "2024-03-30t03:11:45,000-0500",
                "2024-03-30 08:11:45 UTC",
                "2024-03-30T09:11:45+01:00[Europe/Paris]",
                "2024-03-30T09:11:45"
            })
    void parse_anySpelling_givesTheSameInstant(String written) {
        assertThat(Times.parse("t", written, ZoneId.of("Europe/Brussels"))).isEqualTo(1_711_786_305_000L);
    }

    @ParameterizedTest
    @CsvSource({
        "2024-02-30T00:00:00Z, is not a date and time that exists",
        "2024-03-31T02:30, falls in a change of the clocks in Europe/Brussels",
        "2024-10-27T02:30, falls in a change of the clocks in Europe/Brussels",
        "01.02.2024, does not show whether the day or the month comes first",
        "99999999999999999999999, is not a time; write epoch milliseconds",
        "-1711786305, is not a time; write epoch milliseconds",
        "yesterday, is not a time; write epoch milliseconds"
    })
    void parse_doubtful_namesTheCause(String written, String cause) {
        assertThatThrownBy(() -> Times.parse("t", written, ZoneId.of("Europe/Brussels")))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("t: ")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0",
                "1972-01-01T00:00:00.5Z",
                "1711786305133",
                "9999-12-31T23:59:59-18:00",
                "0000-01-01T00:00:00+18:00"
            })
    void write_anyTime_isReadBack(String written) {
        long millis = Times.parse("t", written, null);
        JsonBytes out = new JsonBytes();
        Times.write(out, millis);

        assertThat(Times.optional("t", Json.parse(out.finish()), null)).isEqualTo(millis);
    }
}
