/** What other systems wrap records in: OpenTelemetry's logs, CloudEvents, and Kafka Connect's and Debezium's envelopes. */
@NullMarked
package licet.formats.envelope;

import org.jspecify.annotations.NullMarked;
