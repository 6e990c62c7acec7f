/** Tests of the routes and the pages. */
package licet.system.api;
