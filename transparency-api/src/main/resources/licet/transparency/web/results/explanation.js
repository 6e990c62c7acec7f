import { withQuery } from "../api.js";
import { element } from "../dom.js";
import { capitalise, formatTime } from "../format.js";
import { ATTRIBUTES, sentence, words } from "../policy/words.js";
import { facts, note } from "../widgets.js";
import { REASONS, reasonName } from "./reasons.js";

/** @import { Grant, Result } from "../types.js" */

/**
 * A verdict's grounds, for the person whose data it was.
 * @param {Result} result
 */
export function explainToSubject(result) {
  const { coveredBy = [], objection, nearest } = result.explanation;
  return [
    element("p", { class: "grounds" }, REASONS.get(result.reason)?.[1]),
    facts([
      ...attributeFacts(result),
      ...coveredBy.flatMap((grant) => grantFact(basisOf(grant), grant)),
      ...grantFact("Your objection", objection),
      ...grantFact("Closest match", nearest),
    ]),
    revision(result),
  ];
}

/**
 * A verdict's grounds, with what a controller needs to follow it up.
 * @param {Result} result
 */
export function explainToController(result) {
  return [
    element("p", { class: "grounds" }, result.explanation.text),
    facts([
      ...attributeFacts(result),
      ["Subject", subjectLink(result.userID)],
      ["Event", [result.eventID, result.type].filter(Boolean).join(" · ")],
      ["Checked", `${formatTime(result.checkedAt)} · ${result.reasoner} reasoner`],
    ]),
    revision(result),
  ];
}

/** @param {string} subject */
export function subjectLink(subject) {
  return element("a", { href: withQuery("#/subjects", { subject }) }, subject);
}

/**
 * What the event states, with the attributes that the nearest policy does not allow marked.
 * @param {Result} result
 * @returns {[string, Node | undefined][]}
 */
function attributeFacts(result) {
  return ATTRIBUTES.map(([attribute, label]) => {
    const value = result[attribute] ?? result.explanation.uncovered?.[attribute];
    const fails = result.explanation.failing?.includes(attribute);
    const text = value && capitalise(words(attribute, value, "and"));
    return [
      label,
      text ? element("span", {}, text, fails && element("strong", { class: "bad" }, " – not covered")) : undefined,
    ];
  });
}

/**
 * @param {string} label
 * @param {Grant | undefined} grant
 * @returns {[string, string][]}
 */
function grantFact(label, grant) {
  return grant?.policy ? [[label, sentence(grant.policy)]] : [];
}

/** @param {Grant} grant */
function basisOf({ policy }) {
  return policy?.legalBasis ? `Legal basis: ${policy.legalBasis.replace("-", " ")}` : "Your consent";
}

/** @param {Result} result */
function revision({ firstVerdict, revisedAt }) {
  return firstVerdict && revisedAt
    ? note(`First judged “${reasonName(firstVerdict.reason)}”, and judged again on ${formatTime(revisedAt)}.`)
    : undefined;
}
