package licet.transparency.breach;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import licet.formats.csv.EventCsv;
import licet.formats.csv.ResultCsv;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.policy.verdict.Judge;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import licet.runtime.http.Call;
import licet.runtime.http.Routes;
import licet.runtime.kafka.Cluster;
import licet.subjects.Subjects;
import licet.transparency.query.Choices;
import licet.transparency.query.Filter;
import licet.transparency.store.Backlog;
import licet.transparency.store.Condition;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.People;
import licet.transparency.store.ResultStore;
import org.apache.commons.lang3.function.Failable;

/** {@code GET /v1/exposure}. */
public record ExposureRoute(Cluster cluster, People people, Subjects subjects, Judge judge) {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final String COVERS =
            "This covers only the uses that these applications have logged to Licet in this period, without those that have since been erased or have expired."
                    + " An application may hold data of other people, and other data, than it has logged.";

    public void addTo(Routes routes) {
        routes.add("getExposure", this::expose);
    }

    private void expose(Call call) throws IOException {
        String format =
                Choices.one(call, "format", List.of("json", "csv", "counts")).orElse("json");
        List<String> applications = Filter.names(call, "process");
        Long from = call.time("from").orElse(null);
        Long to = call.time("to").orElse(null);
        if (applications.isEmpty()) {
            throw new Refusal("process", "is needed, once for each application that was breached");
        } else if (from != null && to != null && from >= to) {
            throw new Refusal("to", "must be after \"from\"");
        }
        ResultStore store = people.results();
        store.requireAnswering();
        if (!Backlog.awaitIndexed(cluster, Deadline.in(PATIENCE))) {
            throw new Unavailable(
                    "logged events are still on their way to the index, so people would be missing; ask again");
        }
        subjects.awaitLog();
        store.refresh(List.of(Family.RESULTS));
        for (String name : applications) {
            // A misspelt name must not read as "nobody is affected".
            if (!store.has(Family.RESULTS.where(Condition.is(Field.APPLICATION, name)))) {
                throw new Refusal(
                        "process",
                        Refusal.quote(name) + " has logged no event, so Licet cannot tell whose data it holds");
            }
        }
        Exposure exposure = new Exposure(
                people,
                Family.RESULTS.where(Condition.anyOf(Field.APPLICATION, applications), Condition.during(from, to)),
                judge);
        ObjectNode head = Json.object().put("covers", COVERS).put("from", from).put("to", to);
        applications.forEach(head.putArray("process")::add);
        switch (format) {
            case "counts" -> call.reply(head.set("counts", Json.MAPPER.valueToTree(exposure.run(person -> {}))));
            case "csv" -> call.download("exposure.csv", "text/csv; charset=utf-8", out -> csv(exposure, out));
            default -> call.download("exposure.json", "application/json", out -> json(exposure, head, out));
        }
    }

    /** The generator is never closed, since that would complete the object even after a failure. */
    private static void json(Exposure exposure, ObjectNode head, OutputStream stream) throws IOException {
        JsonGenerator out = Json.ownMapper()
                .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .createGenerator(stream);
        out.writeStartObject();
        for (Map.Entry<String, JsonNode> member : head.properties()) {
            out.writePOJOField(member.getKey(), member.getValue());
        }
        out.writeArrayFieldStart("people");
        Exposure.Totals totals = exposure.run(Failable.asConsumer(out::writePOJO));
        out.writeEndArray();
        out.writePOJOField("counts", totals);
        out.writeEndObject();
        out.flush();
    }

    private static void csv(Exposure exposure, OutputStream out) throws IOException {
        out.write((ResultCsv.BYTE_ORDER_MARK
                        + EventCsv.line(List.of(
                                "userID",
                                "Other IDs",
                                "Logged uses",
                                "Categories of data in those uses",
                                "Special data")))
                .getBytes(UTF_8));
        exposure.run(Failable.asConsumer(person -> out.write(EventCsv.line(List.of(
                        person.userIDs().get(0),
                        String.join(
                                "\n",
                                person.userIDs().subList(1, person.userIDs().size())),
                        Long.toString(person.events()),
                        person.data().stream()
                                .map(term -> exposure.category(term).label())
                                .collect(Collectors.joining(", ")),
                        person.special() ? "yes" : person.possiblySpecial() ? "possibly" : "no"))
                .getBytes(UTF_8))));
    }
}
