package licet.runtime.kafka;

/** The consumer groups of an installation. Their committed offsets also tell others how far each has come. */
public enum Group {
    LOG_INGEST,
    CONSENT_STORE,
    COMPLIANCE_CHECKER,
    INDEXER,
    REPAIR
}
