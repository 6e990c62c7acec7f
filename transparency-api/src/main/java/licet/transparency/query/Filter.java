package licet.transparency.query;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.json.Names;
import licet.policy.model.Attribute;
import licet.policy.model.Spl;
import licet.policy.verdict.Reason;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.transparency.index.Documents;
import org.jspecify.annotations.Nullable;

/**
 * The results that a request asks for. A parameter that is given more than once matches any of its values.
 *
 * @param routing null unless the results are those of one subject
 * @param matches the same choice as {@code results}, of a document in hand
 * @param versions the same subjects and times, as a query on consent versions
 */
public record Filter(
        Query results,
        Predicate<JsonNode> matches,
        Query versions,
        @Nullable String routing) {
    public static final Set<String> PARAMETERS = Stream.concat(
                    Stream.of(
                            "subject",
                            "process",
                            "compliant",
                            "hasConsent",
                            "reason",
                            "revised",
                            "type",
                            "consent",
                            "from",
                            "to",
                            "timeZone",
                            "firstReason",
                            "eventID",
                            "group",
                            "traceID",
                            "case",
                            "exact"),
                    Attribute.ALL.stream().map(Attribute::key))
            .collect(Collectors.toUnmodifiableSet());

    public static final List<String> REASONS =
            Arrays.stream(Reason.values()).map(Reason::key).toList();
    private static final List<String> BOOLEANS = List.of("true", "false");

    /** {@code subject} is the one that the path names, if any. */
    public static Filter of(Call call, @Nullable String subject, Vocabulary vocabulary) {
        List<ResultCondition> shared = new ArrayList<>(List.of(ResultCondition.during(
                call.time("from").orElse(null), call.time("to").orElse(null))));
        List<String> asked =
                names(call, "subject").stream().map(call::permitted).toList();
        String only = subject == null && call.caller().role() == Role.SUBJECT
                ? call.caller().name()
                : subject;
        add(shared, "userID", asked);
        add(shared, "userID", only == null ? List.of() : List.of(only));

        List<ResultCondition> conditions = new ArrayList<>(shared);
        add(conditions, "process", names(call, "process"));
        add(conditions, "eventID", names(call, "eventID"));
        add(conditions, "group", names(call, "group"));
        add(
                conditions,
                "traceID",
                names(call, "traceID").stream()
                        .map(id -> id.toLowerCase(Locale.ROOT))
                        .toList());
        add(conditions, Documents.CASE, names(call, "case"));
        boolean exact = Choices.flag(call, "exact");
        add(conditions, "consents", names(call, "consent"));
        add(conditions, "reason", Choices.many(call, "reason", REASONS));
        add(conditions, "firstVerdict.reason", Choices.many(call, "firstReason", REASONS));
        add(conditions, "type", Choices.many(call, "type", List.of("processing", "sharing")));
        for (String flag : List.of("compliant", "hasConsent", "revised")) {
            add(conditions, flag, Choices.many(call, flag, BOOLEANS));
        }
        for (Attribute attribute : Attribute.ALL) {
            List<ResultCondition> terms = names(call, attribute.key()).stream()
                    .map(term -> under(attribute, term, exact, vocabulary))
                    .toList();
            if (!terms.isEmpty()) {
                conditions.add(ResultCondition.any(terms));
            }
        }
        ResultCondition results = ResultCondition.all(conditions);
        String single = only == null && asked.size() == 1 ? asked.get(0) : only;
        return new Filter(
                results.query(),
                results.test(),
                ResultCondition.all(shared).query(),
                single == null ? null : Documents.routing(single));
    }

    /** The parameters of a route that takes these and more. */
    public static Set<String> parametersAnd(String... more) {
        return Stream.concat(PARAMETERS.stream(), Stream.of(more)).collect(Collectors.toUnmodifiableSet());
    }

    /** The events that state the term, or unless {@code exact} one under it. */
    private static ResultCondition under(Attribute attribute, String written, boolean exact, Vocabulary vocabulary) {
        String field = Documents.SEARCH + "." + attribute.key();
        String property = attribute == Attribute.STORAGE ? Spl.HAS_LOCATION : attribute.property();
        String iri =
                vocabulary.resolve(property, Spelling.term(property, written)).name();
        if (exact) {
            return ResultCondition.anyOf(field, List.of(Spelling.shorten(iri)));
        } else if (iri.equals(attribute.top()) || iri.equals(vocabulary.range(property))) {
            return ResultCondition.stated(field);
        }
        return ResultCondition.anyOf(
                field,
                vocabulary.hierarchy().descendants(iri).stream()
                        .map(Spelling::shorten)
                        .toList());
    }

    private static void add(List<ResultCondition> conditions, String field, List<String> values) {
        if (!values.isEmpty()) {
            conditions.add(ResultCondition.anyOf(field, values));
        }
    }

    public static List<String> names(Call call, String parameter) {
        return call.queries(parameter).stream()
                .map(value -> Names.of(parameter, value))
                .toList();
    }
}
