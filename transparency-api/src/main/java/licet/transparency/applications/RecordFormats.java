package licet.transparency.applications;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.formats.csv.EventCsv;
import licet.formats.csv.ResultCsv;
import licet.policy.model.Attribute;
import licet.transparency.export.HtmlPage;
import org.jspecify.annotations.Nullable;

/** Writes the Article 30 record as a table and as a page. Both have the same rows for each application. */
final class RecordFormats {
    /** One thing that the record says: as it is declared and, where events can show it, as it was observed. */
    private record Row(
            String title, String declared, @Nullable Attribute observed) {
        String declaredIn(JsonNode application) {
            JsonNode value = application.at(declared);
            return value.isArray() ? join(value, JsonNode::asText) : value.asText();
        }

        String observedIn(JsonNode application) {
            return observed == null
                    ? ""
                    : join(
                            application.path("observed").path(observed.key()),
                            term -> term.path("label").asText() + " (" + HtmlPage.number(term.path("events")) + ")");
        }
    }

    private static final List<Row> ROWS = List.of(
            new Row("Owner", "/owner", null),
            new Row("Description", "/description", null),
            new Row("Purposes", "/declared/purpose", Attribute.PURPOSE),
            new Row("Legal bases", "/declared/legalBasis", null),
            new Row("Categories of people", "/subjectCategories", null),
            new Row("Categories of data", "/declared/data", Attribute.DATA),
            new Row("Processing", "/declared/processing", Attribute.PROCESSING),
            new Row("Recipients", "/declared/recipient", Attribute.RECIPIENT),
            new Row("Places and transfers", "/declared/storage", Attribute.STORAGE),
            new Row("Safeguards for transfers", "/safeguards", null),
            new Row("Retention", "/retention", null),
            new Row("Security measures", "/security", null));

    private static final List<String> CONTROLLER =
            List.of("Controller", "Address", "Contact", "Representative", "Data protection officer");

    private RecordFormats() {}

    /** One line for each application, which repeats the controller's details. */
    static void csv(JsonNode head, Iterable<ObjectNode> applications, OutputStream out) throws IOException {
        List<String> header = new ArrayList<>(List.of("Application"));
        ROWS.forEach(row ->
                header.addAll(row.observed == null ? List.of(row.title) : List.of(row.title, row.title + " observed")));
        header.addAll(List.of("Events", "Violations", "Undeclared events", "Undeclared uses", "Events not examined"));
        header.addAll(CONTROLLER);
        out.write((ResultCsv.BYTE_ORDER_MARK + EventCsv.line(header)).getBytes(UTF_8));
        for (JsonNode application : applications) {
            List<String> cells =
                    new ArrayList<>(List.of(application.path("process").asText()));
            ROWS.forEach(row -> cells.addAll(
                    row.observed == null
                            ? List.of(row.declaredIn(application))
                            : List.of(row.declaredIn(application), row.observedIn(application))));
            Stream.of("events", "violations", "undeclaredEvents")
                    .forEach(count -> cells.add(application.path(count).asText()));
            cells.add(join(
                    application.path("undeclared"),
                    use -> use.path("text").asText() + " (" + use.path("detail").asText() + ")"));
            cells.add(application.path("unexamined").asText());
            head.path("controller").forEach(detail -> cells.add(detail.asText()));
            out.write(EventCsv.line(cells).getBytes(UTF_8));
        }
    }

    static void html(JsonNode head, Iterable<ObjectNode> applications, OutputStream out) throws IOException {
        HtmlPage page = new HtmlPage(out, "Record of processing activities");
        page.note("Kept under GDPR Art. 30. What is declared is as of " + HtmlPage.time(head.path("at"), ZoneOffset.UTC)
                + " UTC. What was observed is from "
                + HtmlPage.day(head.path("from").asLong(), ZoneOffset.UTC) + " to "
                + HtmlPage.day(head.path("to").asLong() - 1, ZoneOffset.UTC)
                + ", with the number of events in brackets.");
        page.table(
                List.of(),
                IntStream.range(0, CONTROLLER.size())
                        .mapToObj(i -> List.of(
                                CONTROLLER.get(i),
                                stated(head.path("controller")
                                        .path(Descriptions.OF_CONTROLLER.get(i))
                                        .asText())))
                        .toList());
        for (JsonNode application : applications) {
            page.element("h2", application.path("process").asText());
            page.note("Events: %s. Violations: %s. Shared with others: %s."
                    .formatted(
                            HtmlPage.number(application.path("events")),
                            HtmlPage.number(application.path("violations")),
                            HtmlPage.number(application.path("transfers"))));
            page.table(
                    List.of("Item", "Declared", "Observed"),
                    ROWS.stream()
                            .map(row -> List.of(
                                    row.title, stated(row.declaredIn(application)), row.observedIn(application)))
                            .toList());
            if (!application.path("undeclared").isEmpty()) {
                page.warning("Events outside this application's own policy: "
                        + HtmlPage.number(application.path("undeclaredEvents")));
                page.table(
                        List.of("Undeclared use", "Events", "Violations"),
                        application
                                .path("undeclared")
                                .valueStream()
                                .map(use -> List.of(
                                        use.path("text").asText() + "\n"
                                                + use.path("detail").asText(),
                                        HtmlPage.number(use.path("events")),
                                        HtmlPage.number(use.path("violations"))))
                                .toList());
            }
            if (application.path("unexamined").asLong() > 0) {
                page.warning("Events that were not compared with the policy: "
                        + HtmlPage.number(application.path("unexamined")));
            }
        }
        page.end("End of the record.");
    }

    private static String stated(String text) {
        return text.isEmpty() ? "Not stated" : text;
    }

    private static String join(JsonNode list, Function<JsonNode, String> text) {
        return list.valueStream().map(text).collect(Collectors.joining("; "));
    }
}
