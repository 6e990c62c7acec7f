package licet.runtime.monitoring;

/** A file system, as the process that keeps data on it reports it. */
public record Disk(String node, long freeBytes, long totalBytes) {}
