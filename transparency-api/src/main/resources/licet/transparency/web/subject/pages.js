import { json, subjectPath } from "../api.js";
import { consentPanel } from "../consent/panel.js";
import { element, fill } from "../dom.js";
import { formatNumber } from "../format.js";
import { field, select } from "../forms.js";
import { restrictionCard } from "../measures.js";
import { resultList } from "../results/list.js";
import { rightsPanel } from "../rights.js";
import { card, heading, region, tiles } from "../widgets.js";

/** @import { Page, Stats, Visit } from "../types.js" */

/** @type {Page[]} */
export const SUBJECT_PAGES = [
  { path: "activity", title: "My data", render: activity },
  {
    path: "consents",
    title: "My consents",
    render: ({ caller }) => [
      heading("My consents", "What you allow, and what you refuse. A change counts at once."),
      consentPanel(caller.name),
    ],
  },
  { path: "rights", title: "Copy and erase", render: rights },
];

/** @param {Visit} visit */
function activity({ caller }) {
  const choice = select("show", [
    ["", "Everything"],
    ["compliant=false", "What was not allowed"],
    ["type=sharing", "What was shared with others"],
  ]);
  const list = element("div");
  const show = () => {
    const none = choice.value ? "Nothing of that kind has been recorded." : "No use of your data has been recorded.";
    fill(list, resultList(new URLSearchParams(choice.value), { own: true, none }));
  };
  choice.addEventListener("change", show);
  show();
  return [
    heading(
      "What happened to my data",
      "Each use is checked against what you had agreed to at the time.",
      field("Show", choice),
    ),
    region(async () => summary(await json(`${subjectPath(caller.name)}/stats`))),
    card("Uses of my data", list),
  ];
}

/** @param {Stats} stats */
function summary({ events, passed, failed, sharingEvents }) {
  return tiles([
    { label: "Uses", value: formatNumber(events) },
    { label: "Allowed", value: formatNumber(passed), tone: "good" },
    { label: "Not allowed", value: formatNumber(failed), tone: failed ? "bad" : undefined },
    { label: "Shared", value: formatNumber(sharingEvents) },
  ]);
}

/** @param {Visit} visit */
function rights({ caller }) {
  const panel = rightsPanel(caller.name, (receipt) => panel.replaceWith(receipt));
  return [
    heading("Copy and erase", "You have the right to a copy of your records, and to have them erased."),
    panel,
    restrictionCard(caller.name),
  ];
}
