import { json, send, subjectPath } from "./api.js";
import { element } from "./dom.js";
import { formatTime } from "./format.js";
import { ask, field, input } from "./forms.js";
import { action, announce, card, note, region, row } from "./widgets.js";

/**
 * Whether the processing of a subject's data is restricted, and the means to change that.
 * @param {string} subject
 * @param {() => unknown} [changed]
 */
export function restrictionCard(subject, changed) {
  const path = `${subjectPath(subject)}/restriction`;
  const effect = "Only a legal obligation or a vital interest then allows any use. Consents stay as they are.";
  const panel = region(async () => {
    const { restricted } = await json(`${subjectPath(subject)}/consent`);
    const dialog = restricted
      ? () => askToLift("Lift the restriction?", subject, "Consents and legal bases count again from now on.", path)
      : () => askToPlace("Restrict processing?", subject, effect, "Restrict", path, false);
    return card(
      "Restriction",
      note(restricted ? "Processing is restricted." : `Processing can be restricted for a while. ${effect}`),
      row(change(restricted ? "Lift the restriction" : "Restrict processing…", dialog, changed ?? panel.reload)),
    );
  });
  return panel;
}

/**
 * Whether a subject's records are under a legal hold, and the means to change that.
 * @param {string} subject
 * @param {() => unknown} changed
 */
export function holdCard(subject, changed) {
  const path = `${subjectPath(subject)}/hold`;
  const effect = "A hold keeps these records from being erased or from expiring until it is lifted.";
  return region(async () => {
    const { held, reason, since, erasurePending } = await json(path);
    const lifting = erasurePending ? "The erasure that is waiting is then carried out." : "They can then be erased.";
    const dialog = held
      ? () => askToLift("Lift the legal hold?", subject, lifting, path)
      : () => askToPlace("Place a legal hold?", subject, effect, "Place hold", path, true);
    return card(
      "Legal hold",
      note(held ? `Held since ${formatTime(since)}: ${reason}` : effect),
      erasurePending && note("An erasure has been asked for, and waits for the hold to be lifted."),
      row(change(held ? "Lift the hold" : "Place a hold…", dialog, changed)),
    );
  });
}

/**
 * @param {string} label
 * @param {() => Promise<boolean>} dialog
 * @param {() => unknown} changed
 */
function change(label, dialog, changed) {
  return action(label, async () => {
    if (await dialog()) {
      announce("Recorded.");
      await changed();
    }
  });
}

/**
 * @param {string} title
 * @param {string} subject
 * @param {string} effect
 * @param {string} verb
 * @param {string} path
 * @param {boolean} required whether a reason must be given
 */
function askToPlace(title, subject, effect, verb, path, required) {
  const reason = field(required ? "Reason" : "Reason (optional)", input("reason", { required }));
  return ask(
    title,
    [about(subject), note(`${effect} The reason shows in the history, which the subject can read.`), reason],
    verb,
    (values) => send(path, { method: "PUT", body: { reason: values.reason || undefined } }),
  );
}

/**
 * @param {string} title
 * @param {string} subject
 * @param {string} effect
 * @param {string} path
 */
function askToLift(title, subject, effect, path) {
  return ask(title, [about(subject), note(effect)], "Lift", () => send(path, { method: "DELETE" }));
}

/** @param {string} subject */
export function about(subject) {
  return element("p", {}, "This is about the records of ", element("strong", {}, subject), ".");
}
