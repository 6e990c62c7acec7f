package licet.policy.json;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.language.Language;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.LegalBasis;
import licet.policy.model.Memo;
import licet.policy.model.Policy;
import licet.policy.model.SpecialCondition;
import licet.policy.model.Spl;
import licet.policy.model.Storage;
import licet.policy.model.Terms;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Puts policies and uses into the words of the pages, such as "Analysis of location data for marketing". */
public final class PlainWords {
    /** For the built-in terms whose labels are a lawyer's or an engineer's. */
    private static final Map<String, String> EVERYDAY = Map.of(
            Spelling.iri("svpr:Derive"), "Drawing conclusions",
            Spelling.iri("svpr:Aggregate"), "Pooling",
            Spelling.iri("svr:Ours"), "This organisation and its service providers",
            Spelling.iri("svr:Same"), "Partners who follow the same rules",
            Spelling.iri("svr:OtherRecipient"), "Others who follow their own rules",
            Spelling.iri("svl:OurServers"), "Servers of this organisation or its service providers",
            Spelling.iri("svl:ControllerServers"), "This organisation's servers",
            Spelling.iri("svl:ProcessorServers"), "A service provider's servers");

    private static final Expression.Term DERIVE = new Expression.Term(Spelling.iri("svpr:Derive"));

    private final Vocabulary vocabulary;

    private final Language language;
    private final Memo<String, String> labels = new Memo<>(1 << 18, (term, label) -> term.length() + label.length());
    private final String or;
    private final String and;

    public PlainWords(Vocabulary vocabulary) {
        this(vocabulary, Language.ENGLISH);
    }

    public PlainWords(Vocabulary vocabulary, Language language) {
        this.vocabulary = vocabulary;
        this.language = language;
        or = " " + language.say("or") + " ";
        and = " " + language.say("and") + " ";
    }

    public String label(String term) {
        return labels.get(term, this::lookUp);
    }

    private String lookUp(String term) {
        String own = vocabulary.label(term, language.locale());
        return own != null
                ? own
                : language.say(
                        Objects.requireNonNullElseGet(EVERYDAY.get(Spelling.iri(term)), () -> vocabulary.label(term)));
    }

    /** What a policy allows, for the middle of a sentence. A policy allows one member of a list "or" another. */
    public String policy(Terms terms) {
        return headline(terms, or);
    }

    /** What an event did, which is one member of a list "and" the others. */
    public String use(Terms terms) {
        return headline(terms, and);
    }

    /** What an objection or a withdrawal names. Most name only a purpose. */
    public String scope(Terms terms) {
        Expression purpose = get(terms, Attribute.PURPOSE);
        return purpose != null && terms.with(Attribute.PURPOSE, null).equals(Terms.NONE)
                ? words(purpose, or)
                : policy(terms);
    }

    /** What those three leave out: the recipient, the storage and any further demand. */
    public String conditions(Terms terms, boolean ofUse) {
        StringJoiner parts = new StringJoiner(" · ");
        BiConsumer<String, @Nullable Expression> add = (name, value) -> {
            if (value != null) {
                parts.add(language.say(name, words(value, ofUse ? and : or)));
            }
        };
        add.accept("Seen by: {0}", get(terms, Attribute.RECIPIENT));
        add.accept("Storage: {0}", get(terms, Attribute.STORAGE));
        Expression also = terms.also();
        add.accept("Only if: {0}", also == null ? null : vocabulary.resolve(also));
        return parts.toString();
    }

    /** The same for an application's policy, with its legal basis. */
    public String declaration(Policy policy) {
        return conditions(policy.terms(), false) + " · Legal basis: " + basis(policy);
    }

    /** Such as "contract", or "public task, with the condition public health". */
    public static String basis(Policy policy) {
        LegalBasis basis = policy.legalBasis();
        SpecialCondition condition = policy.condition();
        return ((basis == null ? "consent" : basis.key())
                        + (condition == null ? "" : ", with the condition " + condition.key()))
                .replace('-', ' ');
    }

    /** By its key, the value of each attribute that is stated, for the middle of a sentence. */
    public Map<String, String> attributes(Terms terms, boolean ofUse) {
        Map<String, String> values = new LinkedHashMap<>();
        for (Attribute attribute : Attribute.ALL) {
            Expression value = get(terms, attribute);
            if (value != null) {
                values.put(attribute.key(), words(value, ofUse ? and : or));
            }
        }
        return values;
    }

    /** A bare name has its label only once it is known which attribute's term it is. */
    private @Nullable Expression get(Terms terms, Attribute attribute) {
        Expression value = terms.get(attribute);
        return value == null ? null : value.mapTerms(attribute.property(), vocabulary::resolve);
    }

    /** Each member of one attribute's value. */
    public List<String> members(Terms terms, Attribute attribute) {
        return members(get(terms, attribute));
    }

    private List<String> members(@Nullable Expression value) {
        return value == null
                ? List.of()
                : value.alternatives().stream()
                        .map(member -> StringUtils.capitalize(words(member, or)))
                        .toList();
    }

    /** The places of the storage; empty if none is stated. */
    public String places(Terms terms) {
        Expression storage = get(terms, Attribute.STORAGE);
        if (storage == null) {
            return "";
        }
        Storage places = Storage.of(Storage.placesOf(storage));
        return String.join("; ", members(places == null ? storage : places.location()));
    }

    /** How long the storage lasts; empty if it does not say. Where that differs by place, each place is named with its period. */
    public String periods(Terms terms) {
        Expression storage = get(terms, Attribute.STORAGE);
        if (storage == null) {
            return "";
        }
        Storage one = Storage.of(storage);
        return one == null
                ? (Storage.hasPeriod(storage) ? String.join("; ", members(storage)) : "")
                : StringUtils.capitalize(join(
                        Stream.of(one.duration(), one.days())
                                .filter(Objects::nonNull)
                                .toList(),
                        ", ",
                        or));
    }

    private String headline(Terms terms, String joint) {
        Expression processing = get(terms, Attribute.PROCESSING);
        Expression data = get(terms, Attribute.DATA);
        Expression purpose = get(terms, Attribute.PURPOSE);
        String how = processing == null ? language.say("use") : words(processing, joint);
        String what = data == null ? language.say("data") : words(data, joint);
        String use = DERIVE.equals(processing)
                ? language.say("{0} from {1}", how, what)
                : language.say("{0} of {1}", how, what);
        return purpose == null ? use : language.say("{0} for {1}", use, words(purpose, joint));
    }

    private String words(Expression value, String joint) {
        if (value instanceof Expression.Term term) {
            String label = label(term.name());
            return !language.isEnglish() || (label.length() > 1 && Character.isUpperCase(label.charAt(1)))
                    ? label
                    : StringUtils.uncapitalize(label);
        } else if (value instanceof Expression.AnyOf any) {
            List<Expression> parts = any.parts();
            // Other members than terms may have commas of their own.
            return parts.size() > 2 && parts.stream().allMatch(Expression.Term.class::isInstance)
                    ? join(parts.subList(0, parts.size() - 1), ", ", joint)
                            + joint
                            + words(parts.get(parts.size() - 1), joint)
                    : join(parts, joint, joint);
        } else if (value instanceof Expression.AllOf all) {
            Storage storage = Storage.of(all);
            return storage == null
                    ? join(all.parts(), " " + language.say("that is also") + " ", or)
                    : join(
                            Stream.of(storage.location(), storage.duration(), storage.days())
                                    .filter(Objects::nonNull)
                                    .toList(),
                            ", ",
                            joint);
        } else if (value instanceof Expression.Some some) {
            return (some.property().equals(Spl.HAS_LOCATION) ? "" : label(some.property()) + " ")
                    + words(some.filler(), joint);
        } else if (value instanceof Expression.Interval interval) {
            return interval.property().equals(Spl.DURATION_IN_DAYS)
                    ? days(interval)
                    : label(interval.property()) + " " + span(interval);
        }
        return language.say("a condition written in OWL");
    }

    private String days(Expression.Interval days) {
        String span =
                days.min() <= 1 && days.max() < Long.MAX_VALUE ? language.say("up to {0}", days.max()) : span(days);
        return days.max() == 1 ? language.say("for {0} day", span) : language.say("for {0} days", span);
    }

    private String span(Expression.Interval span) {
        if (span.min() == span.max()) {
            return Long.toString(span.min());
        }
        if (span.min() == Long.MIN_VALUE) {
            return span.max() == Long.MAX_VALUE
                    ? language.say("any number of")
                    : language.say("at most {0}", span.max());
        }
        return span.max() == Long.MAX_VALUE
                ? language.say("at least {0}", span.min())
                : language.say("{0} to {1}", span.min(), span.max());
    }

    private String join(List<Expression> parts, String between, String joint) {
        return parts.stream().map(part -> words(part, joint)).collect(Collectors.joining(between));
    }
}
