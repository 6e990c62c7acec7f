// Shows the pages of the token's role, or the sign-in page.

import { json } from "./api.js";
import { CONTROLLER_PAGES } from "./controller/pages.js";
import { byId, element, fill } from "./dom.js";
import { place } from "./navigation.js";
import { returnFromIssuer } from "./openid.js";
import { currentToken, endSession, session, takeTokenFromLink } from "./session.js";
import { signInPage } from "./sign-in.js";
import { SUBJECT_PAGES } from "./subject/pages.js";
import { loadTerms } from "./terms.js";
import { action, empty, failure, heading } from "./widgets.js";

/** @type {import("./types.js").Caller | undefined} */
let caller;
let leaving = new AbortController();

/** Ends what the page on show has going, and gives the signal for the next one. */
function leave() {
  leaving.abort();
  leaving = new AbortController();
  return leaving.signal;
}

/** @param {unknown} [problem] to show if nobody is signed in */
async function start(problem) {
  const signal = leave();
  caller = undefined;
  document.title = "Licet";
  ["navigation", "account", "announcement", "main"].forEach((id) => fill(byId(id)));
  if (!currentToken()) {
    fill(
      byId("main"),
      signInPage(() => start(), problem),
    );
    return;
  }
  const signOut = action("Sign out", () => {
    history.replaceState(null, "", location.pathname);
    endSession();
  });
  fill(byId("account"), signOut);
  try {
    const [me] = await Promise.all([json("v1/me", { signal }), loadTerms()]);
    signal.throwIfAborted();
    caller = me;
    fill(byId("account"), element("span", {}, me.name), signOut);
    show();
  } catch (error) {
    if (!signal.aborted) {
      fill(
        byId("main"),
        failure(
          error,
          action("Try again", () => start()),
        ),
      );
    }
  }
}

function show() {
  if (!caller) {
    return;
  }
  if (caller.role === "application") {
    fill(
      byId("main"),
      heading("No pages for this token", "The pages need a subject's, a controller's or an admin's token."),
      empty("This is an application's token, which is for ", element("a", { href: "api" }, "the API"), "."),
    );
    return;
  }
  const own = caller.role === "subject";
  const pages = own ? SUBJECT_PAGES : CONTROLLER_PAGES;
  const { path, query } = place();
  const page = pages.find((other) => other.path === path) ?? pages[0];
  fill(
    byId("navigation"),
    pages.map((other) =>
      element("a", { href: `#/${other.path}`, "aria-current": other === page && "page" }, other.title),
    ),
    !own && element("a", { href: "api" }, "API"),
  );
  document.title = `${page.title} · Licet`;
  const other = page.path !== path && (own ? CONTROLLER_PAGES : SUBJECT_PAGES).find((theirs) => theirs.path === path);
  const misdirected =
    other &&
    failure(
      `The page “${other.title}” needs a ${own ? "controller's" : "subject's"} sign-in, and you are signed in as ${own ? "a subject" : "staff"}.`,
    );
  fill(byId("main"), misdirected, page.render({ caller, query, signal: leave() }));
}

addEventListener("hashchange", () => {
  const link = takeTokenFromLink();
  if (link) {
    start(link.problem);
  } else {
    show();
    byId("main").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
});
session.addEventListener("end", (event) => start(/** @type {CustomEvent} */ (event).detail));

const firstLink = takeTokenFromLink();
returnFromIssuer().then(() => start(firstLink?.problem), start);
