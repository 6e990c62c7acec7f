/** What a process does at its start with the data of an earlier release. */
@NullMarked
package licet.migrations;

import org.jspecify.annotations.NullMarked;
