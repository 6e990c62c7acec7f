import { json, readLines, send } from "../api.js";
import { element, fill } from "../dom.js";
import { count, formatNumber } from "../format.js";
import { field, fieldGrid, form, input } from "../forms.js";
import { policyFields, policyOf } from "../policy/fields.js";
import { sentence } from "../policy/words.js";
import { explainToController, subjectLink } from "../results/explanation.js";
import { verdict } from "../results/reasons.js";
import { card, heading, note, row } from "../widgets.js";

/** @import { Policy, Result } from "../types.js" */

const SHOWN = 50;

export function trial() {
  const answer = element("div", { "aria-live": "polite" });
  const scope = fieldGrid(
    field("Subject (optional)", input("subject")),
    field("Application (optional, with a subject)", input("process")),
  );
  const question = form([policyFields(), scope], "Try it", async (values) => {
    fill(answer);
    const policy = policyOf(values);
    fill(answer, card("Answer", values.subject ? await check(policy, values) : await audience(policy)));
  });
  return [
    heading(
      "Try a policy",
      "Who permits a use of data now? Name a subject to see why, or why not. No event is recorded.",
    ),
    element("div", { class: "card" }, question),
    answer,
  ];
}

/**
 * @param {Policy} policy
 * @param {Record<string, string>} values
 */
async function check(policy, { subject, process }) {
  /** @type {Result} */
  const result = await json("v1/check", {
    method: "POST",
    body: { ...policy, userID: subject, process: process || undefined },
  });
  return [row(verdict(result)), ...explainToController(result)];
}

/** @param {Policy} policy */
async function audience(policy) {
  /** @type {string[]} */
  const first = [];
  let total = 0;
  await readLines(await send("v1/audience", { method: "POST", body: policy }), (line) => {
    if (++total <= SHOWN) {
      first.push(JSON.parse(line).userID);
    }
  });
  return [
    element(
      "p",
      { class: "figure" },
      total ? `${count(total, "subject permits", "subjects permit")} this` : "Nobody permits this",
    ),
    note(sentence(policy)),
    row(first.map(subjectLink), total > SHOWN && `and ${formatNumber(total - SHOWN)} more`),
  ];
}
