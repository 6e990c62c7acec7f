import { element } from "../dom.js";
import { formatEnd, formatNumber, formatTime } from "../format.js";
import { action, caption, empty } from "../widgets.js";

/** @import { Explained } from "../types.js" */

const SHOWN_AT_ONCE = 50;

/**
 * The words for what each version changed come from the server.
 * @param {Explained[]} versions of one consent or one application's policy, oldest first
 */
export function versionHistory(versions) {
  const left = [...versions];
  const list = element("ol", { class: "timeline" });
  const showMore = () => {
    list.append(...left.splice(-SHOWN_AT_ONCE).reverse().map(entry));
    more.hidden = left.length === 0;
  };
  const more = action("Show earlier", showMore);
  showMore();
  return versions.length ? element("div", {}, list, more) : empty("Nothing has been recorded yet.");
}

/** @param {Explained} version */
function entry(version) {
  const { title, changes, changesMore, evidence } = version.meaning;
  return element(
    "li",
    {},
    caption(
      title,
      formatTime(version.timestamp),
      `recorded by ${writer(version.recordedBy)}`,
      version.importedAt !== undefined &&
        `as stated in an import by ${writer(version.importedBy ?? "")} on ${formatTime(version.importedAt)}`,
      (version.hold ?? version.restriction)?.reason,
      version.expires !== undefined && formatEnd(version.expires),
    ),
    changes.map(({ kind, text, detail }) =>
      element("p", { class: kind === "kept" && "muted" }, text, element("small", {}, detail)),
    ),
    changesMore ? element("p", {}, `And ${formatNumber(changesMore)} more`) : undefined,
    evidence && element("p", {}, element("small", {}, evidence)),
  );
}

/** @param {string} signature */
function writer(signature) {
  return signature === "subject"
    ? "the person"
    : signature.startsWith("topic:")
      ? "another system"
      : signature.replace(":", " ");
}
