// The server puts policies and uses into words, so that the pages, the histories and a person's copy all say the same.

import { json } from "../api.js";
import { element, fill } from "../dom.js";
import { t } from "../language.js";
import { failure } from "../widgets.js";

/** @import { Attribute, Policy } from "../types.js" */

/**
 * @typedef {object} Words
 * @property {string} headline such as "Analysis of location data for marketing"
 * @property {string} conditions what the headline leaves out; may be empty
 * @property {{ [key in Attribute]?: string }} attributes for the middle of a sentence
 * @property {string} [problem]
 */

/** @type {[Attribute, string][]} */
export const ATTRIBUTES = [
  ["data", t("Data")],
  ["processing", t("Processing")],
  ["purpose", t("Purpose")],
  ["recipient", t("Recipient")],
  ["storage", t("Storage")],
];

/** A request may have a megabyte, and a character takes up to three bytes. */
const MAX_CHARACTERS = 300_000;
const MAX_ITEMS = 1_000;

/** @type {Words} */
const NO_WORDS = { headline: t("This cannot be shown in words"), conditions: "", attributes: {} };

/** @type {{ items: object[], characters: number, answer: Promise<Words[]> } | undefined} */
let batch;

/**
 * Calls that are made before the next `await` share one request.
 * @param {"policy" | "use"} kind a policy allows any member of a list, and a use used all of them
 * @param {Policy} stated which may have other members too
 * @returns {Promise<Words>}
 */
export async function wordsFor(kind, { data, processing, purpose, recipient, storage, also }) {
  const item = { [kind]: { data, processing, purpose, recipient, storage, also } };
  const characters = JSON.stringify(item).length + 1;
  if (characters > MAX_CHARACTERS) {
    return NO_WORDS;
  }
  if (!batch || batch.items.length === MAX_ITEMS || batch.characters + characters > MAX_CHARACTERS) {
    /** @type {object[]} */
    const items = [];
    const answer = Promise.resolve().then(() => {
      batch = undefined;
      return json("v1/words", { method: "POST", body: items });
    });
    batch = { items, characters: 0, answer };
  }
  batch.characters += characters;
  const place = batch.items.push(item) - 1;
  const words = (await batch.answer)[place];
  return words.problem ? NO_WORDS : words;
}

/**
 * A policy's headline and conditions in one line.
 * @param {Policy} policy
 */
export async function sentence(policy) {
  const { headline, conditions } = await wordsFor("policy", policy);
  return conditions ? `${headline} · ${conditions}` : headline;
}

/**
 * The same for a form, which does not wait for it.
 * @param {Policy} policy
 */
export function sentenceSoon(policy) {
  const node = element("span");
  sentence(policy)
    .catch(failure)
    .then((content) => fill(node, content));
  return node;
}
