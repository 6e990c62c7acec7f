package licet.runtime.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import licet.policy.json.Provenance;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** The header in which an event on {@code policy-log} carries its {@link Provenance}: the time, a space and the sender. */
public final class ProvenanceHeader {
    private static final String KEY = "licet.received";
    private static final int MAX_DIGITS = 15;

    private ProvenanceHeader() {}

    public static Header of(Provenance provenance) {
        return new RecordHeader(KEY, (provenance.receivedAt() + " " + provenance.sender()).getBytes(UTF_8));
    }

    /** A record without a readable header was written straight to its topic, at its own time. */
    public static Provenance read(ConsumerRecord<byte[], byte[]> record) {
        Header header = record.headers().lastHeader(KEY);
        byte[] value = header == null || header.value() == null ? new byte[0] : header.value();
        long time = 0;
        int at = 0;
        for (; at < Math.min(value.length, MAX_DIGITS) && value[at] >= '0' && value[at] <= '9'; at++) {
            time = 10 * time + value[at] - '0';
        }
        return at > 0 && at < value.length && value[at] == ' '
                ? new Provenance(new String(value, at + 1, value.length - at - 1, UTF_8), time)
                : new Provenance("topic:" + record.topic(), Math.max(1, record.timestamp()));
    }
}
