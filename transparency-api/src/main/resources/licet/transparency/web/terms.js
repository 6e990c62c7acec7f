import { json } from "./api.js";

/** @import { Term, TermKind } from "./types.js" */

/** @type {TermKind[]} */
const KINDS = ["data", "processing", "purpose", "recipient", "storage", "duration"];

/** @type {Map<TermKind, Term[]>} */
const lists = new Map();

/** @type {Map<string, string>} */
const labels = new Map();

export async function loadTerms() {
  const answer = await json("v1/terms");
  for (const kind of KINDS) {
    /** @type {Term[]} */
    const terms = answer[kind];
    lists.set(kind, terms);
    for (const { iri, name, label } of terms) {
      labels
        .set(iri, label)
        .set(name, label)
        .set(`${kind} ${localName(iri).toLowerCase()}`, label);
    }
  }
}

/**
 * The vocabulary's words for a term, or else its name spaced out.
 * @param {TermKind} kind
 * @param {string} term an IRI, a prefixed name or a bare name
 */
export function labelOf(kind, term) {
  const spaced = () =>
    localName(term).replace(/([a-z])([A-Z])(?=[a-z])/g, (_, last, first) => `${last} ${first.toLowerCase()}`);
  return labels.get(term) ?? labels.get(`${kind} ${term.toLowerCase()}`) ?? spaced();
}

/**
 * Each term's name and label, depth first and indented by depth. The first means "any".
 * @param {TermKind} kind
 */
export function termOptions(kind) {
  const terms = lists.get(kind) ?? [];
  /** @type {Map<string, Term[]>} */
  const children = new Map();
  for (const term of terms) {
    const parent = term.parents[0] ?? "";
    children.set(parent, [...(children.get(parent) ?? []), term]);
  }
  /** @type {(parent: string, depth: number) => string[][]} */
  const below = (parent, depth) =>
    (children.get(parent) ?? []).flatMap((term) => [
      [term.name, "\u2003".repeat(Math.max(depth, 0)) + term.label],
      ...below(term.iri, depth + 1),
    ]);
  return below("", -1);
}

/**
 * The name under which lists offer a term.
 * @param {string} term an IRI, or that name already
 */
export function nameOf(term) {
  return [...lists.values()].flat().find(({ iri }) => iri === term)?.name ?? term;
}

/** @param {string} term */
function localName(term) {
  return term.split(/[#/:]/).findLast(Boolean) ?? term;
}
