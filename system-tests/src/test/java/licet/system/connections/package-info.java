/** Licet among other systems: the logs that come in, and the notifications that go out. */
package licet.system.connections;
