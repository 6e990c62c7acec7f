/** Tests of the archive and of the files for three hosts and for containers. */
package licet.system.deployment;
