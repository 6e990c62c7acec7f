import { element } from "../dom.js";
import { formatTime } from "../format.js";
import { conditions, headline } from "../policy/words.js";
import { badge, caption, empty } from "../widgets.js";

/** @import { Policy, Version } from "../types.js" */

/** @param {Version[]} versions of one consent or one application's policy, oldest first */
export function versionHistory(versions) {
  /** @type {Map<string | undefined, Version>} */
  const latest = new Map();
  const entries = versions.map((version) => {
    if ((version.withdraws && !version.unreadable) || version.hold || version.restriction) {
      return entry(version, undefined);
    }
    const replaced = latest.get(version.consentID);
    latest.set(version.consentID, version);
    return entry(version, replaced);
  });
  return entries.length
    ? element("ol", { class: "timeline" }, entries.reverse())
    : empty("Nothing has been recorded yet.");
}

/**
 * @param {Version} version
 * @param {Version | undefined} replaced
 */
function entry(version, replaced) {
  const stated = lines(version);
  const ended = replaced ? lines(replaced).filter((line) => !stated.some((other) => other.join() === line.join())) : [];
  return element(
    "li",
    {},
    caption(
      title(version, replaced),
      formatTime(version.timestamp),
      `recorded by ${version.recordedBy.replace(":", " ")}`,
      version.importedAt !== undefined &&
        `as stated in an import by ${version.importedBy?.replace(":", " ")} on ${formatTime(version.importedAt)}`,
      (version.hold ?? version.restriction)?.reason,
      version.expires !== undefined && `until ${formatTime(version.expires)}`,
    ),
    version.voided && badge("Replaced before it took effect", "plain"),
    stated.map(([what, how]) => element("p", {}, what, element("small", {}, how))),
    ended.map(([what]) => element("p", { class: "muted" }, "Ended: ", element("s", {}, what))),
  );
}

/**
 * Each policy, objection and withdrawn scope, as its headline and its conditions.
 * @param {Version} version
 */
function lines({ simplePolicies, objections = [], withdraws = [] }) {
  /** @type {(policy: Policy, prefix: string) => string[]} */
  const line = (policy, prefix) => [prefix + headline(policy), conditions(policy).filter(Boolean).join(" · ")];
  return [
    ...simplePolicies.map((policy) => line(policy, "")),
    ...objections.map((policy) => line(policy, "Objection: ")),
    ...withdraws.map((policy) => line(policy, "Withdrawn: ")),
  ];
}

/**
 * @param {Version} version
 * @param {Version | undefined} replaced
 */
function title(version, replaced) {
  const noun = version.process ? "Policy" : "Consent";
  if (version.unreadable) {
    return "A consent arrived that could not be read";
  }
  if (version.restriction) {
    return version.restriction.stands ? "Processing restricted" : "Restriction lifted";
  }
  if (version.hold) {
    return version.hold.stands ? "Legal hold placed" : "Legal hold lifted";
  }
  if (version.withdraws) {
    return "Consent withdrawn";
  }
  if (version.simplePolicies.length) {
    return `${noun} ${replaced && lines(replaced).length ? "changed" : version.process ? "registered" : "given"}`;
  }
  if (version.objections) {
    return "Objection recorded";
  }
  if (replaced?.objections && !replaced.simplePolicies.length) {
    return "Objection lifted";
  }
  return version.consentID || version.process ? `${noun} withdrawn` : "All consent withdrawn";
}
