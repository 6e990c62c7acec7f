/** Tests of roles, sign-in and TLS. */
package licet.system.security;
