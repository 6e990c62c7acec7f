import { Conflict, randomKey, send, subjectPath, tagged, withQuery } from "../api.js";
import { element, fill } from "../dom.js";
import { ask } from "../forms.js";
import { t } from "../language.js";
import { sentence } from "../policy/words.js";
import { note } from "../widgets.js";

/** @import { Child } from "../dom.js" */
/** @import { Policy, Standing, Version } from "../types.js" */
/** @typedef {{ path: string, method: string, body?: object }} Write */
/** @typedef {{ userID: string, gained: Policy[], ended: Policy[], refused: Policy[], restricted: boolean, held: boolean,
 *   joined: string[], sharedBy: string[], erasureWaits: boolean }} LinkEffect */

/**
 * The policies and objections of a version that are in force. A later withdrawal ends only the former.
 * @param {Standing} standing
 * @param {Version} version
 */
export function inForce(standing, version) {
  return {
    simplePolicies: standing.simplePolicies.filter((_, index) => standing.grants[index].version === version.version),
    objections: standing.objections.filter((_, index) => standing.objectedIn[index] === version.version),
  };
}

/**
 * @param {string} subject
 * @param {object} record
 * @returns {Write}
 */
export function recording(subject, record) {
  return { path: `${subjectPath(subject)}/consent`, method: "PUT", body: record };
}

/**
 * What the server says that a write would end and restore, and the tag of the state for which that holds.
 * @param {Write} write
 */
async function rehearse({ path, ...options }) {
  /** @type {{ ended?: (Policy & { inPart?: boolean })[], endedIncomplete?: boolean, restored: Policy[], effects?: LinkEffect[], tag: string }} */
  const answer = await tagged(withQuery(path, { dryRun: "true" }), options);
  const { ended = [], endedIncomplete, restored, tag } = answer;
  const effects = [
    ...ended.map(async (policy) => `${policy.inPart ? t("Is cut from") : t("Ends")}: ${await sentence(policy)}`),
    ...(endedIncomplete ? [t("Ends more, which cannot all be listed.")] : []),
    ...restored.map(async (policy) => t("Counts again: {0}", await sentence(policy))),
    ...(answer.effects ?? []).flatMap(
      ({ userID, gained, ended: lost, refused, restricted, held, joined, sharedBy, erasureWaits }) => [
        ...(joined.length ? [t("{0} becomes one person with {1}.", userID, joined.join(", "))] : []),
        ...(sharedBy.length
          ? [t("{0} is shared by {1}, so it may not be one person's.", userID, sharedBy.join(", "))]
          : []),
        ...(erasureWaits ? [t("An erasure is waiting, and will also erase {0} when the hold is lifted.", userID)] : []),
        ...gained.map(async (policy) => t("Is allowed for {0}: {1}", userID, await sentence(policy))),
        ...lost.map(async (policy) => t("Ends for {0}: {1}", userID, await sentence(policy))),
        ...refused.map(async (policy) => t("Is refused for {0}: {1}", userID, await sentence(policy))),
        ...(restricted ? [t("Processing is restricted for {0}.", userID)] : []),
        ...(held ? [t("The records of {0} come under a legal hold.", userID)] : []),
      ],
    ),
  ];
  return { effects: [...new Set(await Promise.all(effects))], tag };
}

/**
 * Asks to confirm a write, beside all that it will end or restore. It is stored only while that still holds, and once.
 * @param {string} title
 * @param {Child[]} content
 * @param {string} verb
 * @param {Write | ((values: Record<string, string>) => Write | Promise<Write>)} write or how it follows from the dialog's fields
 * @param {string} [none] what to say if it ends and restores nothing
 */
export async function askToWrite(title, content, verb, write, none) {
  const list = element("div", { class: "stack", "aria-live": "polite" });
  /** @type {{ effects: string[], tag?: string }} */
  let shown = typeof write === "function" ? { effects: [] } : await rehearse(write);
  const show = () =>
    fill(
      list,
      shown.effects.length
        ? element(
            "ul",
            { "aria-label": t("What this does") },
            shown.effects.map((effect) => element("li", {}, effect)),
          )
        : none && note(none),
    );
  show();
  /** @type {Map<string, string>} */
  const keys = new Map();
  return ask(title, [...content, list], verb, async (values) => {
    const request = typeof write === "function" ? await write(values) : write;
    const key = keys.get(JSON.stringify(request)) ?? randomKey();
    keys.set(JSON.stringify(request), key);
    for (let tries = 0; ; tries++) {
      if (tries > 0 || !shown.tag) {
        const before = shown.effects;
        shown = await rehearse(request);
        show();
        if (shown.effects.some((effect) => !before.includes(effect))) {
          throw new Error(
            t("Something has changed meanwhile, so nothing was stored. Read what this does now, and press again."),
          );
        }
      }
      try {
        return await send(request.path, { ...request, match: shown.tag, key });
      } catch (error) {
        if (!(error instanceof Conflict) || tries === 5) {
          throw error;
        }
      }
    }
  });
}
