import { json, readLines, send, withQuery } from "../api.js";
import { versionHistory } from "../consent/history.js";
import { element } from "../dom.js";
import { capitalise, count } from "../format.js";
import { conditions, headline } from "../policy/words.js";
import { badge, caption, card, disclosure, empty, heading, note, region } from "../widgets.js";

/** @import { Policy, Share, Standing, Version } from "../types.js" */

export function applications() {
  return [heading("Applications", "What each one has declared that it does, and on which legal basis."), region(load)];
}

/** Applications that have a policy, and those that only appear in events. */
async function load() {
  const [response, stats] = await Promise.all([send("v1/applications"), json("v1/stats?by=process")]);
  /** @type {Map<string, Version[]>} */
  const versions = new Map();
  await readLines(response, (line) => {
    const version = JSON.parse(line);
    versions.set(version.process, [...(versions.get(version.process) ?? []), version]);
  });
  /** @type {Share[]} */
  const shares = stats.breakdowns.process;
  const names = [...new Set([...versions.keys(), ...shares.flatMap(({ key }) => (key ? [key] : []))])].sort();
  return names.length
    ? names.map((name) =>
        application(
          name,
          versions.get(name) ?? [],
          shares.find(({ key }) => key === name),
        ),
      )
    : empty("No application has sent an event or registered a policy yet.");
}

/**
 * @param {string} name
 * @param {Version[]} versions
 * @param {Share | undefined} share
 */
function application(name, versions, share) {
  const current = async () => {
    /** @type {Standing} */
    const { simplePolicies } = await json(`v1/applications/${encodeURIComponent(name)}/policy`);
    return simplePolicies.length
      ? element("div", { class: "entries" }, simplePolicies.map(policyLine))
      : note("No policy is in force.");
  };
  const events = share ? `${count(share.events, "event")}, ${count(share.failed, "violation")}` : "Events";
  return card(
    name,
    element("a", { class: "corner", href: withQuery("#/events", { process: name }) }, events),
    versions.length
      ? [
          region(current),
          disclosure([element("small", {}, `History: ${count(versions.length, "version")}`)], () =>
            versionHistory(versions),
          ),
        ]
      : note("It has registered no policy, so its events must say everything themselves."),
  );
}

/** @param {Policy} policy */
function policyLine(policy) {
  const basis = policy.legalBasis
    ? badge(capitalise(policy.legalBasis.replace("-", " ")), "other")
    : badge("Needs consent", "plain");
  return element("div", { class: "line" }, caption(headline(policy), ...conditions(policy)), basis);
}
