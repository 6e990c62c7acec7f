package licet.generator;

import licet.policy.verdict.Reason;

/** One generated event, and its right verdict. */
public final class Occurrence {
    final long number;
    final int user;
    final String application;

    /** The data categories, usually one to three. */
    final int[] data;

    /** The event's value in each dimension. The entry for the data is unused, because {@link #data} holds those. */
    final int[] values;

    private final Reason reason;

    Occurrence(long number, int user, String application, int[] data, int[] values, Reason reason) {
        this.number = number;
        this.user = user;
        this.application = application;
        this.data = data;
        this.values = values;
        this.reason = reason;
    }

    public int user() {
        return user;
    }

    public String application() {
        return application;
    }

    public Reason reason() {
        return reason;
    }
}
