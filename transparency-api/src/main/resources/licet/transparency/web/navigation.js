import { withQuery } from "./api.js";

/** The page that the address names, and its query. Both are in the fragment, which no server or proxy sees. */
export function place() {
  const [, path = "", query = ""] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { path, query: new URLSearchParams(query) };
}

/** @param {string} fragment which is shown afresh if it is the current one */
export function go(fragment) {
  if (location.hash === fragment) {
    dispatchEvent(new HashChangeEvent("hashchange"));
  } else {
    location.hash = fragment;
  }
}

/**
 * Writes a page's choices into the address without showing it afresh, so that Back and reload keep them.
 * @param {URLSearchParams | Record<string, string>} choices
 */
export function remember(choices) {
  history.replaceState(null, "", withQuery(`#/${place().path}`, choices));
}
