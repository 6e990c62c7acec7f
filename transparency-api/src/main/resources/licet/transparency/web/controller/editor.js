import { Conflict, json, tagged, withQuery } from "../api.js";
import { element, fill } from "../dom.js";
import { capitalise, count, formatEnd, formatNumber } from "../format.js";
import { field, select, valuesOf } from "../forms.js";
import { go } from "../navigation.js";
import { fitsFields, policyFields, policyOf } from "../policy/fields.js";
import { sentenceSoon } from "../policy/words.js";
import { subjectLink } from "../results/explanation.js";
import { reasonName } from "../results/reasons.js";
import { action, announce, card, dataTable, failure, note, region, row, tiles } from "../widgets.js";

/** @import { Policy, Standing } from "../types.js" */
/**
 * @typedef {{ subjects: { total: number, covered: number, lost: number, gained: number, coveredIDs: string[], lostIDs: string[] },
 *   events: { total: number, unexamined: number, lost: number, gained: number, changes: { from: string, to: string, events: number }[] },
 *   warnings: { warning: string }[] }} Preview
 */

const BASES = ["contract", "legal-obligation", "vital-interest", "public-task", "legitimate-interest"];
const CONDITIONS = [
  "employment",
  "vital-interest",
  "non-profit",
  "made-public",
  "legal-claims",
  "public-interest",
  "health-care",
  "public-health",
  "research",
  "authorised-by-law",
];

/**
 * An application's policy as a form. It can be saved only once its preview has been shown.
 * @param {string} name
 */
export function policyEditor(name) {
  const path = `v1/applications/${encodeURIComponent(name)}/policy`;
  return region(async () => {
    /** @type {Standing} */
    const { simplePolicies, versions, granting, tag } = await tagged(path);
    let match = tag;
    const expires = versions.find(({ version }) => granting.includes(version))?.expires;
    /** @type {Map<HTMLElement, () => Policy>} */
    const uses = new Map();
    const list = element("div", { class: "stack" });
    const outcome = element("div", { "aria-live": "polite" });
    let edits = 0;
    const edited = () => {
      edits++;
      fill(outcome);
    };
    const add = (/** @type {Policy | undefined} */ policy) => {
      const { node, read } = useForm(policy, () => {
        uses.delete(node);
        node.remove();
        edited();
      });
      uses.set(node, read);
      list.append(node);
      edited();
    };
    (simplePolicies.length ? simplePolicies : [undefined]).forEach(add);
    list.addEventListener("input", edited);
    const preview = async () => {
      if (![...list.querySelectorAll("form")].every((form) => form.reportValidity())) {
        return;
      }
      const asked = edits;
      const body = { simplePolicies: [...uses.values()].map((read) => read()), expires };
      const found = await json(`${path}/preview`, { method: "POST", body });
      const save = action(
        uses.size ? "Save the policy" : "End the policy",
        async () => {
          await json(path, { method: "PUT", body, match }).catch(async (error) => {
            if (!(error instanceof Conflict)) {
              throw error;
            }
            const theirs = await tagged(path);
            match = theirs.tag;
            fill(outcome, conflict(theirs.simplePolicies, body.simplePolicies));
            throw error;
          });
          announce("The policy is saved.");
          go(withQuery("#/applications", { name }));
        },
        "primary",
      );
      if (asked === edits) {
        fill(outcome, card("Before you save", ...effects(found), row(save)));
        outcome.scrollIntoView({ block: "nearest" });
      }
    };
    return [
      list,
      expires !== undefined && note(`The policy keeps its end. ${formatEnd(expires)}.`),
      row(
        action("Add a use", () => add(undefined)),
        action("Preview", preview, "primary"),
      ),
      outcome,
    ];
  });
}

/**
 * @param {Policy[]} theirs
 * @param {Policy[]} yours
 */
function conflict(theirs, yours) {
  const list = (/** @type {Policy[]} */ policies) =>
    policies.length
      ? element(
          "ul",
          {},
          policies.map((policy) =>
            element(
              "li",
              {},
              sentenceSoon(policy),
              ` · Legal basis: ${policy.legalBasis?.replace("-", " ") ?? "consent"}`,
            ),
          ),
        )
      : note("No policy.");
  return card(
    "Somebody has changed this policy",
    failure(
      "Nothing was saved. Your policy would replace theirs, so take over what should stay, and preview it again.",
    ),
    element("h3", {}, "Theirs, which is in force"),
    list(theirs),
    element("h3", {}, "Yours"),
    list(yours),
  );
}

/**
 * @param {Policy | undefined} policy
 * @param {() => void} remove
 * @returns {{ node: HTMLElement, read: () => Policy }}
 */
function useForm(policy, remove) {
  const removal = row(action("Remove this use", remove));
  if (policy && !fitsFields(policy)) {
    const kept = note("This use says more than the form can show. It stays as it is, unless you remove it.");
    return {
      node: element("div", { class: "card" }, element("p", { class: "grounds" }, sentenceSoon(policy)), kept, removal),
      read: () => policy,
    };
  }
  /** @type {(blank: string, keys: string[]) => string[][]} */
  const options = (blank, keys) => [["", blank], ...keys.map((key) => [key, capitalise(key.replaceAll("-", " "))])];
  const fields = policyFields(policy);
  fields.append(
    field("Legal basis", select("legalBasis", options("Consent", BASES), policy?.legalBasis)),
    field("Condition for special data", select("condition", options("None", CONDITIONS), policy?.condition)),
  );
  const node = element("form", { class: "card" }, fields, removal);
  node.addEventListener("submit", (event) => event.preventDefault());
  const read = () => {
    const values = valuesOf(node);
    if (values.condition && !values.legalBasis) {
      throw new Error("A condition for special data goes with a legal basis other than consent.");
    }
    return {
      ...policyOf(values),
      legalBasis: values.legalBasis || undefined,
      condition: values.condition || undefined,
    };
  };
  return { node, read };
}

/** @param {Preview} preview */
function effects({ subjects, events, warnings }) {
  /** @type {(title: string, named: string[], all: number) => HTMLElement | false} */
  const people = (title, named, all) =>
    all > 0 &&
    element(
      "details",
      {},
      element("summary", {}, title),
      row(named.map(subjectLink), all > named.length && `and ${formatNumber(all - named.length)} more`),
    );
  return [
    tiles([
      {
        label: "People covered",
        value: formatNumber(subjects.covered),
        detail: `of ${formatNumber(subjects.total)}; ${formatNumber(subjects.gained)} new`,
      },
      {
        label: "People lost",
        value: formatNumber(subjects.lost),
        detail: "covered now, but not then",
        tone: subjects.lost ? "bad" : undefined,
      },
      {
        label: "New violations",
        value: formatNumber(events.lost),
        detail: `of ${count(events.total, "event")} in 30 days`,
        tone: events.lost ? "bad" : undefined,
      },
      { label: "Newly compliant", value: formatNumber(events.gained), detail: "of those events" },
    ]),
    people("Who would be lost", subjects.lostIDs, subjects.lost),
    people("Who is covered", subjects.coveredIDs, subjects.covered),
    events.changes.length > 0 &&
      dataTable(
        ["Under the present policy", "Under the new one", "Events"],
        events.changes.map((change) => [reasonName(change.from), reasonName(change.to), formatNumber(change.events)]),
        "prose",
      ),
    events.unexamined > 0 && note(`${count(events.unexamined, "event")} did not fit into the preview.`),
    ...warnings.map(({ warning }) => note(capitalise(warning))),
    note("The new policy counts from when you save it, and changes no past verdict."),
  ];
}
