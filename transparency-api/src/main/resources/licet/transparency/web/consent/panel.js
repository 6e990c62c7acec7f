import { json, subjectPath } from "../api.js";
import { element } from "../dom.js";
import { formatTime } from "../format.js";
import { conditions, headline, sentence } from "../policy/words.js";
import { action, announce, caption, card, columns, empty, note, region, row } from "../widgets.js";
import { exceptions, inForce } from "./changes.js";
import { askToGrant, askToLift, askToObject, askToWithdraw, askToWithdrawAll } from "./dialogs.js";
import { versionHistory } from "./history.js";

/** @import { Policy, Standing, Version } from "../types.js" */
/** @typedef {(label: string, dialog: () => Promise<boolean>, outcome: string, style?: "primary") => HTMLElement} Change */

const WHY_NONE = new Map([
  ["withdrawn", "No consent is in force: it was withdrawn."],
  ["expired", "No consent is in force: it has expired."],
  ["unreadable-consent", "No consent is in force: the latest one could not be read."],
]);

/**
 * What a subject has consented and objected to, the means to change it, and its history.
 * @param {string} subject
 */
export function consentPanel(subject) {
  /** @type {Change} */
  const change = (label, dialog, outcome, style) =>
    action(
      label,
      async () => {
        if (await dialog()) {
          announce(outcome);
          await panel.reload();
        }
      },
      style,
    );
  const panel = region(async () => {
    const path = `${subjectPath(subject)}/consent`;
    const [standing, { items }] = await Promise.all([json(path), json(`${path}/history`)]);
    return columns(
      element("div", { class: "stack" }, consents(subject, standing, change), objections(subject, standing, change)),
      card("History", versionHistory(items)),
    );
  });
  return panel;
}

/**
 * @param {string} subject
 * @param {Standing} standing
 * @param {Change} change
 */
function consents(subject, standing, change) {
  const entries = standing.versions.flatMap((version) => {
    const policies = inForce(standing, version).simplePolicies;
    const endsOthers = !version.consentID && policies.length === 1 && standing.granting.length > 1;
    return policies.map((policy, index) =>
      entry(
        policy,
        version,
        change("Withdraw", () => askToWithdraw(subject, version, policy, endsOthers), "Consent withdrawn."),
        exceptions(standing, version)[index],
      ),
    );
  });
  return card(
    "Consents in force",
    standing.restricted && note("Processing is restricted, so these allow nothing until that is lifted."),
    entries.length
      ? element("div", { class: "entries" }, entries)
      : empty(WHY_NONE.get(standing.status) ?? "No consent has been given."),
    row(
      change("Give consent", () => askToGrant(subject), "Consent recorded.", "primary"),
      entries.length > 1 && change("Withdraw all", () => askToWithdrawAll(subject), "All consent withdrawn."),
    ),
  );
}

/**
 * @param {string} subject
 * @param {Standing} standing
 * @param {Change} change
 */
function objections(subject, standing, change) {
  const entries = standing.versions.flatMap((version) =>
    inForce(standing, version).objections.map((policy) =>
      entry(
        policy,
        version,
        change("Lift", () => askToLift(subject, version, policy), "Objection lifted."),
      ),
    ),
  );
  return card(
    "Objections",
    entries.length ? element("div", { class: "entries" }, entries) : empty("There are no objections."),
    row(change("Object to a use", () => askToObject(subject), "Objection recorded.")),
  );
}

/**
 * @param {Policy} policy
 * @param {Version} version
 * @param {HTMLElement} button
 * @param {Policy[]} [withdrawn] what has been withdrawn from the policy
 */
function entry(policy, { expires }, button, withdrawn = []) {
  button.setAttribute("aria-description", headline(policy));
  const until = expires !== undefined && `Until ${formatTime(expires)}`;
  const except = withdrawn.map((scope) => `Withdrawn: ${sentence(scope)}`);
  return element("div", { class: "line" }, caption(headline(policy), ...conditions(policy), until, ...except), button);
}
