package licet.generator;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import licet.generator.Identifiers.Use;
import licet.policy.model.Refusal;
import licet.policy.verdict.Reason;
import licet.policy.vocabulary.Vocabulary;
import org.jspecify.annotations.Nullable;

/**
 * STC-bench's consents and events. Each is a function of the recipe and its own number, so nothing is held for a user,
 * and any event can be made again to verify its result. The right verdict comes from the class hierarchy alone, not from
 * Licet's reasoners. Safe to share between threads.
 */
public final class Scenario {
    /** 1 March 2024, the date of records that are not dated by the clock. */
    public static final long START = MicroWorkload.START;

    private static final long MILLION = 1_000_000;

    /** One change of consent in this many is a withdrawal. */
    private static final int WITHDRAWALS = 4;

    private static final int TRIES_PER_USER = 24;
    private static final int USERS_TRIED = 5_000;
    private static final int[][] NOTHING = {};

    /** A change of a user's consent, which takes effect {@code elapsed} milliseconds after the start. */
    public record Revision(int user, long version, long elapsed) {}

    final List<Dimension> dimensions;
    private final Recipe recipe;
    private final int listLength;
    private final Identifiers identifiers;
    private final List<String> subjects;
    private final List<String> applications;
    private final List<BusinessPolicies.BusinessPolicy> business;

    /**
     * Prepares the terms.
     *
     * @param vocabulary the built-in one
     * @throws Refusal if the recipe cannot be followed
     */
    public Scenario(Vocabulary vocabulary, Recipe recipe) {
        this(vocabulary, recipe, 0);
    }

    /** Unless {@code listLength} is 0, every event lists so many data categories, whatever the consent has. Few such events pass. */
    public Scenario(Vocabulary vocabulary, Recipe recipe, int listLength) {
        this.listLength = listLength;
        this.recipe = recipe;
        identifiers = new Identifiers(recipe.seed());
        dimensions = Dimensions.of(vocabulary, recipe);
        business = recipe.drawing() == Recipe.Drawing.BUSINESS ? BusinessPolicies.over(dimensions) : List.of();
        subjects = recipe.lists().get(ValueLists.USER);
        List<String> listed = recipe.lists().get(ValueLists.PROCESS);
        applications = listed.isEmpty() ? BusinessPolicies.APPLICATIONS : listed;
        if (!subjects.isEmpty() && recipe.users() > subjects.size()) {
            throw new Refusal("--users", "the config lists only " + subjects.size());
        }
        if (!business.isEmpty() && recipe.mostPolicies() > BusinessPolicies.COUNT) {
            throw new Refusal("there are only " + BusinessPolicies.COUNT + " business policies to consent to");
        }
    }

    public Recipe recipe() {
        return recipe;
    }

    public Identifiers identifiers() {
        return identifiers;
    }

    public List<String> applications() {
        return applications;
    }

    public String subject(int user) {
        return subjects.isEmpty() ? identifiers.uuid(Use.USER, user).toString() : subjects.get(user);
    }

    /** The changes of consent are numbered from 0. Everyone starts with version 0. */
    public Revision change(long number) {
        return new Revision(
                (int) (number % recipe.users()), number / recipe.users() + 1, (number + 1) * recipe.changeMillis());
    }

    /**
     * Returns the event with the given number, judged by the consents in force {@code elapsed} milliseconds after the
     * start.
     *
     * @throws Refusal if the value lists leave no way to keep the pass ratio
     */
    public Occurrence event(long number, long elapsed) {
        SplittableRandom random = identifiers.random(Use.EVENT, number);
        Double ratio = recipe.passRatio();
        boolean pass = ratio == null ? random.nextBoolean() : passed(number + 1, ratio) > passed(number, ratio);
        int user = user(number, random);
        // A user who has withdrawn cannot have a permitted event, so the event goes to another user to keep the ratio.
        for (int others = 0; others < USERS_TRIED; others++) {
            int[][] consent = consent(user, version(user, elapsed));
            for (int tries = consent.length == 0 ? TRIES_PER_USER : 1; tries <= TRIES_PER_USER; tries++) {
                Occurrence event = draw(number, user, consent, pass, random);
                if (event.reason().hasConsent() == pass
                        || listLength > 0
                        || (ratio == null && tries == TRIES_PER_USER)) {
                    return event;
                }
            }
            user = random.nextInt(recipe.users());
        }
        throw new Refusal(
                "--pass-ratio",
                "the consents permit " + (pass ? "no" : "every")
                        + " event; give more values, more users or fewer policies");
    }

    /** The policies in a version of a user's consent, each as one grant per dimension. A withdrawal has none. */
    int[][] consent(int user, long version) {
        SplittableRandom random = identifiers.random(Use.CONSENT, (version << 32) + user);
        int size = random.nextInt(recipe.fewestPolicies(), recipe.mostPolicies() + 1);
        if (user == 0) {
            // Someone must always consent, or no event could be permitted.
            size = Math.max(size, Math.min(1, recipe.mostPolicies()));
        } else if (version > 0 && random.nextInt(WITHDRAWALS) == 0) {
            return NOTHING;
        }
        int[][] policies = new int[size][];
        long taken = 0;
        for (int i = 0; i < size; i++) {
            if (business.isEmpty()) {
                policies[i] = new int[dimensions.size()];
                for (int part = 0; part < dimensions.size(); part++) {
                    policies[i][part] = dimensions.get(part).anyGrant(random);
                }
            } else {
                int chosen = random.nextInt(business.size());
                while ((taken & (1L << chosen)) != 0) {
                    chosen = random.nextInt(business.size());
                }
                taken |= 1L << chosen;
                policies[i] = business.get(chosen).grants();
            }
        }
        return policies;
    }

    /** How many of the first events are permitted: the ratio holds, to the nearest event, wherever the output stops. */
    private static long passed(long events, double ratio) {
        return (events * Math.round(ratio * MILLION) + MILLION / 2) / MILLION;
    }

    private int user(long number, SplittableRandom random) {
        int users = recipe.users();
        if (recipe.spread() == Recipe.Spread.UNIFORM) {
            // Each round starts elsewhere, or the same users would always get the permitted events.
            return (int) ((number + (identifiers.hash(Use.ROUND, number / users) >>> 2)) % users);
        }
        // Rejection sampling from the density 1/x.
        while (true) {
            int rank = (int) Math.min(users, Math.pow(users + 1.0, random.nextDouble()));
            if (random.nextDouble() * rank * Math.log1p(1.0 / rank) <= Math.log(2)) {
                return rank - 1;
            }
        }
    }

    private long version(int user, long elapsed) {
        long changes = recipe.changeMillis() == 0 ? 0 : elapsed / recipe.changeMillis();
        return changes > user ? (changes - user - 1) / recipe.users() + 1 : 0;
    }

    /** Draws an event under one of the user's policies if it is to pass, and otherwise one that is likely to fail. */
    private Occurrence draw(long number, int user, int[][] consent, boolean pass, SplittableRandom random) {
        int[] policy = consent.length > 0 && (pass || business.isEmpty())
                ? consent[random.nextInt(consent.length)]
                : business.isEmpty()
                        ? null
                        : business.get(random.nextInt(business.size())).grants();
        // Each bit of strays marks an attribute in which the event departs from the policy. With business policies,
        // most violations instead follow a policy exactly, but not one that the user is known to have agreed to.
        int strays = pass ? 0 : business.isEmpty() || random.nextInt(4) == 0 ? random.nextInt() : 0;
        int[] values = new int[dimensions.size()];
        for (int part = 1; part < values.length; part++) {
            values[part] = value(part, policy, strays, random);
        }
        int[] data = new int[3];
        int count = 0;
        for (int draws = 1 + random.nextInt(data.length); draws > 0; draws--) {
            int category = value(Dimensions.DATA, policy, strays, random);
            if (count == 0 || (category != data[0] && category != data[count - 1])) {
                data[count++] = category;
            }
        }
        data = listLength > 0
                ? dimensions.get(Dimensions.DATA).anyValues(listLength, random)
                : Arrays.copyOf(data, count);
        return new Occurrence(number, user, application(policy, random), data, values, judge(consent, data, values));
    }

    private int value(int part, int @Nullable [] policy, int strays, SplittableRandom random) {
        Dimension dimension = dimensions.get(part);
        return policy == null || (strays & (1 << part)) != 0
                ? dimension.anyValue(random)
                : dimension.valueUnder(policy[part], random);
    }

    private String application(int @Nullable [] policy, SplittableRandom random) {
        for (BusinessPolicies.BusinessPolicy entry : business) {
            if (Arrays.equals(entry.grants(), policy) && applications.contains(entry.application())) {
                return entry.application();
            }
        }
        return applications.get(random.nextInt(applications.size()));
    }

    /** Each data category needs a policy that also covers all the rest. */
    private Reason judge(int[][] consent, int[] data, int[] values) {
        int covered = 0;
        for (int[] policy : consent) {
            int part = 1;
            while (part < values.length && dimensions.get(part).covers(policy[part], values[part])) {
                part++;
            }
            for (int i = 0; part == values.length && i < data.length; i++) {
                covered |= dimensions.get(Dimensions.DATA).covers(policy[Dimensions.DATA], data[i]) ? 1 << i : 0;
            }
        }
        if (consent.length == 0) {
            return Reason.WITHDRAWN;
        }
        return Integer.bitCount(covered) == data.length ? Reason.PERMITTED : Reason.NOT_COVERED;
    }
}
