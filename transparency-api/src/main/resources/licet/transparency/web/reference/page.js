// Shows the OpenAPI document.

import { json } from "../api.js";
import { byId, element, fill } from "../dom.js";
import { card, disclosure, heading, region } from "../widgets.js";
import { member, memberList, prose, resolve } from "./schema.js";

/** @import { Part } from "./schema.js" */

/** @type {Record<string, string>} */
const TONES = { get: "good", post: "other", put: "other", delete: "bad" };

async function load() {
  /** @type {Part} */
  const api = await json("openapi.json");
  /** @type {Map<string, HTMLElement[]>} */
  const groups = new Map();
  for (const [path, item] of Object.entries(api.paths)) {
    for (const method of Object.keys(TONES).filter((key) => item[key])) {
      const operation = {
        ...item[method],
        parameters: [...(item.parameters ?? []), ...(item[method].parameters ?? [])],
      };
      const tag = operation.tags?.[0] ?? "Routes";
      groups.set(tag, [...(groups.get(tag) ?? []), entry(api, method, path, operation)]);
    }
  }
  return [
    heading(api.info.title, `Version ${api.info.version}, described in OpenAPI ${api.openapi}.`),
    element("p", {}, prose(api.info.description)),
    ...[...groups].map(([tag, entries]) => card(tag, element("div", { class: "entries" }, entries))),
  ];
}

/**
 * @param {Part} api
 * @param {string} method
 * @param {string} path
 * @param {Part} operation
 */
function entry(api, method, path, operation) {
  const summary = [
    element("span", { class: `badge method ${TONES[method]}` }, method.toUpperCase()),
    element("span", { class: "caption" }, element("span", {}, path), element("small", {}, prose(operation.summary))),
  ];
  return disclosure(summary, () => [
    operation.description && element("p", {}, prose(operation.description)),
    operation["x-roles"] && element("p", {}, `Roles: ${operation["x-roles"].join(", ")}`),
    ...section(
      "Parameters",
      operation.parameters.map((/** @type {Part} */ part) => {
        const parameter = resolve(api, part);
        return member(api, parameter.name, parameter.schema ?? {}, parameter);
      }),
    ),
    ...section("Body", operation.requestBody ? contents(api, resolve(api, operation.requestBody)) : []),
    ...section(
      "Answers",
      Object.entries(operation.responses ?? {}).map(([status, part]) => {
        const response = resolve(api, part);
        return element(
          "li",
          {},
          element("strong", {}, status),
          " ",
          prose(response.description),
          memberList(contents(api, response)),
        );
      }),
    ),
  ]);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} items
 */
function section(title, items) {
  return items.length ? [element("h3", {}, title), memberList(items)] : [];
}

/**
 * @param {Part} api
 * @param {Part} message a request's body or an answer
 */
function contents(api, { content = {} }) {
  return Object.entries(content).map(([type, { schema = {} }]) => member(api, type, schema));
}

fill(byId("main"), region(load));
