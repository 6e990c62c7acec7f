import { json, send, subjectPath, withQuery } from "../api.js";

/** @import { Policy, Standing, Version } from "../types.js" */
/** @typedef {"simplePolicies" | "objections"} Part */

/**
 * The policies and objections of a version that are in force. A later withdrawal of everything ends only the former.
 * @param {Standing} standing
 * @param {Version} version
 * @returns {Record<Part, Policy[]>}
 */
export function inForce(standing, version) {
  return {
    simplePolicies: standing.granting.includes(version.version) ? version.simplePolicies : [],
    objections: standing.objecting.includes(version.version) ? (version.objections ?? []) : [],
  };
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
 * @param {number} index
 */
export async function remove(subject, version, part, index) {
  // Writing back what the page loaded earlier could revive what has been withdrawn since.
  const rest = inForce(await json(`${subjectPath(subject)}/consent`), version);
  if (rest[part].length === 0) {
    throw new Error("This has changed since the page was loaded. Reload the page to see what is in force.");
  }
  rest[part] = rest[part].filter((_, other) => other !== index);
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
