import { json, subjectPath, withQuery } from "../api.js";
import { askToGrant, askToObject, askToWithdrawPurpose } from "../consent/dialogs.js";
import { element } from "../dom.js";
import { count, formatNumber, formatTime } from "../format.js";
import { t } from "../language.js";
import { remember } from "../navigation.js";
import { wordsFor } from "../policy/words.js";
import { cause } from "../results/explanation.js";
import { action, announce, caption, card, empty, heading, note, region } from "../widgets.js";
import { noticeCards, showSwitch } from "./choices.js";
import { periodField } from "./periods.js";

/** @import { Policy, Verdict, Visit } from "../types.js" */
/** @typedef {{ id: string, process: string | null, use: Policy, events: number, violations: number, last: number, now: Verdict,
 *   unrestricted?: Verdict }} Use */

/** The legal bases to which anybody may object, under GDPR Art. 21. */
const OBJECTABLE = ["legitimate-interest", "public-task"];

/**
 * Who used which of the reader's data for what, each with the means to stop it or to allow it again.
 * @param {Visit} visit
 */
export function summary({ caller, query }) {
  const period = periodField(query.get("period") ?? "30");
  const panel = region(async () => {
    const filter = period.filter();
    /** @type {{ uses: Use[], otherEvents: number, restricted: boolean }} */
    const { uses, otherEvents, restricted } = await json(withQuery(`${subjectPath(caller.name)}/summary`, filter));
    const within = { period: period.list.value, until: filter.to };
    const lines = await Promise.all(uses.map((use) => line(caller.name, use, within, panel.reload)));
    const cards = [...new Set(uses.map(({ process }) => process))].map((name) =>
      card(
        name ?? t("An application that gave no name"),
        element(
          "div",
          { class: "entries" },
          lines.filter((_, index) => uses[index].process === name),
        ),
      ),
    );
    const every = element("a", { href: withQuery("#/activity", { period: period.list.value }) }, t("See every use"));
    return cards.length + otherEvents === 0
      ? empty(t("No use of your data was recorded in this period."))
      : [
          restricted &&
            element(
              "p",
              { class: "grounds" },
              t("The use of your data is restricted. You can lift that under Copy and erase."),
            ),
          ...cards,
          note(
            otherEvents > 0 &&
              `${t("{0} did not fit here.", count(otherEvents, t("further use"), t("further uses")))} `,
            every,
          ),
        ];
  });
  period.list.addEventListener("change", () => {
    remember({ period: period.list.value });
    panel.reload();
  });
  return [
    noticeCards(caller.name, panel.reload),
    heading(t("Who used my data"), t("Each application, what it did, and whether it may go on."), period.node),
    panel,
  ];
}

/**
 * @param {string} subject
 * @param {Use} use
 * @param {Record<string, string>} within the period that was counted
 * @param {() => unknown} changed
 */
async function line(subject, { id, use, events, violations, last, now, unrestricted = now }, within, changed) {
  const restricted = now.reason === "restricted";
  const [{ headline, conditions }, stands] = await Promise.all([
    wordsFor("use", use),
    standing(restricted ? unrestricted : now),
  ]);
  const text = caption(
    headline,
    t("{0}, last on {1}", count(events, t("time"), t("times")), formatTime(last)),
    conditions,
  );
  const wrong = withQuery("#/activity", within, { show: "compliant=false", use: id });
  text.append(
    element(
      "small",
      {},
      violations > 0 && element("a", { class: "bad", href: wrong }, t("{0} not allowed", formatNumber(violations))),
    ),
    element(
      "small",
      { class: "now" },
      restricted ? t("This is stopped by the restriction. Without it: {0}", stands) : stands,
    ),
  );
  const [label, dialog, outcome] = choice(subject, use, unrestricted) ?? [];
  const button =
    label &&
    action(label, async () => {
      if (await dialog?.()) {
        announce(outcome ?? "");
        await changed();
      }
    });
  if (button) {
    button.setAttribute("aria-description", headline);
  }
  return element("div", { class: "line" }, text, button);
}

/** @param {Verdict} now */
async function standing(now) {
  if (now.reason === "permitted") {
    return t("You allow this.");
  } else if (now.reason === "objected") {
    return t("You have objected to this, which overrules any consent. You can lift that under My consents.");
  }
  return now.compliant || now.explanation.ended ? cause(now) : t("You do not allow this.");
}

/**
 * What the subject can do about a use.
 * @param {string} subject
 * @param {Policy} use
 * @param {Verdict} now
 * @returns {[string, () => Promise<boolean>, string] | undefined} the button's label, its dialog, and what to say afterwards
 */
function choice(subject, use, { reason, explanation: { ended, coveredBy } }) {
  const purpose = use.purpose ?? "spl:AnyPurpose";
  const earlier = ended?.grant?.policy;
  if (reason === "permitted") {
    return [t("Withdraw"), () => askToWithdrawPurpose(subject, purpose), t("Consent withdrawn.")];
  } else if (earlier) {
    return [
      t("Consent again"),
      async () => !showSwitch(ended.grant?.consentID) && askToGrant({ subject, own: true }, { ...earlier, ...use }),
      t("Consent recorded."),
    ];
  } else if (coveredBy?.some(({ policy }) => OBJECTABLE.includes(policy?.legalBasis ?? ""))) {
    return [t("Object"), () => askToObject({ subject, own: true }, { purpose }), t("Objection recorded.")];
  }
  return undefined;
}
