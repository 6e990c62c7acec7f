import { field, fieldGrid, input, select } from "../forms.js";
import { termOptions } from "../terms.js";
import { ATTRIBUTES } from "./words.js";

/** @import { Policy } from "../types.js" */

/**
 * A list of terms for each attribute.
 * @param {{ blank: string, required?: boolean, chosen?: URLSearchParams }} options
 *   A form that widens a consent requires each choice, so that "any" is never a default.
 */
export function attributeFields({ blank, required = false, chosen }) {
  return ATTRIBUTES.map(([attribute, label]) => {
    const options = [["", blank], ...termOptions(attribute).slice(required ? 0 : 1)];
    return field(label, Object.assign(select(attribute, options, chosen?.get(attribute)), { required }));
  });
}

/** The fields of a whole policy. */
export function policyFields() {
  return fieldGrid(
    attributeFields({ blank: "Choose…", required: true }),
    field("Days kept, at most (optional)", input("days", { type: "number", min: 1 })),
  );
}

/**
 * The attributes that a form states.
 * @param {Record<string, string>} values
 * @returns {Policy}
 */
export function policyOf(values) {
  const policy = Object.fromEntries(ATTRIBUTES.filter(([key]) => values[key]).map(([key]) => [key, values[key]]));
  return values.days ? { ...policy, storage: { location: values.storage, days: Number(values.days) } } : policy;
}
