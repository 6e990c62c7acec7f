package licet.runtime.failure;

/** Something was stored by a later release. Passing over it could lose a withdrawal, so its reader stops. */
public final class NewerFormat extends RuntimeException {
    private NewerFormat(String message) {
        super(message);
    }

    /** Throws if a stored thing's format is past the one that this release knows. */
    public static void check(String thing, int format, int known) {
        if (format > known) {
            throw new NewerFormat(
                    "%s has format %d, but this Licet reads up to %d; upgrade it".formatted(thing, format, known));
        }
    }
}
