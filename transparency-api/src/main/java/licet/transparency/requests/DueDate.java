package licet.transparency.requests;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/** The time limits of GDPR Art. 12(3). A period of months ends on the day with the number of the day of receipt, or on the last day of a month that lacks it. Weekends and holidays do not move it. */
record DueDate(long receivedAt, ZoneId zone, boolean extended) {
    /** A request is nearly due from so many days before its last day. */
    static final int NEAR_DAYS = 7;

    /** The last day. An extension counts from receipt too, so a short first month does not shorten it. */
    LocalDate due() {
        return dayOf(receivedAt).plusMonths(extended ? 3 : 1);
    }

    boolean hasPassed(long time) {
        return dayOf(time).isAfter(due());
    }

    /** Whether it is near, or has passed. */
    boolean isNear(long time) {
        return !dayOf(time).plusDays(NEAR_DAYS).isBefore(due());
    }

    LocalDate dayOf(long time) {
        return LocalDate.ofInstant(Instant.ofEpochMilli(time), zone);
    }
}
