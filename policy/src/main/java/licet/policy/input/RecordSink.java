package licet.policy.input;

import com.fasterxml.jackson.databind.JsonNode;

/** Receives the records of an input, in order. Lines count from 1. */
public interface RecordSink {
    /** A record in the shape of Licet's JSON, not yet validated. */
    void record(long line, JsonNode record);

    /** Something that could not be read. Reading goes on after it where the format allows. */
    void refused(long line, String reason);

    void warning(long line, String warning);

    /** Something that the reader found out about the input, such as its format or what a column holds. */
    default void note(String note) {}
}
