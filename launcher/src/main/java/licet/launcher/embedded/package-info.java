/** The real Kafka and Elasticsearch servers, started and stopped with the process. */
@NullMarked
package licet.launcher.embedded;

import org.jspecify.annotations.NullMarked;
