// This module keeps the parts of a page that are marked `data-live` up to date, and says when it cannot.
import { byId } from "../../report/page/dom.js";

const PATIENCE = 20_000;
const DEAD_LINK = "This link does not work any more. It was replaced, or its name has left the roster. Ask the organiser for your link.";

/** This has each part as the server last sent it. */
const served = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
/** A page whose only live parts are those of every page, such as a replay, fetches just those. */
const source = document.querySelector("[data-live]:not([data-everywhere])") ? location.pathname + location.search : byId("site")?.dataset.news;
/** @type {(() => void)[]} */
const listeners = [];
let [asked, shown, heard] = [0, 0, new Date()];

/** Call a function now, and after every refresh. @param {() => void} listener */
export function onRefresh(listener) {
  listeners.push(listener);
  listener();
}

/** Replace a part's content, and keep what the person has opened, chosen or scrolled to in it. @param {Element} old @param {Element} part */
function replace(old, part) {
  const { scrollLeft, scrollTop } = old.querySelector(".scroll") ?? { scrollLeft: 0, scrollTop: 0 };
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const before = new Map([...old.querySelectorAll("details[id], select[id]")].map((one) => [one.id, one]));
  old.replaceChildren(...part.childNodes);
  old.querySelector(".scroll")?.scrollTo(scrollLeft, scrollTop);
  for (const [id, earlier] of before) {
    const now = byId(id);
    if (now instanceof HTMLDetailsElement) now.open = earlier.hasAttribute("open");
    const value = earlier instanceof HTMLSelectElement ? earlier.value : "";
    if (now instanceof HTMLSelectElement && [...now.options].some((option) => option.value === value)) now.value = value;
  }
  const isAlike = (/** @type {Element} */ one) => ["id", "href", "data-copy"].some((name) => one.hasAttribute(name) && one.getAttribute(name) === focused?.getAttribute(name));
  /** @type {HTMLElement | undefined} */ ([...old.querySelectorAll("a, button, select")].find(isAlike))?.focus({ preventScroll: true });
}

/** @param {string} trouble */
function report(trouble) {
  if (byId("connection").textContent !== trouble) byId("connection").textContent = trouble;
}

export async function refresh() {
  if (!source) return;
  const turn = ++asked;
  const response = await fetch(source, { headers: { "Arena-Refresh": "1" }, signal: AbortSignal.timeout(PATIENCE) }).catch(() => null);
  const text = await response?.text().catch(() => null);
  if (turn < shown) return;
  shown = turn;
  const asOf = `This page is as it was at ${heard.toLocaleTimeString([], { timeStyle: "short" })}`;
  if (response?.status === 404) return report(/\/(entrant|organiser)\//.test(source) ? DEAD_LINK : `The server does not have this page any more. ${asOf}.`);
  if (!response?.ok || !text) return report(`The server cannot be reached. ${asOf}, and goes on once the server is back.`);
  report("");
  heard = new Date();
  for (const part of new DOMParser().parseFromString(text, "text/html").querySelectorAll("[data-live]")) {
    if (!byId(part.id) || served.get(part.id) === part.innerHTML) continue;
    served.set(part.id, part.innerHTML);
    replace(byId(part.id), part);
  }
  for (const listener of listeners) listener();
}

/** Return the seconds between two refreshes, which are fewer while something is about to change. */
function pause() {
  if (byId("connection").textContent) return 3;
  return document.querySelector("[data-waiting]") ? 1 : document.querySelector(".pill.busy, #news .note") ? 3 : 6;
}

export async function keepUp() {
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  for (let waited = 1; source; waited++) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    if (waited >= pause() && !document.hidden) {
      waited = 0;
      await refresh();
    }
  }
}
