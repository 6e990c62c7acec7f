import { download, json, save, subjectPath, withQuery } from "./api.js";
import { element, fill } from "./dom.js";
import { formatTime, TIME_ZONE } from "./format.js";
import { ask, field, input } from "./forms.js";
import { currentToken } from "./session.js";
import { action, card, columns, failure, note, row } from "./widgets.js";

/**
 * @typedef {{ userID: string, controller: string, erasedAt: import("./types.js").Time, goneNow: string[], goneBy: string,
 *   remaining: string[], nothingHeld: boolean, detail?: string, kept: string[], warning?: string, proof?: object }} Receipt
 */
/** @typedef {{ deferred: true, detail: string }} Deferral */

const CONFIRMATION = "erase";

/** Fires "answer" when an erasure has been answered, whichever page is on show by then. */
const erasures = new EventTarget();

/**
 * A copy of a subject's data, its erasure, and the receipt of an erasure that this tab has asked for.
 * @param {string} subject
 * @param {AbortSignal} signal fires when the page is left
 * @param {() => void} [erased] removes what is gone from the page
 */
export function rightsPanel(subject, signal, erased) {
  const path = subjectPath(subject);
  const outcome = element("div", { class: "stack" });
  const kept = sessionStorage.getItem(receiptKey(subject));
  fill(outcome, kept && receiptCard(JSON.parse(kept)));
  erasures.addEventListener(
    "answer",
    (event) => {
      /** @type {(Receipt | Deferral) & { userID: string }} */
      const answer = /** @type {CustomEvent} */ (event).detail;
      if (answer.userID === subject) {
        const shown = "deferred" in answer ? card("The erasure has to wait", note(answer.detail)) : receiptCard(answer);
        shown.tabIndex = -1;
        fill(outcome, shown);
        erased?.();
        shown.focus();
      }
    },
    { signal },
  );
  return element(
    "div",
    { class: "stack" },
    outcome,
    columns(
      card(
        "Take a copy",
        note(`Every consent of ${subject}, and every recorded use of the data. The file for programs has proofs.`),
        row(
          action("Download as a readable page", () =>
            download(
              withQuery(`${path}/export`, { format: "html", timeZone: TIME_ZONE }),
              `personal-data-${subject}.html`,
            ),
          ),
          action("Download for another program", () => download(`${path}/export`, `personal-data-${subject}.json`)),
        ),
      ),
      card(
        "Erase",
        note("Deletes those records for good. What the applications hold themselves is not touched."),
        row(action("Erase all data…", () => askToErase(subject), "danger")),
      ),
    ),
  );
}

/** @param {string} subject */
function receiptKey(subject) {
  return `licet.receipt ${subject}`;
}

/** @param {string} subject */
async function askToErase(subject) {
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
  const token = currentToken();
  /** @type {Receipt | Deferral | undefined} */
  let outcome;
  const erase = async (/** @type {Record<string, string>} */ { confirmation }) => {
    if (confirmation.toLowerCase() !== CONFIRMATION) {
      throw new Error(`Nothing was erased. Type “${CONFIRMATION}” to confirm.`);
    }
    const warn = (/** @type {Event} */ event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    const answer = await json(subjectPath(subject), { method: "DELETE" }).finally(() =>
      removeEventListener("beforeunload", warn),
    );
    if (!answer.deferred && !answer.nothingHeld && currentToken() === token) {
      sessionStorage.setItem(receiptKey(subject), JSON.stringify(answer));
    }
    outcome = answer;
  };
  await ask("Erase all data?", content, "Erase for good", erase, { danger: true });
  if (outcome) {
    erasures.dispatchEvent(new CustomEvent("answer", { detail: outcome }));
  }
}

/** @param {Receipt} receipt */
function receiptCard(receipt) {
  const { userID, controller, erasedAt, nothingHeld, goneNow, goneBy, remaining, kept, warning, proof } = receipt;
  if (nothingHeld) {
    return card(
      "Nothing is held under this ID",
      note(`There was nothing to erase for “${userID}”. Capitals and small letters count as different.`),
    );
  }
  const date = new Date(goneBy).toLocaleDateString(undefined, { dateStyle: "long", timeZone: "UTC" });
  /** @type {[string, string[]][]} */
  const parts = [
    ["Gone now", goneNow],
    [`The rest is gone by ${date}`, remaining],
    ["What stays", kept],
  ];
  const sections = parts.filter(([, items]) => items.length > 0);
  const opening = `The records of ${userID} that ${controller || "this organisation"} held in Licet were erased on ${formatTime(erasedAt)}.`;
  const text = [
    "Receipt of erasure",
    opening,
    ...sections.map(([title, items]) => [title, ...items].join("\n- ")),
    warning ?? "",
  ];
  return card(
    "Receipt of erasure",
    element("p", {}, opening),
    sections.flatMap(([title, items]) => [
      element("h3", {}, title),
      element(
        "ul",
        {},
        items.map((item) => element("li", {}, item)),
      ),
    ]),
    warning && failure(warning),
    note("This tab keeps the receipt until you sign out or close it."),
    row(
      action(
        "Download the receipt",
        () => save(new Blob([text.join("\n\n")], { type: "text/plain" }), `erasure-receipt-${userID}.txt`),
        "primary",
      ),
      proof &&
        action("Download it with its proof", () =>
          save(new Blob([JSON.stringify(receipt)], { type: "application/json" }), `erasure-receipt-${userID}.json`),
        ),
    ),
  );
}
