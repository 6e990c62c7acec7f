package licet.formats.receipt;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.formats.input.ExpansionLimit;
import licet.formats.input.RecordSink;
import licet.policy.json.Json;
import licet.policy.json.Times;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Turns a consent record or receipt into versions: a grant for each time that consent was given, and a withdrawal for each
 * time that it ended. What Licet cannot hold is never widened. It is refused, or left out with a warning.
 */
public final class ConsentRecords {
    static final String STORAGE = "dpv:hasStorageCondition";
    static final List<Map.Entry<String, String>> ATTRIBUTES = List.of(
            Map.entry("data", "dpv:hasPersonalData"),
            Map.entry("processing", "dpv:hasProcessing"),
            Map.entry("purpose", "dpv:hasPurpose"),
            Map.entry("recipient", "dpv:hasRecipient"));

    private static final String PROCESS = "dpv:hasProcess";
    private static final String STATUS = "dpv:hasConsentStatus";
    private static final String TIME = "dpv:isIndicatedAtTime";
    private static final String DURATION = "dpv:hasDuration";
    private static final Set<String> DOCUMENTS = Set.of("ConsentRecord", "ConsentReceipt");
    private static final Set<String> GIVEN = Set.of("ConsentGiven", "RenewedConsentGiven");
    private static final Set<String> ENDED =
            Set.of("ConsentWithdrawn", "ConsentRevoked", "ConsentRefused", "ConsentInvalidated", "ConsentExpired");
    private static final Set<String> UNDECIDED = Set.of("ConsentRequested", "ConsentRequestDeferred", "ConsentUnknown");

    /** What a process may say. Anything else could narrow it in a way that Licet would miss. */
    private static final Pattern PROCESS_KEYS = Pattern.compile(
            "@id|@type|(dct|rdfs|skos|schema):.*|dpv:has(PersonalData|Processing|Purpose|Recipient|StorageCondition|LegalBasis"
                    + "|DataController|DataProcessor|Jurisdiction|ApplicableLaw|Service|Identifier|Name|Notice|Right|Necessity|DataSource|ConsentControl|ImpactAssessment)");

    private final long line;
    private final Compact compact;
    private final @Nullable ZoneId zone;
    private final RecordSink sink;
    private final ExpansionLimit unfolding;

    private ConsentRecords(
            long line, JsonNode document, @Nullable ZoneId zone, RecordSink sink, ExpansionLimit unfolding) {
        this.line = line;
        this.zone = zone;
        this.sink = sink;
        this.unfolding = unfolding;
        compact = new Compact(document);
    }

    /** Whether an object's {@code @type} is that of a record or a receipt. */
    public static boolean isOne(JsonNode object) {
        return object.has("@type") && !Collections.disjoint(Compact.types(object), DOCUMENTS);
    }

    /** Hands the versions to a sink. A grant that is refused keeps no withdrawal from being read. */
    public static void read(
            long line, JsonNode document, @Nullable ZoneId zone, RecordSink sink, ExpansionLimit unfolding) {
        if (ConsentReceipt.isOwn(document)) {
            sink.record(line, ConsentReceipt.provenVersion(document));
            return;
        }
        List<JsonNode> records = Compact.types(document).contains("ConsentReceipt")
                ? Compact.values(document.path(ConsentReceipt.RECORDS))
                : List.of(document);
        if (records.isEmpty()) {
            throw new Refusal(ConsentReceipt.RECORDS, "is missing, so this receipt holds no record");
        }
        ConsentRecords reader = new ConsentRecords(line, document, zone, sink, unfolding);
        records.forEach(record -> reader.guarded(() -> reader.record(record)));
    }

    private void guarded(Runnable step) {
        try {
            step.run();
        } catch (Refusal e) {
            sink.refused(line, e.reason());
        }
    }

    private void record(JsonNode record) {
        List<JsonNode> statuses = statuses(record);
        boolean given = statuses.stream().anyMatch(status -> is(status, GIVEN));
        for (JsonNode status : statuses) {
            guarded(() -> {
                if (is(status, ENDED)) {
                    withdraw(record, status, given);
                } else if (is(status, GIVEN)) {
                    emit(grant(record, status));
                } else if (is(status, UNDECIDED)) {
                    sink.passedOver(line, "a consent that was only requested, or is unknown, was passed over");
                } else {
                    throw new Refusal(
                            STATUS,
                            Refusal.quote(String.join(", ", Compact.types(status)))
                                    + " is not a status of DPV, such as dpv:ConsentGiven");
                }
            });
        }
    }

    /** An earlier form of the guide names the current status, and has the events as parts. */
    private static List<JsonNode> statuses(JsonNode record) {
        List<JsonNode> statuses = new ArrayList<>();
        Compact.values(record.path("dct:hasPart")).stream()
                .filter(part -> is(part, GIVEN) || is(part, ENDED))
                .forEach(statuses::add);
        Set<String> timed =
                statuses.stream().flatMap(part -> Compact.types(part).stream()).collect(Collectors.toSet());
        Compact.values(record.path(STATUS)).stream()
                .filter(status -> status.has(TIME) || !is(status, timed))
                .forEach(statuses::add);
        if (statuses.isEmpty()) {
            throw new Refusal(STATUS, "is missing");
        }
        return statuses;
    }

    private static boolean is(JsonNode status, Set<String> types) {
        return !Collections.disjoint(Compact.types(status), types);
    }

    /** What every version of a record has. */
    private static ObjectNode version(JsonNode record, JsonNode status) {
        if (record.has("dpv:hasProhibition")) {
            throw new Refusal(
                    "dpv:hasProhibition",
                    "cannot be imported without the receipt's proof; send it as a consent's \"objections\"");
        }
        ObjectNode version = Json.object();
        if (record.has("dpv:hasDataSubject")) {
            String subject = Compact.identifier(record.get("dpv:hasDataSubject"));
            if (subject == null) {
                throw new Refusal(
                        "dpv:hasDataSubject",
                        "must be one subject's ID, or an object with a \"dct:identifier\" or an \"@id\"");
            }
            version.put("userID", subject);
        }
        String id = Compact.identifier(record);
        if (id != null && !id.startsWith(ConsentReceipt.VERSION)) {
            version.put("consentID", id);
        }
        return status.has(TIME)
                ? version.put("timestamp", Objects.requireNonNullElse(Compact.text(status.get(TIME)), ""))
                : version;
    }

    /** If the record lacks the grant, that may have come under another ID, so the purposes are withdrawn too. */
    private void withdraw(JsonNode record, JsonNode status, boolean given) {
        ArrayNode purposes = Json.MAPPER.createArrayNode();
        if (!given) {
            processes(record)
                    .forEach(process -> purposes.addAll(
                            compact.terms("dpv:hasPurpose", property(record, process, "dpv:hasPurpose"))));
        }
        ObjectNode version = version(record, status);
        if (purposes.isEmpty() || version.has("consentID")) {
            emit(version);
        }
        if (!purposes.isEmpty()) {
            ObjectNode scoped = version.deepCopy().without("consentID");
            scoped.putArray("withdraws").addObject().set("purpose", purposes);
            emit(scoped);
        }
    }

    private ObjectNode grant(JsonNode record, JsonNode status) {
        ObjectNode version = version(record, status);
        if (!version.has("timestamp")) {
            throw new Refusal(STATUS + "." + TIME, "is missing; a consent needs the time at which it was given");
        }
        ArrayNode policies = version.putArray("simplePolicies");
        processes(record).forEach(process -> policy(record, process).ifPresent(policies::add));
        if (policies.isEmpty()) {
            throw new Refusal(PROCESS, "no process is left that Licet can hold");
        }
        if (status.has(DURATION)) {
            version.put(
                    "expires",
                    expiry(status.get(DURATION), version.get("timestamp").asText()));
        }
        ObjectNode evidence =
                version.putObject("evidence").put("format", "ISO/IEC TS 27560").set("status", status);
        Stream.of("@id", "dpv:hasNotice", "dpv:hasDataController")
                .filter(record::has)
                .forEach(key -> evidence.set(key.replace("@id", "record"), record.get(key)));
        return version;
    }

    /** A record without processes describes one itself. */
    private static List<JsonNode> processes(JsonNode record) {
        return record.has(PROCESS) ? Compact.values(record.get(PROCESS)) : List.of(Json.object());
    }

    /** What a record says holds for each process that does not say otherwise. */
    private static JsonNode property(JsonNode record, JsonNode process, String name) {
        return process.has(name) ? process.get(name) : record.path(name);
    }

    private Optional<JsonNode> policy(JsonNode record, JsonNode process) {
        if (process.has("exactly")) {
            return Optional.of(process.get("exactly"));
        }
        process.fieldNames().forEachRemaining(key -> {
            if (!PROCESS_KEYS.matcher(key).matches()) {
                throw new Refusal(
                        PROCESS,
                        "Licet cannot hold " + Refusal.quote(key) + ", and to leave it out could widen the consent");
            }
        });
        for (JsonNode basis : Compact.values(property(record, process, "dpv:hasLegalBasis"))) {
            if (Compact.types(basis).stream().noneMatch(type -> type.matches(".*(Consent|A6-1-a.*|A9-2-a)"))) {
                throw new Refusal(
                        "dpv:hasLegalBasis", "is not consent; register another basis in the application's policy");
            }
        }
        // The standard makes operations optional. A record that names no recipient allows none but the controller.
        ObjectNode policy = Json.object().put("processing", "spl:AnyProcessing").put("recipient", "svr:Ours");
        for (Map.Entry<String, String> attribute : ATTRIBUTES) {
            ArrayNode terms = compact.terms(attribute.getValue(), property(record, process, attribute.getValue()));
            if (!terms.isEmpty()) {
                policy.set(attribute.getKey(), terms);
            } else if (!policy.has(attribute.getKey())) {
                throw new Refusal(attribute.getValue(), "is missing, and Licet does not take that to mean any");
            }
        }
        return storage(property(record, process, STORAGE)).map(storage -> policy.set("storage", storage));
    }

    /** Empty if the period is not a length of time. */
    private Optional<ObjectNode> storage(JsonNode conditions) {
        ArrayNode locations = Json.MAPPER.createArrayNode();
        ObjectNode storage = Json.object().set("location", locations);
        for (JsonNode condition : Compact.values(conditions)) {
            // How long deleting may take, or restoring, is not how long data is kept.
            if (is(condition, Set.of("StorageDeletion", "StorageRestoration"))) {
                continue;
            }
            locations.addAll(compact.terms("dpv:hasLocation", condition.path("dpv:hasLocation")));
            JsonNode duration = condition.path(DURATION);
            Period period = period(duration);
            if (period != null) {
                storage.put(
                        "days",
                        Math.min(fewestDays(period), storage.path("days").asLong(Long.MAX_VALUE)));
            } else if (!duration.isMissingNode() && !is(duration, Set.of("EndlessDuration"))) {
                sink.warning(
                        line,
                        "a process was left out, and so is not permitted: its storage lasts "
                                + Refusal.quote(Objects.requireNonNullElse(Compact.text(duration), duration.toString()))
                                + ", which is no period such as P6M");
                return Optional.empty();
            }
        }
        if (locations.isEmpty()) {
            throw new Refusal(STORAGE, "has no \"dpv:hasLocation\", and Licet does not take that to mean any");
        }
        return Optional.of(storage);
    }

    private static @Nullable Period period(JsonNode duration) {
        String text = Compact.text(duration);
        return text != null && text.matches("P(?=\\d)(\\d{1,3}Y)?(\\d{1,4}M)?(\\d{1,5}W)?(\\d{1,6}D)?")
                ? Period.parse(text)
                : null;
    }

    /** Months differ in length, and a consent must not grow by that. */
    private static long fewestDays(Period period) {
        return Stream.iterate(LocalDate.of(2001, 1, 1), month -> month.plusMonths(1))
                .limit(48)
                .mapToLong(start -> ChronoUnit.DAYS.between(start, start.plus(period)))
                .min()
                .orElseThrow();
    }

    private @Nullable String expiry(JsonNode duration, String from) {
        Period period = period(duration);
        if (period != null) {
            return Instant.ofEpochMilli(Times.parse(TIME, from, zone))
                    .atZone(Objects.requireNonNullElse(zone, ZoneOffset.UTC))
                    .plus(period)
                    .toInstant()
                    .toString();
        }
        if (is(duration, Set.of("EndlessDuration"))) {
            return null;
        }
        String until = Compact.text(duration);
        if (until == null || !is(duration, Set.of("UntilTimeDuration"))) {
            throw new Refusal(STATUS + "." + DURATION, "must be a period such as P12M, or a dpv:UntilTimeDuration");
        }
        return until;
    }

    private void emit(ObjectNode version) {
        unfolding.add(version.toString().length());
        sink.record(line, version);
    }
}
