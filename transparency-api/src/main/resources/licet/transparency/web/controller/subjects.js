import { json, subjectPath, withQuery } from "../api.js";
import { consentPanel } from "../consent/panel.js";
import { element } from "../dom.js";
import { field, form, input } from "../forms.js";
import { holdCard, restrictionCard } from "../measures.js";
import { go } from "../navigation.js";
import { resultList } from "../results/list.js";
import { rightsPanel } from "../rights.js";
import { card, columns, empty, heading, region } from "../widgets.js";
import { summary } from "./overview.js";

/** @param {import("../types.js").Visit} visit */
export function subjects({ query }) {
  const subject = query.get("subject") ?? "";
  const lookUp = form(
    [field("Subject ID", input("subject", { value: subject, required: true }))],
    "Look up",
    (values) => go(withQuery("#/subjects", values)),
  );
  lookUp.className = "row";
  return [
    heading("Subjects", "One person's consents and events, a copy of their records, and erasure.", lookUp),
    subject ? dossier(subject) : empty("Enter an ID exactly as the applications write it."),
  ];
}

/** @param {string} subject */
function dossier(subject) {
  const redraw = () => node.replaceWith(dossier(subject));
  /** @type {HTMLElement} */
  const node = element(
    "div",
    { class: "stack" },
    region(async () => summary(await json(`${subjectPath(subject)}/stats`))),
    consentPanel(subject),
    columns(restrictionCard(subject, redraw), holdCard(subject, redraw)),
    rightsPanel(subject, (receipt) => node.replaceWith(receipt)),
    card(
      "Events",
      resultList({ subject }, { own: false, none: "No event names this subject. IDs are case-sensitive." }),
    ),
  );
  return node;
}
