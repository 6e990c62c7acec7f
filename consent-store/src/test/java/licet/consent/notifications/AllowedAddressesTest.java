package licet.consent.notifications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import java.util.List;
import java.util.stream.Stream;
import licet.policy.model.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Asks about addresses, and connects to none. */
class AllowedAddressesTest {
    private static final AllowedAddresses DEFAULT = new AllowedAddresses(List.of());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.0.0.0",
                "127.0.0.1",
                "10.9.8.7",
                "172.31.0.1",
                "192.168.1.1",
                "169.254.1.1",
                "100.64.0.1",
                "224.0.0.1",
                "255.255.255.255",
                "::",
                "::1",
                "::ffff:10.0.0.1",
                "64:ff9b::a00:1",
                "2002:a00:1::",
                "fd00::1",
                "fe80::1",
                "ff02::1"
            })
    void address_thatIsNotPublic_isRefused(String address) {
        assertThat(DEFAULT.allows(InetAddresses.forString(address), true)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"203.0.113.9", "172.32.0.1", "2001:db8::1"})
    void address_thatIsPublic_needsEncryption(String address) {
        assertThat(DEFAULT.allows(InetAddresses.forString(address), true)).isTrue();
        assertThat(DEFAULT.allows(InetAddresses.forString(address), false)).isFalse();
    }

    @Test
    void range_allowsItselfOnly() {
        AllowedAddresses allowed = new AllowedAddresses(List.of("10.1.0.0/16", "fd00::7"));
        assertThat(Stream.of("10.1.2.3", "10.2.0.1", "fd00::7", "fd00::8")
                        .filter(address -> allowed.allows(InetAddresses.forString(address), false)))
                .containsExactly("10.1.2.3", "fd00::7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mailer.example", "10.0.0.0/33", "10.0.0/8", ""})
    void range_malformed_isRefused(String range) {
        assertThatThrownBy(() -> new AllowedAddresses(List.of(range)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("--webhook-allow");
    }
}
