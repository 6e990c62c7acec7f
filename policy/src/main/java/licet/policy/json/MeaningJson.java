package licet.policy.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.language.Language;
import licet.policy.model.Links;
import licet.policy.model.Measure;
import licet.policy.model.Origin;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.timeline.Meaning;
import licet.policy.vocabulary.Vocabulary;
import org.apache.commons.lang3.StringUtils;

/** Puts what a version changed into words. The pages and a subject's copy show these words, and have none of their own. */
public final class MeaningJson {
    /** One withdrawal can end thousands of policies. */
    private static final int MAX_CHANGES = 100;

    private final PlainWords words;

    private final Language language;

    public MeaningJson(Vocabulary vocabulary) {
        this(vocabulary, Language.ENGLISH);
    }

    /** One that writes in a language. */
    public MeaningJson(Vocabulary vocabulary, Language language) {
        words = new PlainWords(vocabulary, language);
        this.language = language;
    }

    /** A version as a history shows it, with its {@code meaning}. */
    public ObjectNode show(Meaning meaning) {
        Version version = meaning.entry().version();
        ObjectNode shown = (ObjectNode) Json.parseOwn(VersionJson.write(version));
        if (meaning.voided()) {
            shown.put("voided", true);
        }
        ObjectNode said = shown.putObject("meaning").put("title", language.say(title(meaning)));
        ArrayNode changes = said.putArray("changes");
        int all = version.kind() == Version.Kind.APPLICATION
                ? add(changes, "granted", "Declared {0}", meaning.granted(), words::declaration)
                        + add(changes, "ended", "No longer declares {0}", meaning.ended(), words::declaration)
                        + add(changes, "kept", "Still declares {0}", meaning.kept(), words::declaration)
                : add(changes, "granted", "Allowed {0}", meaning.granted())
                        + add(
                                changes,
                                "withdrawn",
                                "Withdrew consent to {0}",
                                scopes(version.isScopedWithdrawal() ? version.withdraws() : List.of()))
                        + add(changes, "ended", "Ended the consent to {0}", meaning.ended())
                        + add(changes, "objected", "Objected to {0}", scopes(meaning.objected()))
                        + add(changes, "lifted", "Lifted the objection to {0}", scopes(meaning.lifted()))
                        + add(changes, "kept", "Still allows {0}", meaning.kept());
        for (String id : version.linked()) {
            String text = switch (requireNonNull(version.links()).type()) {
                case SAME -> "{0} and {1} are one person";
                case SHARED -> "{0} uses {1}, which others may use too";
                case NONE -> "{0} and {1} are no longer linked";
            };
            changes.addObject()
                    .put("kind", "linked")
                    .put("text", language.say(text, version.owner(), id))
                    .put("detail", "");
        }
        if (shown.has("evidence")) {
            String evidence = evidence(shown.get("evidence"));
            if (!evidence.isEmpty()) {
                said.put("evidence", evidence);
            }
        }
        if (all > changes.size()) {
            said.put("changesMore", all - changes.size());
        }
        return shown;
    }

    /** What Licet notes of an answer to a notice is put into words. What a writer stated is quoted. */
    private String evidence(JsonNode evidence) {
        boolean answer = evidence.has("answer") && evidence.has("notice") && evidence.has("choice");
        JsonNode stated = answer ? evidence.path("stated") : evidence;
        List<String> parts = new ArrayList<>();
        if (evidence.path("channel").asText().equals("one-click")) {
            return language.say("Decided with one click on a link");
        }
        if (answer && evidence.path("givenBy").asText().equals("guardian")) {
            parts.add(language.say("Decided by a guardian"));
        }
        if (answer && Stream.of("tcString", "consentMode", "gpc").anyMatch(evidence::has)) {
            parts.add(language.say("Reported by a consent banner or by the browser"));
        }
        if (stated.size() == 1 && stated.path("channel").asText().equals("web")) {
            parts.add(language.say("Decided on a web page"));
        } else if (!stated.isMissingNode()) {
            parts.add(language.say("Evidence: {0}", plain(stated)));
        }
        return String.join(". ", parts);
    }

    /** Any JSON, without its punctuation. */
    private static String plain(JsonNode value) {
        if (value.isObject()) {
            // Earlier pages noted the hash of the version that they had written back, which means nothing to a reader.
            return value.propertyStream()
                    .filter(member -> !member.getKey().equals("amends"))
                    .map(member -> member.getKey() + " " + plain(member.getValue()))
                    .collect(Collectors.joining("; "));
        }
        return value.isArray()
                ? value.valueStream().map(MeaningJson::plain).collect(Collectors.joining(", "))
                : "“" + value.asText() + "”";
    }

    private static List<Policy> scopes(List<Terms> scopes) {
        return scopes.stream().map(Policy::of).toList();
    }

    private int add(ArrayNode changes, String kind, String verb, List<Policy> policies) {
        return add(changes, kind, verb, policies, policy -> words.conditions(policy.terms(), false));
    }

    private int add(
            ArrayNode changes, String kind, String verb, List<Policy> policies, Function<Policy, String> detail) {
        for (Policy policy : policies.subList(0, Math.min(policies.size(), MAX_CHANGES - changes.size()))) {
            changes.addObject()
                    .put("kind", kind)
                    .put("text", language.say(verb, words.scope(policy.terms())))
                    .put("detail", detail.apply(policy));
        }
        return policies.size();
    }

    private String title(Meaning meaning) {
        Version version = meaning.entry().version();
        Measure measure = version.measure();
        if (meaning.voided()) {
            return !version.origin().equals(Origin.NONE)
                    ? "A row of a table changed nothing"
                    : "Replaced before it took effect";
        } else if (version.unreadable()) {
            return "A consent arrived that could not be read, and so allows nothing";
        } else if (version.links() != null) {
            return version.links().type() == Links.Type.NONE
                    ? language.say("IDs unlinked")
                    : language.say("IDs linked");
        } else if (version.isPending()) {
            return "Consent waits to be confirmed";
        } else if (version.isRetirement()) {
            return "Consent ended, since its notice was retired";
        } else if (measure != null) {
            return measure.type() == Measure.Type.HOLD
                    ? (measure.stands() ? "Legal hold placed" : "Legal hold lifted")
                    : measure.stands() ? "Processing restricted" : "Restriction lifted";
        }
        return version.kind() == Version.Kind.CONSENT ? ofConsent(meaning) : ofApplication(meaning);
    }

    private static String ofApplication(Meaning meaning) {
        if (!meaning.entry().version().grants()) {
            return "Policy withdrawn";
        } else if (meaning.kept().isEmpty() && meaning.ended().isEmpty()) {
            return "Policy registered";
        }
        return meaning.granted().isEmpty() && meaning.ended().isEmpty() ? "Policy confirmed" : "Policy changed";
    }

    private String ofConsent(Meaning meaning) {
        Version version = meaning.entry().version();
        List<String> parts = new ArrayList<>();
        if (meaning.gives()) {
            parts.add(
                    meaning.withdraws()
                            ? "consent changed"
                            : meaning.granted().isEmpty() ? "consent confirmed" : "consent given");
        } else if (meaning.withdraws()) {
            parts.add(version.endsEveryGrant() ? "all consent withdrawn" : "consent withdrawn");
        }
        if (!meaning.objected().isEmpty()) {
            parts.add("objection recorded");
        }
        if (!meaning.lifted().isEmpty()) {
            parts.add("objection lifted");
        }
        if (parts.isEmpty()) {
            return version.lifts().isEmpty() ? "Objection confirmed" : "No objection was left to lift";
        }
        return StringUtils.capitalize(
                parts.stream().map(language::say).collect(Collectors.joining(", " + language.say("and") + " ")));
    }
}
