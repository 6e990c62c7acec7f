/** Tests in which servers and nodes fail, and the fault suite, which runs apart. */
package licet.system.faults;
