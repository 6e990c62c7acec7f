import { json, tagged, withQuery } from "../api.js";
import { versionHistory } from "../consent/history.js";
import { element } from "../dom.js";
import { capitalise, count, formatNumber } from "../format.js";
import { field, form, input } from "../forms.js";
import { go } from "../navigation.js";
import { pagedList } from "../paging.js";
import { wordsFor } from "../policy/words.js";
import { action, badge, caption, card, columns, dataTable, empty, heading, note, region, row } from "../widgets.js";
import { detailsForm } from "./details.js";
import { policyEditor } from "./editor.js";

/** @import { Policy, Visit } from "../types.js" */
/**
 * @typedef {{ process: string, owner: string, events: number, violations: number, simplePolicies: Policy[],
 *   declared: Record<string, string[]>, observed: Record<string, { label: string, events: number }[]>,
 *   undeclared: { id: string, text: string, detail: string, events: number, violations: number }[], unexamined: number }} Application
 */

const LIST = "v1/records-of-processing/applications";

const DETAILS = [
  ["owner", "Owner"],
  ["description", "Description"],
  ["subjectCategories", "Categories of people"],
  ["safeguards", "Safeguards for transfers"],
  ["retention", "Retention"],
  ["security", "Security measures"],
];

const COMPARED = [
  ["purpose", "Purposes"],
  ["data", "Data"],
  ["processing", "Processing"],
  ["recipient", "Recipients"],
  ["storage", "Storage"],
];

/** @param {Visit} visit */
export function applications({ query }) {
  const name = query.get("name");
  if (name) {
    const back = element("a", { href: "#/applications" }, "All applications");
    return query.has("edit")
      ? [
          heading(`Policy of ${name}`, "Say what it does with personal data, and on which legal basis.", back),
          policyEditor(name),
        ]
      : [
          heading(name, "What it declares, and what it was seen to do in the last 12 months.", back),
          region(() => dossier(name)),
        ];
  }
  const register = form(
    [field("Name in its events", input("name", { required: true }))],
    "Register an application",
    (values) => go(withQuery("#/applications", values, { edit: "1" })),
  );
  register.className = "row";
  return [
    heading("Applications", "What each one has declared that it does, and on which legal basis.", register),
    card("By name", pagedList(LIST, {}, entry, "No application has sent an event or registered a policy yet.")),
  ];
}

/** @param {Application} application */
function entry({ process, owner, events, violations, simplePolicies, declared }) {
  return element(
    "a",
    { class: "line", href: withQuery("#/applications", { name: process }) },
    caption(
      process,
      `${count(events, "event")}, ${count(violations, "violation")}`,
      declared.purpose.join(", "),
      owner,
    ),
    simplePolicies.length ? badge("Registered", "good") : badge("No policy", "bad"),
  );
}

/** @param {string} name */
async function dossier(name) {
  const path = `${LIST}/${encodeURIComponent(name)}`;
  // The period is fixed, so that a list which is opened from here has the same count.
  const now = Math.ceil(Date.now() / 1_000) * 1_000;
  const period = { from: new Date(now - 365 * 86_400_000).toISOString(), to: new Date(now).toISOString() };
  /** @type {[Application, { items: import("../types.js").Explained[] }]} */
  const [application, history] = await Promise.all([
    tagged(withQuery(path, period)),
    json(`v1/applications/${encodeURIComponent(name)}/policy/history`),
  ]);
  const { simplePolicies, declared, observed, undeclared, unexamined, events, violations } = application;
  const details = detailsForm(path, DETAILS, application, "Save the details");
  return [
    card(
      "Policy",
      simplePolicies.length
        ? element("div", { class: "entries" }, await Promise.all(simplePolicies.map(policyLine)))
        : note("No policy is in force, so its events must say everything themselves."),
      row(
        action(
          simplePolicies.length ? "Change the policy" : "Register a policy",
          () => go(withQuery("#/applications", { name, edit: "1" })),
          "primary",
        ),
      ),
    ),
    card(
      "Undeclared uses",
      undeclared.length
        ? element(
            "div",
            { class: "entries" },
            undeclared.map((use) =>
              element(
                "a",
                { class: "line", href: withQuery("#/events", { process: name, use: use.id }, period) },
                caption(use.text, use.detail, count(use.events, "event"), count(use.violations, "violation")),
                badge("Not in its policy", "bad"),
              ),
            ),
          )
        : empty("No event was found outside its policy."),
      unexamined > 0 && note(`${count(unexamined, "event")} could not be compared with the policy.`),
    ),
    card(
      "Declared and observed",
      element(
        "a",
        { class: "corner", href: withQuery("#/events", { process: name }, period) },
        `${count(events, "event")}, ${count(violations, "violation")}`,
      ),
      dataTable(
        ["Item", "Declared", "Observed (events)"],
        COMPARED.map(([key, title]) => [
          title,
          declared[key].join("; "),
          observed[key].map((term) => `${term.label} (${formatNumber(term.events)})`).join("; "),
        ]),
        "prose",
      ),
    ),
    columns(card("For the record of processing", details), card("History", versionHistory(history.items))),
  ];
}

/** @param {Policy} policy */
async function policyLine(policy) {
  const { headline, conditions } = await wordsFor("policy", policy);
  const basis = policy.legalBasis
    ? badge(capitalise(policy.legalBasis.replace("-", " ")), "other")
    : badge("Needs consent", "plain");
  return element(
    "div",
    { class: "line" },
    caption(headline, conditions, policy.condition && `Condition: ${policy.condition.replaceAll("-", " ")}`),
    basis,
  );
}
