package licet.transparency.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import licet.policy.json.Names;
import licet.policy.model.Attribute;
import licet.policy.model.Refusal;
import licet.policy.model.Spl;
import licet.policy.verdict.Reason;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.transparency.store.Condition;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.People;
import licet.transparency.store.Selection;
import org.jspecify.annotations.Nullable;

/**
 * The results that a request asks for. A parameter that is given more than once matches any of its values.
 *
 * @param versions the consent versions of the same subjects and times
 */
public record Filter(Selection results, Selection versions) {

    public static final List<String> REASONS =
            Arrays.stream(Reason.values()).map(Reason::key).toList();
    private static final List<String> BOOLEANS = List.of("true", "false");

    /** {@code subject} is the one that the path names, if any. */
    public static Filter of(Call call, @Nullable String subject, Vocabulary vocabulary, People people) {
        List<Condition> shared = new ArrayList<>(List.of(period(call)));
        List<String> asked =
                names(call, "subject").stream().map(call::permitted).toList();
        String only = subject == null && call.caller().role() == Role.SUBJECT
                ? call.caller().name()
                : subject;
        Stream.of(asked, Stream.ofNullable(only).toList())
                .filter(ids -> !ids.isEmpty())
                .forEach(ids -> shared.add(people.under(
                        ids.stream().flatMap(id -> call.idsOf(id).stream()).toList())));

        List<Condition> conditions = new ArrayList<>(shared);
        add(conditions, Field.APPLICATION, names(call, "process"));
        add(conditions, Field.EVENT_ID, names(call, "eventID"));
        add(conditions, Field.GROUP, names(call, "group"));
        add(
                conditions,
                Field.TRACE_ID,
                names(call, "traceID").stream()
                        .map(id -> id.toLowerCase(Locale.ROOT))
                        .toList());
        add(conditions, Field.CASE, names(call, "case"));
        add(conditions, Field.USE, names(call, "use"));
        Stream.of(
                        Choices.many(call, "cause", REASONS),
                        Choices.many(call, "ended", List.of(Reason.WITHDRAWN.key(), Reason.EXPIRED.key())))
                .filter(causes -> !causes.isEmpty())
                .map(Condition::causedBy)
                .forEach(conditions::add);
        boolean exact = call.flag("exact");
        add(conditions, Field.CONSENTS, names(call, "consent"));
        add(conditions, Field.REASON, Choices.many(call, "reason", REASONS));
        add(conditions, Field.FIRST_REASON, Choices.many(call, "firstReason", REASONS));
        add(conditions, Field.TYPE, Choices.many(call, "type", List.of("processing", "sharing")));
        for (Field flag : List.of(Field.COMPLIANT, Field.HAS_CONSENT, Field.REVISED)) {
            add(conditions, flag, Choices.many(call, flag.path(), BOOLEANS));
        }
        for (Attribute attribute : Attribute.ALL) {
            List<Condition> terms = names(call, attribute.key()).stream()
                    .map(term -> under(attribute, term, exact, vocabulary))
                    .toList();
            if (!terms.isEmpty()) {
                conditions.add(new Condition.Either(terms));
            }
        }
        return new Filter(
                Family.RESULTS.where(new Condition.AllOf(conditions)),
                Family.VERSIONS.where(new Condition.AllOf(shared)));
    }

    /** The times that {@code from} and {@code to} name. */
    public static Condition period(Call call) {
        Long from = call.time("from").orElse(null);
        Long to = call.time("to").orElse(null);
        if (from != null && to != null && from > to) {
            throw new Refusal("from", "is after \"to\", so nothing can lie between them");
        }
        return Condition.during(from, to);
    }

    /** The events that state the term, or unless {@code exact} one under it. */
    private static Condition under(Attribute attribute, String written, boolean exact, Vocabulary vocabulary) {
        Field field = Field.of(attribute);
        String property = attribute == Attribute.STORAGE ? Spl.HAS_LOCATION : attribute.property();
        String iri =
                vocabulary.resolve(property, Spelling.term(property, written)).name();
        if (exact) {
            return Condition.anyOf(field, List.of(Spelling.shorten(iri)));
        } else if (iri.equals(attribute.top()) || iri.equals(vocabulary.range(property))) {
            return new Condition.Stated(field);
        }
        return Condition.anyOf(
                field,
                vocabulary.hierarchy().descendants(iri).stream()
                        .map(Spelling::shorten)
                        .toList());
    }

    private static void add(List<Condition> conditions, Field field, List<String> values) {
        if (!values.isEmpty()) {
            conditions.add(Condition.anyOf(field, values));
        }
    }

    public static List<String> names(Call call, String parameter) {
        return call.queries(parameter).stream()
                .map(value -> Names.of(parameter, value))
                .toList();
    }
}
