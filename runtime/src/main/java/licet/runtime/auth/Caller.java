package licet.runtime.auth;

/**
 * Who made a request.
 *
 * @param name for a subject, the subject's ID
 */
public record Caller(Role role, String name) {
    /** How the consent history names the caller. */
    public String signature() {
        return role == Role.SUBJECT || name.equals(role.key()) ? role.key() : role.key() + ":" + name;
    }

    public boolean maySee(String subject) {
        return role != Role.SUBJECT || name.equals(subject);
    }
}
