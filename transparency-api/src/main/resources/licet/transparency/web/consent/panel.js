import { json, subjectPath, withQuery } from "../api.js";
import { element } from "../dom.js";
import { formatEnd } from "../format.js";
import { t } from "../language.js";
import { sentence, wordsFor } from "../policy/words.js";
import { action, announce, caption, card, columns, empty, note, region, row } from "../widgets.js";
import { inForce } from "./changes.js";
import { askToGrant, askToLift, askToObject, askToWithdraw, askToWithdrawAll } from "./dialogs.js";
import { versionHistory } from "./history.js";

/** @import { Explained, Person, Policy, Standing, Version } from "../types.js" */
/** @typedef {(label: string, dialog: () => Promise<boolean>, outcome: string, style?: "primary") => HTMLElement} Change */

const WHY_NONE = new Map([
  ["withdrawn", t("No consent is in force: it was withdrawn.")],
  ["expired", t("No consent is in force: it has expired.")],
  ["unreadable-consent", t("No consent is in force: the latest one could not be read.")],
]);

/**
 * What a subject has consented and objected to, the means to change it, and its history.
 * @param {Person} person
 * @param {() => unknown} [changed]
 */
export function consentPanel(person, changed) {
  /** @type {Change} */
  const change = (label, dialog, outcome, style) =>
    action(
      label,
      async () => {
        if (await dialog()) {
          announce(outcome);
          changed?.();
          await panel.reload();
        }
      },
      style,
    );
  const panel = region(async () => {
    const path = `${subjectPath(person.subject)}/consent`;
    const [standing, { items }, { waiting }] = await Promise.all([
      json(path),
      json(`${path}/history`),
      json(withQuery("v1/erasures", { subject: person.subject })),
    ]);
    const request = waiting && {
      timestamp: waiting.requestedAt,
      meaning: {
        title: t("Erasure requested"),
        changes: [{ kind: "ended", text: t("It waits for a legal hold to be lifted."), detail: "" }],
      },
    };
    const history = request
      ? [...items, request].sort((a, b) => +new Date(a.timestamp) - +new Date(b.timestamp))
      : items;
    return columns(
      element(
        "div",
        { class: "stack" },
        await Promise.all([consents(person, standing, items, change), objections(person, standing, change)]),
      ),
      card(t("History"), versionHistory(history, person.subject)),
    );
  });
  return panel;
}

/**
 * @param {Person} person
 * @param {Standing} standing
 * @param {Explained[]} history
 * @param {Change} change
 */
async function consents(person, standing, history, change) {
  const entries = standing.versions.flatMap((version) =>
    inForce(standing, version).simplePolicies.map((policy) => {
      const { except, objected } = standing.grants[standing.simplePolicies.indexOf(policy)];
      return entry(
        policy,
        version,
        change(t("Withdraw"), () => askToWithdraw(person, policy), t("Consent withdrawn.")),
        [
          ...except.map(async (scope) => t("Withdrawn: {0}", await sentence(scope))),
          ...objected.map(async (scope) => t("Overruled by the objection to: {0}", await sentence(scope))),
        ],
      );
    }),
  );
  const ever = history.some(({ simplePolicies, unreadable }) => simplePolicies.length > 0 || unreadable);
  return card(
    t("Consents in force"),
    standing.restricted && note(t("Processing is restricted, so these allow nothing until that is lifted.")),
    entries.length
      ? element("div", { class: "entries" }, await Promise.all(entries))
      : empty((ever && WHY_NONE.get(standing.status)) || t("No consent has been given.")),
    row(
      change(
        person.own ? t("Give consent") : t("Record a consent"),
        () => askToGrant(person),
        t("Consent recorded."),
        "primary",
      ),
      entries.length > 1 && change(t("Withdraw all"), () => askToWithdrawAll(person), t("All consent withdrawn.")),
    ),
  );
}

/**
 * @param {Person} person
 * @param {Standing} standing
 * @param {Change} change
 */
async function objections(person, standing, change) {
  const entries = standing.versions.flatMap((version) =>
    inForce(standing, version).objections.map((policy) =>
      entry(
        policy,
        version,
        change(t("Lift"), () => askToLift(person, version, policy), t("Objection lifted.")),
      ),
    ),
  );
  return card(
    t("Objections"),
    entries.length
      ? element("div", { class: "entries" }, await Promise.all(entries))
      : empty(t("There are no objections.")),
    row(
      change(
        person.own ? t("Object to a use") : t("Record an objection"),
        () => askToObject(person),
        t("Objection recorded."),
      ),
    ),
  );
}

/**
 * @param {Policy} policy
 * @param {Version} version
 * @param {HTMLElement} button
 * @param {Promise<string>[]} [limits] what keeps the policy from allowing all that it says
 */
async function entry(policy, { expires }, button, limits = []) {
  const [{ headline, conditions }, ...limited] = await Promise.all([wordsFor("policy", policy), ...limits]);
  button.setAttribute("aria-description", headline);
  const text = caption(headline, conditions, expires !== undefined && formatEnd(expires));
  text.append(...limited.map((limit) => element("small", { class: "bad" }, limit)));
  return element("div", { class: "line" }, text, button);
}
