package licet.policy.verdict;

import licet.policy.timeline.Standing;

/**
 * A policy that a withdrawal has ended.
 *
 * @param inPart the policy is wider than what was withdrawn, and stays in force for the rest
 */
public record EndedPolicy(Standing.Grant grant, boolean inPart) {}
