package licet.transparency.applications;

import static java.nio.charset.StandardCharsets.UTF_8;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.Engine;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.json.PlainWords;
import licet.policy.json.PolicyJson;
import licet.policy.json.ResultJson;
import licet.policy.model.Attribute;
import licet.policy.model.Event;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.reasoner.Patience;
import licet.policy.verdict.CompiledTimeline;
import licet.transparency.index.Counting;
import licet.transparency.index.Documents;
import licet.transparency.index.Indices;
import licet.transparency.index.Queries;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Lists every application that has a policy, a description or an event, and sets what it declares beside what it was seen to do. */
public final class Inventory {
    private static final int MAX_TERMS = 200;
    private static final int MAX_USES = 5_000;
    private static final int MAX_UNDECLARED = 100;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Elasticsearch's order. */
    private static final Comparator<String> ORDER =
            Comparator.comparing(name -> name.getBytes(UTF_8), Arrays::compareUnsigned);

    private final Indices indices;
    private final Engine engine;
    private final Declarations declarations;
    private final Descriptions descriptions;
    private final PlainWords words;

    public Inventory(Indices indices, Engine engine, Declarations declarations, Descriptions descriptions) {
        this.indices = indices;
        this.engine = engine;
        this.declarations = declarations;
        this.descriptions = descriptions;
        words = new PlainWords(engine.vocabulary());
    }

    /** The applications that come after a name, each with its description, its policies and the counts of its events in a period. */
    List<ObjectNode> page(@Nullable String after, int limit, Query period) {
        JsonNode reply = Counting.results(period)
                .with(
                        "applications",
                        Counting.within(
                                Counting.inOrder("process", limit, after),
                                "violations",
                                Counting.filter(Queries.VIOLATIONS)))
                .ask(indices);
        Map<String, JsonNode> seen = new HashMap<>();
        Counting.buckets(reply, "applications")
                .forEach(bucket -> seen.put(bucket.at("/key/value").asText(), bucket));
        Map<String, CompiledTimeline> policies = declarations.all();
        return Stream.of(seen.keySet().stream(), policies.keySet().stream(), descriptions.applications())
                .flatMap(names -> names)
                .filter(name -> after == null || ORDER.compare(name, after) > 0)
                .distinct()
                .sorted(ORDER)
                .limit(limit)
                .map(name -> entry(name, declarations.of(policies, name), seen.getOrDefault(name, Json.object())))
                .toList();
    }

    /** About how many there are. */
    long total() {
        Set<String> known = Stream.concat(declarations.all().keySet().stream(), descriptions.applications())
                .collect(Collectors.toSet());
        return known.size()
                + Counting.value(
                        Counting.results(Queries.not(Queries.anyOf("process", known)))
                                .with("others", Counting.distinct("process"))
                                .ask(indices),
                        "others");
    }

    /** One application, with what was observed. */
    ObjectNode one(String name, Query period) {
        CompiledTimeline policy = declarations.of(declarations.all(), name);
        return observed(entry(name, policy, Json.object()), period);
    }

    private ObjectNode entry(String name, CompiledTimeline policy, JsonNode counts) {
        ObjectNode entry = Json.object().put("process", name).setAll(descriptions.application(name));
        List<Policy> policies = declarations.inForce(policy);
        entry.put("events", counts.path("doc_count").asLong())
                .put("violations", counts.at("/violations/doc_count").asLong());
        entry.putArray("simplePolicies")
                .addAll(policies.stream().map(PolicyJson::tree).toList());
        ObjectNode declared = entry.putObject("declared");
        for (Attribute attribute : Attribute.ALL) {
            policies.stream()
                    .flatMap(one -> words.members(one.terms().get(attribute)).stream())
                    .distinct()
                    .forEach(declared.putArray(attribute.key())::add);
        }
        policies.stream()
                .map(one -> StringUtils.capitalize(PlainWords.basis(one)))
                .distinct()
                .forEach(declared.putArray("legalBasis")::add);
        return entry;
    }

    /** Adds to an entry the terms of its application's events, and the uses that its present policy does not declare. */
    ObjectNode observed(ObjectNode entry, Query period) {
        String name = entry.path("process").asText();
        Query events = Queries.all(List.of(Queries.is("process", name), period));
        Counting counting = Counting.results(events)
                .with("violations", Counting.filter(Queries.VIOLATIONS))
                .with("transfers", Counting.filter(Queries.is("type", Event.Type.SHARING.key())));
        Attribute.ALL.forEach(attribute ->
                counting.with(attribute.key(), Counting.terms(Documents.SEARCH + "." + attribute.key(), MAX_TERMS)));
        JsonNode reply = counting.ask(indices);
        entry.put("events", Counting.total(reply))
                .put(
                        "violations",
                        reply.at("/aggregations/violations/doc_count").asLong())
                .put("transfers", reply.at("/aggregations/transfers/doc_count").asLong());
        ObjectNode observed = entry.putObject("observed");
        for (Attribute attribute : Attribute.ALL) {
            ArrayNode terms = observed.putArray(attribute.key());
            Counting.buckets(reply, attribute.key())
                    .forEach(term -> terms.addObject()
                            .put("key", term.path("key").asText())
                            .put("label", words.label(term.path("key").asText()))
                            .put("events", term.path("doc_count").asLong()));
        }
        addUndeclared(entry, declarations.of(declarations.all(), name), events);
        return entry;
    }

    private void addUndeclared(ObjectNode entry, CompiledTimeline policy, Query events) {
        ArrayNode undeclared = entry.put("undeclaredEvents", 0).putArray("undeclared");
        long now = policy.timeline().now(System.currentTimeMillis());
        Patience patience = Patience.of(PATIENCE);
        entry.put("unexamined", Uses.visit(indices, events, MAX_USES, use -> {
            if (isDeclared(EventJson.within(use.sample()).terms(), policy, now, patience)) {
                return;
            }
            entry.put("undeclaredEvents", entry.path("undeclaredEvents").asLong() + use.events());
            if (undeclared.size() < MAX_UNDECLARED) {
                Terms terms = ResultJson.terms(use.sample());
                undeclared
                        .addObject()
                        .put("text", StringUtils.capitalize(words.use(terms)))
                        .put("detail", words.conditions(terms, true))
                        .put("events", use.events())
                        .put("violations", use.violations())
                        .put("last", use.last());
            }
        }));
    }

    private boolean isDeclared(Terms stated, CompiledTimeline policy, long now, Patience patience) {
        try {
            return engine.judge().isDeclared(stated, policy, now, patience);
        } catch (Patience.Exhausted e) {
            return false;
        }
    }
}
