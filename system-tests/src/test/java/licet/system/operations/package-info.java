/** Tests of starting, monitoring, backing up and upgrading an installation. */
package licet.system.operations;
