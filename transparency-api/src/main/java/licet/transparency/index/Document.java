package licet.transparency.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A document and its place. It replaces only one of a lower version.
 *
 * @param source JSON without a line break
 */
@SuppressWarnings("ArrayRecordComponent")
public // Documents are never compared.
record Document(String index, String id, @Nullable String routing, long version, byte[] source) {
    /** Adds its two lines to a bulk request. */
    void writeTo(ByteArrayOutputStream bulk) {
        StringBuilder action = new StringBuilder(200).append("{\"index\":{\"_index\":\"");
        JsonStringEncoder.getInstance().quoteAsString(index, action);
        JsonStringEncoder.getInstance().quoteAsString(id, action.append("\",\"_id\":\""));
        if (routing != null) {
            JsonStringEncoder.getInstance().quoteAsString(routing, action.append("\",\"routing\":\""));
        }
        action.append("\",\"version_type\":\"external\",\"version\":")
                .append(version)
                .append("}}\n");
        bulk.writeBytes(action.toString().getBytes(UTF_8));
        bulk.writeBytes(source);
        bulk.write('\n');
    }
}
