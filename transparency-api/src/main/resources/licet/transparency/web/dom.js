/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Builds an element. Strings become text nodes, so nothing that a user wrote is ever read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} [attributes] false and undefined are left out
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) {
      node.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(node, ...children);
  return node;
}

/**
 * Replaces an element's children, passing over those that are empty.
 * @param {Element} node
 * @param {...(Child | Child[])} children
 */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat().flatMap((child) => (child ? [child] : [])));
}

/** @param {string} id of an element that the HTML file holds */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
