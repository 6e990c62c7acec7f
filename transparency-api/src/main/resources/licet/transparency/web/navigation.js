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
