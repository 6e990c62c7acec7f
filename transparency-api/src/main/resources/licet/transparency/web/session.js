// The token lives for as long as the tab does, and no other tab sees it.
const KEY = "licet.token";

/** Fires "end" when the token is dropped, with the reason as its detail. */
export const session = new EventTarget();

export function currentToken() {
  return sessionStorage.getItem(KEY);
}

/** @param {string} token */
export function beginSession(token) {
  sessionStorage.setItem(KEY, token);
}

/** @param {string} [reason] to show on the sign-in page */
export function endSession(reason = "") {
  if (currentToken() !== null) {
    sessionStorage.removeItem(KEY);
    session.dispatchEvent(new CustomEvent("end", { detail: reason }));
  }
}

/** Moves the token of a sign-in link out of the address bar. Returns whether there was one. */
export function takeTokenFromLink() {
  const token = /^#token=([\w.-]+)$/.exec(location.hash)?.[1];
  if (token) {
    beginSession(token);
    history.replaceState(null, "", location.pathname);
  }
  return Boolean(token);
}
