import { randomKey, subjectPath } from "../api.js";
import { element, fill } from "../dom.js";
import { dayOf, instantOf } from "../format.js";
import { field, fieldGrid, input, valuesOf } from "../forms.js";
import { t } from "../language.js";
import { about } from "../measures.js";
import { attributeFields, policyFields, policyOf } from "../policy/fields.js";
import { ATTRIBUTES, sentence, wordsFor } from "../policy/words.js";
import { failure, note } from "../widgets.js";
import { askToWrite, recording } from "./changes.js";

/** @import { Person, Policy, Value, Version } from "../types.js" */

const OTHER_BASES = t("Uses that rest on a contract or on the law do not need consent, and go on.");
const NOTHING_ENDS = t("No consent that is in force allows this any more.");

/**
 * @param {Person} person
 * @param {Policy} [earlier] a use to allow again, in place of a choice
 */
export async function askToGrant({ subject, own }, earlier) {
  const add = adder(subject, "simplePolicies");
  const content = [
    !own && about(subject),
    note(
      own
        ? t("Say what may be done with your data. You can withdraw at any time.")
        : t("Record what this person has agreed to."),
    ),
    ...(earlier ? [await quote(earlier)] : withPreview(policyFields())),
    field(t("Last day (optional)"), input("until", { type: "date", min: dayOf(Date.now()), max: "9998-12-31" })),
  ];
  return askToWrite(
    own ? t("Give consent") : t("Record a consent"),
    content,
    own ? t("I consent") : t("Record the consent"),
    (values) => add(earlier ?? policyOf(values), values.until ? instantOf(values.until, "24:00") : undefined),
  );
}

/**
 * @param {Person} person
 * @param {Policy} [scope] in place of a choice
 */
export async function askToObject({ subject, own }, scope) {
  const add = adder(subject, "objections");
  const content = [
    !own && about(subject),
    note(
      t(
        "An objection overrules every consent. A contract, the law or an emergency can still allow a use, but never for marketing.",
      ),
    ),
    ...(scope ? [await quote(scope)] : withPreview(fieldGrid(attributeFields({ blank: t("Any") })))),
  ];
  return askToWrite(
    own ? t("Object to a use") : t("Record an objection"),
    content,
    own ? t("I object") : t("Record the objection"),
    (values) => {
      const policy = scope ?? policyOf(values);
      if (Object.keys(policy).length === 0) {
        throw new Error(t("Choose at least one thing to object to, such as a purpose."));
      }
      return add(policy);
    },
  );
}

/**
 * A way to record one policy or objection under an ID of its own, so that it replaces nothing. Its words are kept as evidence.
 * @param {string} subject
 * @param {"simplePolicies" | "objections"} part
 * @returns {(policy: Policy, expires?: string) => Promise<import("./changes.js").Write>}
 */
function adder(subject, part) {
  const consentID = `web-${randomKey().slice(0, 12)}`;
  return async (policy, expires) =>
    recording(subject, {
      consentID,
      [part]: [policy],
      expires,
      evidence: { channel: "web", notice: await sentence(policy) },
    });
}

/**
 * Takes a scope out of every consent. It writes nothing back, so it cannot undo what another tab has withdrawn.
 * @param {string} subject
 * @param {Policy} scope
 */
function withdrawing(subject, scope) {
  return recording(subject, {
    withdraws: [Object.fromEntries(ATTRIBUTES.map(([attribute]) => [attribute, scope[attribute]]))],
    evidence: { channel: "web" },
  });
}

/**
 * @param {Person} person
 * @param {Policy} policy
 */
export async function askToWithdraw({ subject, own }, policy) {
  const content = [
    !own && about(subject),
    await quote(policy),
    note(t("From now on, no consent allows it. {0}", OTHER_BASES)),
  ];
  return askToWrite(t("Withdraw this consent?"), content, t("Withdraw"), withdrawing(subject, policy), NOTHING_ENDS);
}

/**
 * @param {string} subject who is signed in
 * @param {Value} purpose
 */
export async function askToWithdrawPurpose(subject, purpose) {
  const { headline, attributes } = await wordsFor("policy", { purpose });
  const content = [
    element(
      "p",
      { class: "grounds" },
      t("None of your consents will allow any use for {0}, by any application.", attributes.purpose ?? headline),
    ),
    note(OTHER_BASES),
  ];
  return askToWrite(
    t("Withdraw your consent?"),
    content,
    t("Withdraw"),
    withdrawing(subject, { purpose }),
    NOTHING_ENDS,
  );
}

/** @param {Person} person */
export function askToWithdrawAll({ subject, own }) {
  const content = [
    !own && about(subject),
    note(t("Every consent ends now. Objections stay in force. {0}", OTHER_BASES)),
  ];
  const write = { path: `${subjectPath(subject)}/consent`, method: "DELETE" };
  return askToWrite(
    t("Withdraw all consent?"),
    content,
    t("Withdraw all"),
    write,
    t("No consent is in force any more."),
  );
}

/**
 * @param {Person} person
 * @param {Version} version
 * @param {Policy} objection
 */
export async function askToLift({ subject, own }, { consentID }, objection) {
  const content = [
    !own && about(subject),
    await quote(objection),
    note(t("It is allowed again wherever a consent or another legal basis covers it.")),
  ];
  const write = recording(subject, { consentID, lifts: [objection], evidence: { channel: "web" } });
  return askToWrite(
    t("Lift this objection?"),
    content,
    t("Lift"),
    write,
    t("No consent starts to count again by this."),
  );
}

/** @param {Policy} policy */
async function quote(policy) {
  return element("p", { class: "grounds" }, await sentence(policy));
}

/** @param {HTMLElement} fields which are followed by what they say, in words */
function withPreview(fields) {
  const preview = element("p", { class: "grounds", "aria-live": "polite" });
  let latest = 0;
  fields.addEventListener("input", async () => {
    const turn = ++latest;
    const form = /** @type {HTMLFormElement} */ (fields.closest("form"));
    const content = await sentence(policyOf(valuesOf(form))).catch(failure);
    if (turn === latest) {
      fill(preview, content);
    }
  });
  return [fields, preview];
}
