/** Tests of the way from a record to its verdict. */
package licet.system.verdicts;
