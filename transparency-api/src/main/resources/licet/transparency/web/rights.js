import { download, json, subjectPath } from "./api.js";
import { element } from "./dom.js";
import { formatTime } from "./format.js";
import { ask, field, input } from "./forms.js";
import { action, card, columns, failure, note, row } from "./widgets.js";

/**
 * @typedef {{ erasedAt: import("./types.js").Time, goneNow: string[], goneBy: string, remaining: string[],
 *   nothingHeld: boolean, detail?: string, kept: string[], warning?: string }} Receipt
 */

/** @typedef {{ deferred: true, detail: string }} Deferral */

const CONFIRMATION = "erase";

/**
 * A copy of a subject's data, and its erasure.
 * @param {string} subject
 * @param {(receipt: HTMLElement) => void} erased shows the receipt in place of what is gone
 */
export function rightsPanel(subject, erased) {
  const path = subjectPath(subject);
  return columns(
    card(
      "Take a copy",
      note("Every consent, and every recorded use of the data with its verdict."),
      row(
        action("Download as a readable page", () => download(`${path}/export?format=html`, "personal-data.html")),
        action("Download as JSON", () => download(`${path}/export`, "personal-data.json")),
      ),
    ),
    card(
      "Erase",
      note("Deletes those records for good. What the applications hold themselves is not touched."),
      row(action("Erase all data…", () => askToErase(subject, erased), "danger")),
    ),
  );
}

/**
 * @param {string} subject
 * @param {(receipt: HTMLElement) => void} erased
 */
async function askToErase(subject, erased) {
  const content = [
    element(
      "p",
      {},
      "This erases every consent and record of ",
      element("strong", {}, subject),
      ". It cannot be undone. An objection goes on counting, without the name.",
    ),
    field(`Type “${CONFIRMATION}” to confirm`, input("confirmation", { required: true })),
  ];
  /** @type {Receipt | Deferral | undefined} */
  let receipt;
  const erase = async (/** @type {Record<string, string>} */ { confirmation }) => {
    if (confirmation.toLowerCase() !== CONFIRMATION) {
      throw new Error(`Nothing was erased. Type “${CONFIRMATION}” to confirm.`);
    }
    receipt = await json(subjectPath(subject), { method: "DELETE" });
  };
  await ask("Erase all data?", content, "Erase for good", erase, { danger: true });
  if (receipt) {
    const shown = "deferred" in receipt ? card("The erasure has to wait", note(receipt.detail)) : receiptCard(receipt);
    shown.tabIndex = -1;
    erased(shown);
    shown.focus();
  }
}

/** @param {Receipt} receipt */
function receiptCard({ erasedAt, nothingHeld, detail, goneNow, goneBy, remaining, kept, warning }) {
  /** @type {(heading: string, items: string[]) => HTMLElement[]} */
  const section = (heading, items) => {
    const lines = items.map((item) => element("li", {}, item));
    return lines.length ? [element("h3", {}, heading), element("ul", {}, lines)] : [];
  };
  const date = new Date(goneBy).toLocaleDateString(undefined, { dateStyle: "long", timeZone: "UTC" });
  return card(
    "Receipt of erasure",
    note(`Erased on ${formatTime(erasedAt)}. This receipt is shown once: print it if you want to keep it.`),
    nothingHeld && element("p", {}, detail),
    section("Gone now", goneNow),
    section(`The rest is gone by ${date}`, remaining),
    section("What stays", kept),
    warning && failure(warning),
    row(action("Print", () => print())),
  );
}
