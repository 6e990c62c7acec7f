package licet.policy.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/**
 * Streams results as a document whose events Licet reads back to the same identities. It is not {@code AutoCloseable},
 * since a failed export must not be given an ending.
 */
public interface ResultWriter {
    /** Takes a result with its explanation in words. */
    void write(JsonNode result) throws IOException;

    /** Ends the document and flushes it. The stream stays open. */
    void finish() throws IOException;
}
