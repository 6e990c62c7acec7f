import { json, send, subjectPath, withQuery } from "../api.js";
import { ATTRIBUTES } from "../policy/words.js";

/** @import { Policy, Standing, Version } from "../types.js" */
/** @typedef {"simplePolicies" | "objections"} Part */

/**
 * The policies and objections of a version that are in force. A later withdrawal ends only the former.
 * @param {Standing} standing
 * @param {Version} version
 * @returns {Record<Part, Policy[]>}
 */
export function inForce(standing, version) {
  return {
    simplePolicies: standing.simplePolicies.filter((_, index) => standing.grants[index].version === version.version),
    objections: standing.objecting.includes(version.version) ? (version.objections ?? []) : [],
  };
}

/**
 * For each policy of a version that is in force, what has since been withdrawn from it.
 * @param {Standing} standing
 * @param {Version} version
 */
export function exceptions(standing, version) {
  return standing.grants.filter((grant) => grant.version === version.version).map((grant) => grant.except);
}

/**
 * Records a policy or an objection under an ID of its own, so that it replaces nothing.
 * @param {string} subject
 * @param {Part} part
 * @param {Policy} policy
 * @param {{ notice: string, expires?: string }} options the notice is kept as evidence of what was shown
 */
export function add(subject, part, policy, { notice, expires }) {
  const random = [...crypto.getRandomValues(new Uint8Array(6))].map((byte) => byte.toString(16).padStart(2, "0"));
  return put(subject, {
    consentID: `web-${random.join("")}`,
    [part]: [policy],
    expires,
    evidence: { channel: "web", notice },
  });
}

/**
 * Ends one policy or objection of a version, and keeps the rest of it.
 * @param {string} subject
 * @param {Version} version
 * @param {Part} part
 * @param {Policy} policy
 */
export async function remove(subject, version, part, policy) {
  // Writing back what the page loaded earlier could revive what has been withdrawn since.
  const standing = await json(`${subjectPath(subject)}/consent`);
  const rest = inForce(standing, version);
  const index = rest[part].findIndex((other) => JSON.stringify(other) === JSON.stringify(policy));
  if (index < 0) {
    throw new Error("This has changed since the page was loaded. Reload the page to see what is in force.");
  }
  // A policy that is written again counts as a new grant, and would allow again what had been withdrawn from it.
  const narrowed = rest.simplePolicies.filter((_, other) => exceptions(standing, version)[other].length > 0);
  if (part === "simplePolicies" && narrowed.some((other) => other !== rest.simplePolicies[index])) {
    const scope = Object.fromEntries(ATTRIBUTES.map(([attribute]) => [attribute, policy[attribute]]));
    return put(subject, { withdraws: [scope], evidence: { channel: "web" } });
  }
  rest[part] = rest[part].filter((_, other) => other !== index);
  rest.simplePolicies = rest.simplePolicies.filter((other) => !narrowed.includes(other));
  return rest.simplePolicies.length + rest.objections.length === 0
    ? withdraw(subject, version.consentID)
    : put(subject, {
        ...rest,
        consentID: version.consentID,
        expires: version.expires,
        evidence: { channel: "web", amends: version.version },
      });
}

/**
 * @param {string} subject
 * @param {string} [consentID] without it, every grant ends
 */
export function withdraw(subject, consentID = "") {
  return send(withQuery(`${subjectPath(subject)}/consent`, { consentID }), { method: "DELETE" });
}

/**
 * @param {string} subject
 * @param {object} body
 */
function put(subject, body) {
  return send(`${subjectPath(subject)}/consent`, { method: "PUT", body });
}
