import { withQuery } from "../api.js";
import { element } from "../dom.js";
import { capitalise, formatTime } from "../format.js";
import { t } from "../language.js";
import { ATTRIBUTES, sentence, wordsFor } from "../policy/words.js";
import { facts, note } from "../widgets.js";
import { REASONS, reasonName } from "./reasons.js";

/** @import { Child } from "../dom.js" */
/** @import { Attribute, Explanation, Grant, Result, Verdict } from "../types.js" */

/**
 * A verdict's grounds, for the person whose data it was.
 * @param {Result} result
 */
export async function explainToSubject(result) {
  const { coveredBy = [], objection, nearest, ended } = result.explanation;
  const [grounds, ...stated] = await Promise.all([
    cause(result),
    attributeFacts(result),
    ...coveredBy.map((grant) => grantFact(basisOf(grant), grant)),
    grantFact(t("Your objection"), objection),
    grantFact(t("What you did allow"), nearest),
    grantFact(t("Your earlier consent"), ended?.grant),
  ]);
  return [element("p", { class: "grounds" }, grounds), facts(stated.flat()), revision(result)];
}

/**
 * Why a use was allowed or not, for the person whose data it was.
 * @param {Verdict} verdict
 */
export async function cause({ reason, explanation: { ended, specialData, neverGranted, periodUnstated, coveredBy } }) {
  if (periodUnstated) {
    return t("Your consent limits how long the data is kept, and no period was stated.");
  }
  const basis = coveredBy?.find(({ policy }) => policy?.legalBasis)?.policy?.legalBasis;
  if (basis) {
    return t("This does not depend on your consent. Its legal basis is: {0}.", t(basis.replace("-", " ")));
  }
  if (ended?.cause === "withdrawn" || ended?.cause === "expired") {
    const when = formatTime(ended.at);
    return ended.cause === "expired"
      ? t("Your consent expired on {0}.", when)
      : ended.grant
        ? t("You withdrew this on {0}.", when)
        : t("You withdrew your consent on {0}.", when);
  }
  if (specialData?.data) {
    const data = capitalise((await wordsFor("use", specialData)).attributes.data ?? t("Data"));
    return t(
      "{0} is specially protected. Using it needs your consent or a condition set by law, and it had neither.",
      data,
    );
  }
  return REASONS.get(neverGranted ? "no-consent" : reason)?.[1];
}

/**
 * A verdict's grounds, with what a controller needs to follow it up.
 * @param {Result} result
 */
export async function explainToController(result) {
  return [
    element(
      "p",
      { class: "grounds" },
      result.explanation.text?.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => formatTime(time)),
    ),
    facts([
      ...(await attributeFacts(result)),
      [t("Subject"), subjectLink(result.userID)],
      [t("Event"), [result.eventID, result.type].filter(Boolean).join(" · ")],
      [
        t("Sent"),
        result.sender && `${formatTime(result.receivedAt ?? result.checkedAt)} · ${result.sender.replace(":", " ")}`,
      ],
      [t("Checked"), t("{0} · {1} reasoner", formatTime(result.checkedAt), result.reasoner)],
    ]),
    revision(result),
  ];
}

/** @param {string} subject */
export function subjectLink(subject) {
  return element("a", { href: withQuery("#/subjects", { subject }) }, subject);
}

/**
 * The event's attributes, with the terms that the nearest policy does not allow marked.
 * @param {Result} result
 * @returns {Promise<[string, Child][]>}
 */
async function attributeFacts(result) {
  const [stated, uncovered] = await Promise.all([
    wordsFor("use", result),
    wordsFor("use", result.explanation.uncovered ?? {}),
  ]);
  return ATTRIBUTES.map(([attribute, label]) => {
    const part = uncovered.attributes[attribute];
    const text = stated.attributes[attribute] ?? part;
    if (!text) {
      return [label, undefined];
    }
    const fault = faultIn(attribute, part === text ? undefined : part, result.explanation);
    const source =
      result.filledIn?.includes(attribute) && element("small", {}, ` ${t("(from the application's policy)")}`);
    return [
      label,
      element("span", {}, capitalise(text), source, fault && element("strong", { class: "bad" }, ` – ${fault}`)),
    ];
  });
}

/**
 * @param {Attribute} attribute
 * @param {string | undefined} part the words for what is not covered, unless that is all of its value
 * @param {Explanation} explanation
 */
function faultIn(attribute, part, { failing, periodUnstated }) {
  if (!failing?.includes(attribute)) {
    return undefined;
  }
  if (attribute === "storage" && periodUnstated) {
    return t("no period was stated");
  }
  return part ? t("not covered: {0}", part) : t("not covered");
}

/**
 * @param {string} label
 * @param {Grant | undefined} grant
 * @returns {Promise<[string, Child][]>}
 */
async function grantFact(label, grant) {
  return grant?.policy ? [[label, await sentence(grant.policy)]] : [];
}

/** @param {Grant} grant */
function basisOf({ policy }) {
  return policy?.legalBasis ? t("Legal basis: {0}", t(policy.legalBasis.replace("-", " "))) : t("Your consent");
}

/** @param {Result} result */
function revision({ firstVerdict, revisedAt }) {
  return firstVerdict && revisedAt
    ? note(t("First judged “{0}”, and judged again on {1}.", reasonName(firstVerdict.reason), formatTime(revisedAt)))
    : undefined;
}
