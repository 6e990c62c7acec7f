package licet.consent.sparql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.http.Spool;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.eclipse.rdf4j.common.lang.FileFormat;
import org.eclipse.rdf4j.model.util.Values;
import org.eclipse.rdf4j.query.BooleanQuery;
import org.eclipse.rdf4j.query.GraphQuery;
import org.eclipse.rdf4j.query.MalformedQueryException;
import org.eclipse.rdf4j.query.Query;
import org.eclipse.rdf4j.query.QueryEvaluationException;
import org.eclipse.rdf4j.query.QueryLanguage;
import org.eclipse.rdf4j.query.TupleQuery;
import org.eclipse.rdf4j.query.TupleQueryResultHandler;
import org.eclipse.rdf4j.query.algebra.helpers.AbstractQueryModelVisitor;
import org.eclipse.rdf4j.query.impl.SimpleDataset;
import org.eclipse.rdf4j.query.parser.ParsedOperation;
import org.eclipse.rdf4j.query.parser.ParsedQuery;
import org.eclipse.rdf4j.query.parser.QueryParserUtil;
import org.eclipse.rdf4j.query.resultio.BooleanQueryResultFormat;
import org.eclipse.rdf4j.query.resultio.QueryResultIO;
import org.eclipse.rdf4j.query.resultio.TupleQueryResultFormat;
import org.eclipse.rdf4j.rio.RDFFormat;
import org.eclipse.rdf4j.rio.Rio;

/** The query operation of the SPARQL 1.1 protocol. */
public final class SparqlRoute {
    private static final String DEFAULT_GRAPH = "default-graph-uri";
    private static final String NAMED_GRAPH = "named-graph-uri";
    private static final String READ_ONLY = "this endpoint is read-only; write consents to /v1/consents";

    private static final int MAX_RESULT_BYTES = 1 << 30;

    /** A replica runs one query at a time. */
    private static final long MAX_QUERY_BYTES = Runtime.getRuntime().maxMemory() / 4;

    // The first of each is the default. No writer here holds a whole result in memory.
    private static final List<TupleQueryResultFormat> TABLES = List.of(
            TupleQueryResultFormat.JSON,
            TupleQueryResultFormat.SPARQL,
            TupleQueryResultFormat.CSV,
            TupleQueryResultFormat.TSV);
    private static final List<BooleanQueryResultFormat> BOOLEANS =
            List.of(BooleanQueryResultFormat.JSON, BooleanQueryResultFormat.SPARQL);
    private static final List<RDFFormat> GRAPHS = List.of(RDFFormat.TURTLE, RDFFormat.NTRIPLES, RDFFormat.RDFXML);

    private final RdfMirror store;
    private final int seconds;

    public SparqlRoute(RdfMirror store, Duration timeLimit) {
        this.store = store;
        seconds = (int) Math.max(1, Math.min(Integer.MAX_VALUE, timeLimit.toSeconds()));
    }

    public void addTo(Routes routes) {
        routes.add("getSparql", call -> answer(call, call::queries));
        routes.add("postSparql", call -> answer(call, posted(call)));
    }

    private static Function<String, List<String>> posted(Call call) throws IOException {
        byte[] bytes = call.body().readNBytes(Limits.RECORD_BYTES + 1);
        if (bytes.length > Limits.RECORD_BYTES) {
            throw new Problem(413, "the query is larger than the limit of " + Limits.RECORD_BYTES + " bytes");
        }
        String body = new String(bytes, UTF_8);
        return switch (call.contentType().replaceFirst(";.*", "").strip().toLowerCase(Locale.ROOT)) {
            case "application/sparql-query" -> name -> name.equals("query") ? List.of(body) : call.queries(name);
            case "application/x-www-form-urlencoded" -> name -> formValues(body, name);
            case "application/sparql-update" -> throw new Refusal(READ_ONLY);
            default ->
                throw new Problem(
                        415, "Content-Type: send application/sparql-query, or a form with the field \"query\"");
        };
    }

    private static List<String> formValues(String form, String name) {
        try {
            return Arrays.stream(form.split("&", -1))
                    .filter(pair -> pair.startsWith(name + "="))
                    .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new Refusal(name, "is not URL-encoded");
        }
    }

    private void answer(Call call, Function<String, List<String>> parameters) throws IOException {
        if (!parameters.apply("update").isEmpty()) {
            throw new Refusal(READ_ONLY);
        }
        List<String> texts = parameters.apply("query");
        if (texts.size() != 1) {
            throw new Refusal("query", "must be given once");
        }
        validate(texts.get(0));

        // The client reads the result only once the store is free again, and a query that fails late still gets its
        // error.
        try (Spool spool = new Spool()) {
            String type = run(texts.get(0), parameters, call.accepted(), spool.out());
            call.stream(type, spool.in()::transferTo);
        }
    }

    /** Writes a query's result, and returns its content type. */
    private String run(
            String text, Function<String, List<String>> parameters, List<String> accepted, OutputStream target)
            throws IOException {
        StringBuilder type = new StringBuilder();
        store.query(Duration.ofSeconds(seconds), MAX_QUERY_BYTES, (connection, budget) -> {
            OutputStream out = new BufferedOutputStream(
                    new ThresholdingOutputStream(
                            MAX_RESULT_BYTES,
                            full -> {
                                throw budget.exceeded("has a result of more than the limit of " + MAX_RESULT_BYTES
                                        + " bytes; use LIMIT and OFFSET, or export the consents");
                            },
                            any -> target),
                    1 << 15);
            try {
                Query query = connection.prepareQuery(QueryLanguage.SPARQL, text);
                query.setIncludeInferred(false);
                setDataset(query, parameters);
                type.append(evaluate(query, accepted, out).getDefaultMIMEType());
                out.flush();
            } catch (QueryEvaluationException e) {
                throw new Refusal("query", String.valueOf(e.getMessage()));
            } catch (StackOverflowError e) {
                throw budget.exceeded(
                        "is nested too deeply, or has a regular expression that repeats a group too often");
            }
        });
        return type + "; charset=utf-8";
    }

    /** Refuses anything but a query on this store alone. One is parsed at a time, since a long one takes many megabytes. */
    static synchronized void validate(String text) {
        QuerySize.requireParsable(text);
        ParsedOperation operation;
        try {
            operation = QueryParserUtil.parseOperation(QueryLanguage.SPARQL, text, null);
        } catch (MalformedQueryException | IllegalArgumentException e) {
            throw new Refusal(
                    "query", String.valueOf(e.getMessage()).lines().findFirst().orElse("is not SPARQL"));
        } catch (StackOverflowError e) {
            throw new Refusal("query", "is nested too deeply");
        }
        if (!(operation instanceof ParsedQuery query)) {
            throw new Refusal(text.isBlank() ? "query: is empty" : READ_ONLY);
        }
        QuerySize.requireOptimisable(query.getTupleExpr());
        query.getTupleExpr().visit(new AbstractQueryModelVisitor<Refusal>() {
            @Override
            public void meet(org.eclipse.rdf4j.query.algebra.Service service) {
                throw RdfStore.noFederation();
            }
        });
    }

    private static void setDataset(Query query, Function<String, List<String>> parameters) {
        SimpleDataset dataset = new SimpleDataset();
        try {
            parameters.apply(DEFAULT_GRAPH).stream()
                    .filter(iri -> !iri.isEmpty())
                    .map(Values::iri)
                    .forEach(dataset::addDefaultGraph);
            parameters.apply(NAMED_GRAPH).stream()
                    .filter(iri -> !iri.isEmpty())
                    .map(Values::iri)
                    .forEach(dataset::addNamedGraph);
        } catch (IllegalArgumentException e) {
            throw new Refusal(DEFAULT_GRAPH + " and " + NAMED_GRAPH + " must be IRIs");
        }
        if (!dataset.getDefaultGraphs().isEmpty() || !dataset.getNamedGraphs().isEmpty()) {
            query.setDataset(dataset);
        }
    }

    private static FileFormat evaluate(Query query, List<String> accepted, OutputStream out) throws IOException {
        if (query instanceof TupleQuery select) {
            TupleQueryResultFormat format = negotiate(accepted, TABLES);
            select.evaluate(tableWriter(format, out));
            return format;
        } else if (query instanceof BooleanQuery ask) {
            BooleanQueryResultFormat format = negotiate(accepted, BOOLEANS);
            QueryResultIO.writeBoolean(ask.evaluate(), format, out);
            return format;
        }
        RDFFormat format = negotiate(accepted, GRAPHS);
        ((GraphQuery) query).evaluate(Rio.createWriter(format, out));
        return format;
    }

    static TupleQueryResultHandler tableWriter(TupleQueryResultFormat format, OutputStream out) {
        TupleQueryResultHandler writer = QueryResultIO.createTupleWriter(format, out);
        boolean spreadsheet = format.equals(TupleQueryResultFormat.CSV) || format.equals(TupleQueryResultFormat.TSV);
        return spreadsheet ? new SpreadsheetRows(writer) : writer;
    }

    private static <F extends FileFormat> F negotiate(List<String> types, List<F> formats) {
        for (String accepted : types) {
            for (F format : formats) {
                if (accepted.equals("*/*")
                        || format.hasMIMEType(accepted)
                        || (accepted.endsWith("/*")
                                && format.getDefaultMIMEType().startsWith(accepted.replace("*", "")))) {
                    return format;
                }
            }
        }
        throw new Problem(
                406,
                "Accept: this result can be "
                        + formats.stream().map(FileFormat::getDefaultMIMEType).toList());
    }
}
