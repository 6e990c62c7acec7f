/** Starts the servers, processes and browsers that the system tests share, and talks to them. */
package licet.system.harness;
