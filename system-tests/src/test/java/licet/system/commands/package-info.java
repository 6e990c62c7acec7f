/** Tests of the commands, and of the examples in the docs. */
package licet.system.commands;
