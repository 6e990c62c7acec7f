package licet.transparency;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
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
import org.jspecify.annotations.Nullable;

/**
 * The results that a request asks for. A parameter that is given more than once matches any of its values.
 *
 * @param routing null unless the results are those of one subject
 * @param versions the same subjects and times, as a query on consent versions
 */
record Filter(Query results, Query versions, @Nullable String routing) {
    static final Set<String> PARAMETERS = Stream.concat(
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
                            "firstReason"),
                    Attribute.ALL.stream().map(Attribute::key))
            .collect(Collectors.toUnmodifiableSet());

    static final List<String> REASONS =
            Arrays.stream(Reason.values()).map(Reason::key).toList();
    private static final List<String> BOOLEANS = List.of("true", "false");

    /** {@code subject} is the one that the path names, if any. */
    static Filter of(Call call, @Nullable String subject, Vocabulary vocabulary) {
        List<Query> shared = new ArrayList<>(List.of(
                Queries.during(call.time("from").orElse(null), call.time("to").orElse(null))));
        List<String> asked =
                names(call, "subject").stream().map(call::permitted).toList();
        String only = subject == null && call.caller().role() == Role.SUBJECT
                ? call.caller().name()
                : subject;
        add(shared, "userID", asked);
        add(shared, "userID", only == null ? List.of() : List.of(only));

        List<Query> results = new ArrayList<>(shared);
        add(results, "process", names(call, "process"));
        add(results, "consents", names(call, "consent"));
        add(results, "reason", choices(call, "reason", REASONS));
        add(results, "firstVerdict.reason", choices(call, "firstReason", REASONS));
        add(results, "type", choices(call, "type", List.of("processing", "sharing")));
        for (String flag : List.of("compliant", "hasConsent", "revised")) {
            add(results, flag, choices(call, flag, BOOLEANS));
        }
        for (Attribute attribute : Attribute.ALL) {
            List<Query> terms = names(call, attribute.key()).stream()
                    .map(term -> under(attribute, term, vocabulary))
                    .toList();
            if (!terms.isEmpty()) {
                results.add(Queries.any(terms));
            }
        }
        String single = only == null && asked.size() == 1 ? asked.get(0) : only;
        return new Filter(Queries.all(results), Queries.all(shared), single == null ? null : Documents.routing(single));
    }

    /** The events that state the term, or one under it. */
    private static Query under(Attribute attribute, String written, Vocabulary vocabulary) {
        String field = Documents.SEARCH + "." + attribute.key();
        String property = attribute == Attribute.STORAGE ? Spl.HAS_LOCATION : attribute.property();
        String iri =
                vocabulary.resolve(property, Spelling.term(property, written)).name();
        if (iri.equals(attribute.top()) || iri.equals(vocabulary.range(property))) {
            return Query.of(query -> query.exists(exists -> exists.field(field)));
        }
        return Queries.anyOf(
                field,
                vocabulary.hierarchy().descendants(iri).stream()
                        .map(Spelling::shorten)
                        .toList());
    }

    private static void add(List<Query> queries, String field, List<String> values) {
        if (!values.isEmpty()) {
            queries.add(Queries.anyOf(field, values));
        }
    }

    private static List<String> names(Call call, String parameter) {
        return call.queries(parameter).stream()
                .map(value -> Names.of(parameter, value))
                .toList();
    }

    private static List<String> choices(Call call, String parameter, List<String> allowed) {
        List<String> values = call.queries(parameter).stream()
                .flatMap(value -> Arrays.stream(value.split(",", -1)))
                .toList();
        for (String value : values) {
            if (!allowed.contains(value)) {
                throw new Refusal(parameter, Refusal.quote(value) + " is not one of " + allowed);
            }
        }
        return values;
    }
}
