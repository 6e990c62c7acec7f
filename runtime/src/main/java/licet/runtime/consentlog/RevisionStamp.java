package licet.runtime.consentlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.OptionalLong;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** The header of a revised result that says up to which offset its checker had read the subject's part of the consent log. */
public final class RevisionStamp {
    private static final String KEY = "licet.consents";

    private RevisionStamp() {}

    public static Headers of(long offset) {
        return new RecordHeaders().add(KEY, Long.toString(offset).getBytes(UTF_8));
    }

    /** Empty if there is none, or if it is not a number. */
    public static OptionalLong read(Headers headers) {
        Header header = headers.lastHeader(KEY);
        try {
            return header == null || header.value() == null
                    ? OptionalLong.empty()
                    : OptionalLong.of(Long.parseLong(new String(header.value(), UTF_8)));
        } catch (NumberFormatException e) {
            return OptionalLong.empty();
        }
    }
}
