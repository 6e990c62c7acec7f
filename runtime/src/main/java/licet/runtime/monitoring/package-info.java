/** Watches Kafka, Elasticsearch and the disks from outside the services, for metrics and {@code licet status}. */
@NullMarked
package licet.runtime.monitoring;

import org.jspecify.annotations.NullMarked;
