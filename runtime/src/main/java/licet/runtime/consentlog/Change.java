package licet.runtime.consentlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.json.VersionJson;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.policy.notice.Publication;
import licet.runtime.failure.NewerFormat;
import org.jspecify.annotations.Nullable;

/** A record of the {@code consents} topic. */
public sealed interface Change {
    /** The format of every record that does not need a later one. */
    int FORMAT = 1;

    /**
     * The format of a version with {@code withdraws}, a {@code condition}, a measure or an import, of a mark with more than
     * a time, and of a deferred erasure. A process that knows only format 1 stops at it. If it passed over a withdrawal or
     * a kept objection, it would go on permitting.
     */
    int EXTENDED_FORMAT = 2;

    /** The format of a gap, and of a version from a table's row. A process that knows only format 2 stops at it likewise. */
    int LATEST_FORMAT = 3;

    /** A new version of a consent or of an application's policy. */
    record NewVersion(Version version) implements Change {
        /** How its record starts, in each format from the first on.  */
        private static final List<byte[]> OPENINGS =
                List.of(opening(FORMAT), opening(EXTENDED_FORMAT), opening(LATEST_FORMAT));

        private static byte[] opening(int format) {
            return ("{\"format\":" + format + ",\"version\":").getBytes(UTF_8);
        }
    }

    /**
     * A request to judge the events of a time range again.
     *
     * @param from inclusive, in epoch milliseconds
     * @param to exclusive
     * @param reason only the results with this reason; null for all
     */
    record Recheck(long from, long to, @Nullable String reason) implements Change {}

    /**
     * The permanent mark of an erasure. It also stands in the registry, where every process reads it.
     *
     * @param at records dated or received up to this time, inclusive, are erased
     * @param ahead the {@link Version#earliest} times of the versions that were acknowledged before the erasure, but on a
     *     host whose clock was past {@code at}. To move {@code at} that far would drop the subject's new events too.
     * @param objections those that stay in force
     * @param writes keyed hashes by which the subject's erased writes are known when they come again: the names of their
     *     {@link WriteKey}s, and the keys of the rows that they came from
     */
    record Erasure(
            String pseudonym,
            long at,
            List<Long> ahead,
            List<KeptObjection> objections,
            List<String> writes,
            Circumstances circumstances)
            implements Change {
        public Erasure(
                String pseudonym, long at, List<Long> ahead, List<KeptObjection> objections, List<String> writes) {
            this(pseudonym, at, ahead, objections, writes, Circumstances.USUAL);
        }

        public Erasure(String pseudonym, long at) {
            this(pseudonym, at, List.of(), List.of(), List.of());
        }

        /** Two marks of one subject as one. The later says which objections stand, and of two with one time both do. */
        public Erasure merge(Erasure other) {
            long latest = Math.max(at, other.at);
            return new Erasure(
                    pseudonym,
                    latest,
                    Stream.concat(ahead.stream(), other.ahead.stream())
                            .filter(time -> time > latest)
                            .distinct()
                            .toList(),
                    Stream.of(this, other)
                            .filter(mark -> mark.at == latest)
                            .flatMap(mark -> mark.objections.stream())
                            .distinct()
                            .toList(),
                    Stream.concat(writes.stream(), other.writes.stream())
                            .distinct()
                            .toList(),
                    at > other.at || (at == other.at && other.circumstances.equals(Circumstances.USUAL))
                            ? circumstances
                            : other.circumstances);
        }

        /** The versions that count for its subject: those stored ones that it does not cover, and what it keeps. */
        public List<Version> surviving(String subject, Collection<Version> stored) {
            return Stream.of(
                            Stream.of(Version.erasure(subject, at)),
                            objections.stream().map(kept -> kept.version(subject, at)),
                            stored.stream().filter(version -> !coversVersion(version.earliest())))
                    .flatMap(versions -> versions)
                    .toList();
        }

        /** Whether it erases a version of its subject that has this {@link Version#earliest} time. */
        public boolean coversVersion(long earliest) {
            return earliest <= at || ahead.contains(earliest);
        }
    }

    /**
     * What an erasure's receipt says beside the mark's effect, so that it can be given again.
     *
     * @param requestedAt when it was requested, if it had to wait for a hold; otherwise 0
     * @param nothingHeld Licet had no record of the subject
     * @param signed it is of a release that signs receipts, so one without a signature has been changed, and that erases an address in all
     *     of its spellings
     * @param occasion a random number that the marks of one person's IDs share; 0 in the marks of earlier releases
     */
    record Circumstances(long requestedAt, boolean nothingHeld, boolean signed, long occasion) {
        public static final Circumstances USUAL = new Circumstances(0, false, false, 0);
    }

    /**
     * Asks for an erasure, which happens as soon as no legal hold stands. It is one of the subject's records, and is erased with them.
     *
     * @param noDocuments it is certain that no event or refused record is about the subject
     * @param occasion as in {@link Circumstances}
     */
    record ErasureRequest(String subject, long at, boolean noDocuments, long occasion) implements Change {
        public ErasureRequest(String subject, long at) {
            this(subject, at, false, 0);
        }
    }

    /**
     * Says that records of {@code full-policies} expired before they were read or, if they are none, that an operator has dealt with
     * all such records so far.
     *
     * @param at when that was noticed
     */
    record Gap(long at, long records) implements Change {
        public static Gap acknowledgement(long at) {
            return new Gap(at, 0);
        }

        public boolean isAcknowledgement() {
            return records == 0;
        }

        /** What to tell an operator, and a caller who gets no answer because of it. */
        public String problem() {
            return "up to " + records
                    + " records of full-policies expired before a consent store read them, as found at "
                    + Instant.ofEpochMilli(at)
                    + "; they may have been withdrawals, so nothing is permitted until they are sent again and an admin calls DELETE /v1/consents/gap";
        }
    }

    /** The publishing or retiring of a notice's version. All of them are on the first partition, so that they have an order. */
    record Published(Publication publication) implements Change {}

    /** A tombstone, which compaction leaves for a while. */
    record Nothing() implements Change {}

    /** Something that Licet did not write. The indexer reports it; everyone else passes over it. */
    record Foreign(String reason) implements Change {}

    static byte[] write(Version version) {
        boolean extended = !version.withdraws().isEmpty()
                || version.measure() != null
                || version.receipt().imported() != null
                || version.policies().stream().anyMatch(policy -> policy.condition() != null);
        byte[] opening = NewVersion.OPENINGS.get(
                (version.needsThirdFormat() ? LATEST_FORMAT : extended ? EXTENDED_FORMAT : FORMAT) - 1);
        byte[] inner = VersionJson.write(version);
        byte[] record = Arrays.copyOf(opening, opening.length + inner.length + 1);
        System.arraycopy(inner, 0, record, opening.length, inner.length);
        record[record.length - 1] = '}';
        return record;
    }

    static byte[] write(Recheck recheck) {
        ObjectNode record = Json.object().put("format", FORMAT);
        record.putObject("recheck")
                .put("from", recheck.from)
                .put("to", recheck.to)
                .put("reason", recheck.reason);
        return Json.bytes(record);
    }

    static byte[] write(Erasure erasure) {
        boolean extended = !erasure.ahead.isEmpty() || !erasure.objections.isEmpty() || !erasure.writes.isEmpty();
        ObjectNode record = Json.object().put("format", extended ? EXTENDED_FORMAT : FORMAT);
        ObjectNode mark =
                record.putObject("erasure").put("subject", erasure.pseudonym).put("at", erasure.at);
        if (extended) {
            erasure.ahead.forEach(mark.putArray("ahead")::add);
            ArrayNode kept = mark.putArray("kept");
            erasure.objections.forEach(objection -> kept.add(objection.json()));
        }
        if (erasure.circumstances.requestedAt != 0) {
            mark.put("requestedAt", erasure.circumstances.requestedAt);
        }
        if (erasure.circumstances.nothingHeld) {
            mark.put("nothingHeld", true);
        }
        if (erasure.circumstances.signed) {
            mark.put("signed", true);
        }
        if (erasure.circumstances.occasion != 0) {
            mark.put("occasion", erasure.circumstances.occasion);
        }
        if (!erasure.writes.isEmpty()) {
            erasure.writes.forEach(mark.putArray("writes")::add);
        }
        return Json.bytes(record);
    }

    static byte[] write(Publication publication) {
        return Json.bytes(Json.object().put("format", LATEST_FORMAT).set("publication", publication.json()));
    }

    static byte[] write(Gap gap) {
        ObjectNode record = Json.object().put("format", LATEST_FORMAT);
        record.putObject("gap").put("at", gap.at).put("records", gap.records);
        return Json.bytes(record);
    }

    static byte[] write(ErasureRequest request) {
        ObjectNode record = Json.object().put("format", EXTENDED_FORMAT);
        record.putObject("erasureRequest")
                .put("userID", request.subject)
                .put("at", request.at)
                .put("noDocuments", request.noDocuments)
                .put("occasion", request.occasion);
        return Json.bytes(record);
    }

    /**
     * Reads a record's value.
     *
     * @throws NewerFormat if a later release wrote it
     */
    static Change read(byte @Nullable [] value) {
        if (value == null) {
            return new Nothing();
        }
        try {
            // A version is read without a tree, since every service reads every one.
            for (byte[] opening : NewVersion.OPENINGS) {
                if (Arrays.mismatch(value, opening) == opening.length) {
                    return new NewVersion(VersionJson.readOwn(value, opening.length, value.length - 1));
                }
            }
            JsonNode record = Json.parseOwn(value);
            NewerFormat.check(
                    "a record of the consent log", record.path("format").asInt(), LATEST_FORMAT);
            JsonNode erasure = record.path("erasure");
            if (erasure.isObject()) {
                return new Erasure(
                        erasure.path("subject").asText(),
                        erasure.path("at").asLong(),
                        erasure.path("ahead")
                                .valueStream()
                                .map(JsonNode::asLong)
                                .toList(),
                        erasure.path("kept")
                                .valueStream()
                                .map(KeptObjection::read)
                                .toList(),
                        erasure.path("writes")
                                .valueStream()
                                .map(JsonNode::asText)
                                .toList(),
                        new Circumstances(
                                erasure.path("requestedAt").asLong(),
                                erasure.path("nothingHeld").asBoolean(),
                                erasure.path("signed").asBoolean(),
                                erasure.path("occasion").asLong()));
            }
            if (record.has("publication")) {
                return new Published(Publication.read(record.get("publication")));
            }
            JsonNode gap = record.path("gap");
            if (gap.isObject()) {
                return new Gap(gap.path("at").asLong(), gap.path("records").asLong());
            }
            JsonNode request = record.path("erasureRequest");
            if (request.isObject()) {
                return new ErasureRequest(
                        request.path("userID").asText(),
                        request.path("at").asLong(),
                        request.path("noDocuments").asBoolean(),
                        request.path("occasion").asLong());
            }
            JsonNode recheck = record.path("recheck");
            if (recheck.isObject()) {
                return new Recheck(
                        recheck.path("from").asLong(),
                        recheck.path("to").asLong(),
                        recheck.path("reason").textValue());
            }
            return new Foreign("this topic is Licet's own; send consents to full-policies");

        } catch (Refusal e) {
            return new Foreign(e.reason());
        }
    }
}
