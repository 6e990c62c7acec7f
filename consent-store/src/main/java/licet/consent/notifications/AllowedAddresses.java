package licet.consent.notifications;

import com.google.common.net.InetAddresses;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import licet.policy.model.Refusal;
import org.eclipse.jetty.util.InetAddressPattern;

/** The addresses that webhooks may reach. Without this, whoever adds one could make Licet call the servers around it. */
public final class AllowedAddresses {
    private static final List<InetAddressPattern> NOT_PUBLIC = patterns(List.of(
            "0.0.0.0/8",
            "10.0.0.0/8",
            "100.64.0.0/10",
            "127.0.0.0/8",
            "169.254.0.0/16",
            "172.16.0.0/12",
            "192.0.0.0/24",
            "192.168.0.0/16",
            "198.18.0.0/15",
            "224.0.0.0/3",
            // These two carry an IPv4 address within them.
            "2001::/32",
            "2002::/16"));

    private static final InetAddressPattern GLOBAL_IPV6 = InetAddressPattern.from("2000::/3");

    private final List<InetAddressPattern> allowed;

    /**
     * Allows some ranges beside the public addresses.
     *
     * @throws Refusal if one is not a range
     */
    public AllowedAddresses(List<String> ranges) {
        allowed = patterns(ranges);
    }

    private static List<InetAddressPattern> patterns(List<String> ranges) {
        return ranges.stream()
                .map(range -> {
                    try {
                        // A name would be looked up, and then stand for whatever it was at the start.
                        InetAddresses.forString(range.replaceFirst("/\\d+$", ""));
                        return InetAddressPattern.from(
                                range.contains("/") ? range : range + (range.contains(":") ? "/128" : "/32"));
                    } catch (IllegalArgumentException e) {
                        throw new Refusal(
                                "--webhook-allow", Refusal.quote(range) + " is not a range such as 10.1.0.0/16");
                    }
                })
                .toList();
    }

    /** A webhook names people, so it crosses the internet only encrypted. */
    boolean allows(InetAddress address, boolean encrypted) {
        boolean isPublic = (address instanceof Inet4Address || GLOBAL_IPV6.test(address))
                && NOT_PUBLIC.stream().noneMatch(range -> range.test(address));
        return (isPublic && encrypted) || allowed.stream().anyMatch(range -> range.test(address));
    }

    /** The allowed addresses of a host. Each connection asks anew, and goes to one of these, so a name cannot be turned elsewhere in between. */
    InetAddress[] resolve(String host, boolean encrypted) throws UnknownHostException {
        InetAddress[] found = Arrays.stream(InetAddress.getAllByName(host))
                .filter(address -> allows(address, encrypted))
                .toArray(InetAddress[]::new);
        if (found.length == 0) {
            throw new Forbidden(host + " is not a public address with https, and no --webhook-allow names it");
        }
        return found;
    }

    /** A host that has addresses, none of which is allowed. */
    static final class Forbidden extends UnknownHostException {
        Forbidden(String message) {
            super(message);
        }
    }
}
