// This module marks the reader's rows in the tables, and signs them out.
import { byId } from "../../report/page/dom.js";
import { span } from "../../report/page/kit.js";
import { store, stored, storedKeys } from "../../report/page/storage.js";
import { onRefresh } from "./live.js";
import { post } from "./post.js";

const SIGNED_OUT = "arena-signed-out";

const root = () => byId("site").dataset.root;
const drafts = () => storedKeys().filter((key) => key.startsWith("arena-draft-"));

function markOwnRows() {
  const { keys = "", word = "" } = byId("own-bots")?.dataset ?? {};
  for (const row of document.querySelectorAll("tr[data-bot]")) {
    const isOwn = row.classList.toggle("yours", keys.split(" ").includes(row.getAttribute("data-bot") ?? ""));
    if (!isOwn) row.querySelector(".pill.own")?.remove();
    else if (!row.querySelector(".pill.own")) row.querySelector("th")?.append(" ", span("pill own", word));
  }
}

/** The drafts go even if the server is out of reach. */
async function signOut() {
  for (const key of drafts()) store(key, null);
  store(SIGNED_OUT, String(Date.now()));
  try {
    await post(`${root()}/sign-out`, "");
    location.replace(`${root()}/?signed-out`);
  } catch {
    byId("connection").textContent = "The server cannot be reached. Your draft is gone, but to sign out, close the browser.";
  }
}

export function startSession() {
  onRefresh(markOwnRows);
  document.addEventListener("click", ({ target }) => {
    if (!(/** @type {Element} */ (target).closest("[data-sign-out]"))) return;
    if (!drafts().length || confirm("Signing out drops your draft. Versions that you have submitted are kept.")) signOut();
  });
  if (!location.pathname.startsWith(`${root()}/entrant/`) || !byId("to-own-page")) return;
  // Neither another tab nor the Back button may show the page to whoever uses the computer next.
  addEventListener("storage", ({ key, newValue }) => key === SIGNED_OUT && newValue && location.replace(`${root()}/`));
  addEventListener("pageshow", ({ persisted }) => {
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (stored(SIGNED_OUT) && (persisted || arrival?.type === "back_forward")) signOut();
    else store(SIGNED_OUT, null);
  });
}
