package licet.policy.model;

/** IRIs of the SPECIAL usage policy language. */
public final class Spl {
    public static final String NAMESPACE = "http://www.specialprivacy.eu/langs/usage-policy#";
    public static final String ANY_STORAGE = NAMESPACE + "AnyStorage";
    public static final String ANY_LOCATION = NAMESPACE + "AnyLocation";
    public static final String ANY_DURATION = NAMESPACE + "AnyDuration";
    public static final String HAS_LOCATION = NAMESPACE + "hasLocation";
    public static final String HAS_DURATION = NAMESPACE + "hasDuration";
    public static final String DURATION_IN_DAYS = NAMESPACE + "durationInDays";
    public static final String OURS = "http://www.specialprivacy.eu/vocabs/recipients#Ours";

    private Spl() {}
}
