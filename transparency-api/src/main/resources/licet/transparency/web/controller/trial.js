import { json, readLines, save, send, withQuery } from "../api.js";
import { element, fill } from "../dom.js";
import { count, formatNumber } from "../format.js";
import { field, fieldGrid, form, input, valuesOf } from "../forms.js";
import { go, remember } from "../navigation.js";
import { attributeFields, daysField, policyOf } from "../policy/fields.js";
import { sentence } from "../policy/words.js";
import { explainToController, subjectLink } from "../results/explanation.js";
import { verdict } from "../results/reasons.js";
import { action, card, dataTable, heading, note, region, row } from "../widgets.js";

/** @import { Policy, Result, Visit } from "../types.js" */

const SHOWN = 50;

/**
 * The form is the address's query, and has an answer only while that says "ask".
 * @param {Visit} visit
 */
export function trial({ query }) {
  const question = form(
    [
      fieldGrid(
        attributeFields({ blank: "Some way", any: true, chosen: query }),
        daysField(query.get("days")),
        field("Subject (optional)", input("subject", { value: query.get("subject") ?? "" })),
        field("Application (optional, with a subject)", input("process", { value: query.get("process") ?? "" })),
      ),
    ],
    "Try it",
    (values) => go(withQuery("#/try", values, { ask: "1" })),
  );
  const values = valuesOf(question);
  const answer = element(
    "div",
    {},
    query.has("ask") &&
      card(
        "Answer",
        region(() => (values.subject ? check(useOf(values), values) : audience(useOf(values)))),
      ),
  );
  question.addEventListener("input", () => {
    fill(answer);
    remember(valuesOf(question));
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
 * Days without a place leave the place open.
 * @param {Record<string, string>} values
 */
function useOf(values) {
  return values.days && !values.storage
    ? { ...policyOf(values), storage: { days: Number(values.days) } }
    : policyOf(values);
}

/** @param {Policy} policy */
function isOpen(policy) {
  const { storage } = policy;
  return (
    Object.keys(policy).length < 5 || (typeof storage === "object" && !Array.isArray(storage) && !storage.location)
  );
}

/**
 * Without an application, what is left open may be in any of the ways in which the list would have this subject.
 * @param {Policy} policy
 * @param {Record<string, string>} values
 */
async function check(policy, values) {
  const { subject, process } = values;
  const listed =
    isOpen(policy) && !process
      ? await (
          await send(withQuery("v1/audience", { missing: "some", subject }), { method: "POST", body: policy })
        ).text()
      : "";
  /** @type {Policy[]} */
  const ways = JSON.parse(listed.split("\n")[0] || "{}").ways ?? [];
  /** @type {Result} */
  const result = await json("v1/check", {
    method: "POST",
    body: { ...(ways[0] ?? policyOf(values)), userID: subject, process: process || undefined },
  });
  const rest = process
    ? "What is left open comes from the application's policy, or else means “any”."
    : ways.length
      ? "This subject permits it in these ways, of which the first is explained above."
      : "This subject permits it in no way.";
  return [
    row(verdict(result)),
    ...(await explainToController(result)),
    isOpen(policy) && note(rest),
    ways.length > 0 &&
      element(
        "ul",
        {},
        (await Promise.all(ways.map(sentence))).map((way) => element("li", {}, way)),
      ),
  ];
}

/** @param {Policy} policy */
async function audience(policy) {
  /** @type {string[]} */
  const lines = [];
  /** @type {Map<string, number>} */
  const ways = new Map();
  let leftOut = 0;
  await readLines(await send("v1/audience?missing=some", { method: "POST", body: policy }), (line) => {
    const item = JSON.parse(line);
    lines.push(`${line}\n`);
    if (item.incomplete) {
      leftOut = item.leftOut;
    } else {
      for (const way of new Set(/** @type {Policy[]} */ (item.ways).map((own) => JSON.stringify(own)))) {
        ways.set(way, (ways.get(way) ?? 0) + 1);
      }
    }
  });
  const total = lines.length - (leftOut > 0 ? 1 : 0);
  const open = isOpen(policy);
  const commonest = [...ways].sort(([, a], [, b]) => b - a).slice(0, SHOWN);
  const [asked, ...named] = await Promise.all([policy, ...commonest.map(([way]) => JSON.parse(way))].map(sentence));
  return [
    element(
      "p",
      { class: "figure" },
      `${total ? count(total, "subject permits", "subjects permit") : "Nobody permits"} this${open ? " in some way" : ""}`,
    ),
    leftOut > 0 &&
      element(
        "p",
        { class: "bad" },
        `This list is incomplete: ${count(leftOut, "subject")} could not be judged in time.`,
      ),
    note(asked),
    open &&
      total > 0 &&
      dataTable(
        ["Way", "Subjects"],
        commonest.map(([, subjects], index) => [named[index], formatNumber(subjects)]),
      ),
    row(
      lines.slice(0, Math.min(total, SHOWN)).map((line) => subjectLink(JSON.parse(line).userID)),
      total > SHOWN && `and ${formatNumber(total - SHOWN)} more`,
    ),
    total > 0 &&
      row(
        action("Download all of them", () => save(new Blob(lines, { type: "application/x-ndjson" }), "audience.jsonl")),
      ),
  ];
}
