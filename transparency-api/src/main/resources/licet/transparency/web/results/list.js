import { download, withQuery } from "../api.js";
import { formatTime } from "../format.js";
import { t } from "../language.js";
import { pagedList } from "../paging.js";
import { wordsFor } from "../policy/words.js";
import { action, caption, disclosure, row } from "../widgets.js";
import { explainToController, explainToSubject } from "./explanation.js";
import { verdict } from "./reasons.js";

/** @import { Result } from "../types.js" */

/**
 * The results that a filter selects, each opening to its explanation.
 * @param {URLSearchParams | Record<string, string>} filter
 * @param {{ own: boolean, none: string }} options `own` if the reader is the subject
 */
export function resultList(filter, { own, none }) {
  /** @param {Result} result */
  const entry = async (result) => {
    const [title, grounds] = await Promise.all([
      resultCaption(result, own),
      own ? explainToSubject(result) : explainToController(result),
    ]);
    return disclosure([title, verdict(result, own)], () => [...grounds, !own && row(evidenceButton(result))]);
  };
  return pagedList("v1/events", filter, entry, none);
}

/** @param {Result} result */
function evidenceButton({ identity }) {
  return action(t("Download the evidence"), () =>
    download(withQuery("v1/ledger/evidence", { identity }), `evidence-${identity}.json`),
  );
}

/**
 * @param {Result} result
 * @param {boolean} own
 */
export async function resultCaption(result, own) {
  return caption(
    (await wordsFor("use", result)).headline,
    !own && result.userID,
    result.process,
    result.type === "sharing" && t("shared with others"),
    formatTime(result.timestamp),
  );
}
