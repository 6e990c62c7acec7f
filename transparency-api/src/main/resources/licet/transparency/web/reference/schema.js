import { element } from "../dom.js";

/** @typedef {Record<string, any>} Part Any object of an OpenAPI document. */

/**
 * Follows a reference within the document, keeping what is said beside it.
 * @param {Part} api
 * @param {Part} part
 * @returns {Part}
 */
export function resolve(api, part) {
  const { $ref, ...beside } = part;
  /** @type {string[]} */
  const steps = $ref?.split("/").slice(1) ?? [];
  return $ref
    ? {
        ...resolve(
          api,
          steps.reduce((parent, step) => parent[step], api),
        ),
        ...beside,
      }
    : part;
}

/** @param {string | undefined} text in which backticks mark code */
export function prose(text = "") {
  return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/**
 * @param {Part} schema
 * @returns {string}
 */
function typeName(schema) {
  const { $ref, items, type = "any" } = schema;
  const choices = schema.oneOf ?? schema.anyOf;
  if ($ref) {
    return $ref.split("/").at(-1);
  }
  if (choices || schema.allOf) {
    return (choices ?? schema.allOf).map(typeName).join(choices ? " or " : " and ");
  }
  if (schema.enum) {
    return schema.enum.map(String).join(" | ");
  }
  return items ? `list of ${typeName(items)}` : [type].flat().join(" or ");
}

/**
 * A named value and its type. One with members opens to show them, so that a recursive schema has an end.
 * @param {Part} api
 * @param {string} name
 * @param {Part} schema
 * @param {{ required?: boolean, description?: string }} [about]
 * @returns {HTMLElement}
 */
export function member(api, name, schema, { required, description } = {}) {
  const full = resolve(api, schema);
  const type = typeName(full.properties || full.allOf || full.oneOf || full.anyOf ? schema : full);
  const remarks = [type, required && "required", full.default !== undefined && `default ${full.default}`];
  const line = [element("code", {}, name), " ", element("small", {}, remarks.filter(Boolean).join(", "))];
  const text = element("p", {}, prose(description ?? full.description));
  const inner = members(api, full);
  if (inner.length === 0) {
    return element("li", {}, line, text);
  }
  const details = element("details", {}, element("summary", {}, line));
  const expand = () =>
    details.append(memberList(inner.map(([key, part, needed]) => member(api, key, part, { required: needed }))));
  details.addEventListener("toggle", expand, { once: true });
  return element("li", {}, details, text);
}

/** @param {HTMLElement[]} items */
export function memberList(items) {
  return element("ul", { class: "schema" }, items);
}

/**
 * @param {Part} api
 * @param {Part} schema
 * @returns {[string, Part, boolean][]} each one's name and schema, and whether it is required
 */
function members(
  api,
  { items, properties = {}, required = [], allOf = [], oneOf, anyOf = [], additionalProperties: other },
) {
  return [
    ...(items ? [items] : allOf).flatMap((/** @type {Part} */ part) => members(api, resolve(api, part))),
    ...(oneOf ?? anyOf).map((/** @type {Part} */ part, /** @type {number} */ index) => [
      index ? "or" : "either",
      part,
      false,
    ]),
    ...Object.entries(properties).map(([name, part]) => [name, part, required.includes(name)]),
    ...(typeof other === "object" ? [["(any other key)", other, false]] : []),
  ];
}
