import { element } from "../dom.js";
import { ask, field, fieldGrid, input, valuesOf } from "../forms.js";
import { attributeFields, policyFields, policyOf } from "../policy/fields.js";
import { sentence } from "../policy/words.js";
import { note } from "../widgets.js";
import { add, remove, withdraw } from "./changes.js";

/** @import { Policy, Version } from "../types.js" */

/** @param {string} subject */
export function askToGrant(subject) {
  const until = field("Last day (optional)", input("until", { type: "date" }));
  const content = [
    note("Say what may be done with the data. Consent can be withdrawn at any time."),
    ...withPreview(policyFields()),
    until,
  ];
  return ask("Give consent", content, "I consent", (values) => {
    const policy = policyOf(values);
    const expires = values.until ? new Date(`${values.until}T24:00`).toISOString() : undefined;
    return add(subject, "simplePolicies", policy, { notice: sentence(policy), expires });
  });
}

/** @param {string} subject */
export function askToObject(subject) {
  const content = [
    note(
      "An objection overrules consent. A contract, a legal obligation or a vital interest overrides it, but never for marketing.",
    ),
    ...withPreview(fieldGrid(attributeFields({ blank: "Any" }))),
  ];
  return ask("Object to a use", content, "I object", async (values) => {
    const policy = policyOf(values);
    if (Object.keys(policy).length === 0) {
      throw new Error("Choose at least one thing to object to, such as a purpose.");
    }
    await add(subject, "objections", policy, { notice: sentence(policy) });
  });
}

/**
 * @param {string} subject
 * @param {Version} version
 * @param {Policy} policy
 * @param {boolean} endsOthers
 */
export function askToWithdraw(subject, version, policy, endsOthers) {
  const content = [
    quote(policy),
    note("From now on, this consent no longer allows it."),
    endsOthers && element("p", {}, "This is the general consent: withdrawing it ends the other consents too."),
  ];
  return ask("Withdraw this consent?", content, "Withdraw", () => remove(subject, version, "simplePolicies", policy));
}

/** @param {string} subject */
export function askToWithdrawAll(subject) {
  const content = [note("Every consent ends now. Objections stay in force.")];
  return ask("Withdraw all consent?", content, "Withdraw all", () => withdraw(subject));
}

/**
 * @param {string} subject
 * @param {Version} version
 * @param {Policy} policy
 */
export function askToLift(subject, version, policy) {
  const content = [quote(policy), note("It is allowed again wherever a consent or another legal basis covers it.")];
  return ask("Lift this objection?", content, "Lift", () => remove(subject, version, "objections", policy));
}

/** @param {Policy} policy */
function quote(policy) {
  return element("p", { class: "grounds" }, sentence(policy));
}

/** @param {HTMLElement} fields which are followed by what they say, in words */
function withPreview(fields) {
  const preview = element("p", { class: "grounds", "aria-live": "polite" });
  fields.addEventListener("input", () => {
    preview.textContent = sentence(policyOf(valuesOf(/** @type {HTMLFormElement} */ (fields.closest("form")))));
  });
  return [fields, preview];
}
