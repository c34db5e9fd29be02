// This module shows the pages of a single file, such as report.html, one at a time.
import { byId, fragment } from "./dom.js";
import { linkedStep, linkOf } from "./game_links.js";
import { showPairing, showReplays } from "./game_lists.js";
import { findReplay } from "./packed.js";
import { Show } from "./show.js";
import { search } from "./standings.js";
import { Viewer } from "./viewer.js";

/** @type {Map<string, HTMLElement>} */
const pages = new Map();
for (const page of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-page]"))) {
  pages.set(page.dataset.page ?? "", page);
  for (const [kind, value] of new URLSearchParams(page.dataset.also)) {
    if (!pages.has(`${kind}=${value}`)) pages.set(`${kind}=${value}`, page);
  }
}
const home = /** @type {HTMLElement} */ (pages.get(""));
const title = document.title;

/** @type {Viewer} */
const viewer = new Viewer({ address: (step) => `#game=${viewer.game?.id}&step=${step}`, linkOf });

const show = document.getElementById("slides") && new Show(findReplay);

/** @param {string} id @param {any} replay */
function showGame(id, replay) {
  [byId("absent").hidden, byId("viewer").hidden] = [Boolean(replay), !replay];
  document.getElementById("unanalysed")?.toggleAttribute("hidden", !replay?.unanalysed);
  if (replay) return viewer.open(replay, linkedStep());
  viewer.game = null;
  byId("game-title").textContent = "A game";
  byId("game-id").textContent = id;
}

function sayThatUnpackingFailed() {
  byId("absent").textContent = "This browser cannot unpack the replays. It may be too old, or the file may be damaged.";
}

let routes = 0;

async function route() {
  const [address, turn] = [fragment(), ++routes];
  const [kind, value] = [...address][0] ?? ["", ""];
  const page = pages.get(kind) ?? pages.get(`${kind}=${value}`) ?? home;
  viewer.pause();
  const replay = kind === "game" ? await findReplay(value).catch(sayThatUnpackingFailed) : undefined;
  if (turn !== routes) return;
  const wasShown = !page.hidden;
  for (const other of pages.values()) other.hidden = other !== page;
  if (page.dataset.page === "pair") showPairing(page, address);
  if (page.dataset.page === "replays") showReplays();
  if (page.dataset.page === "game") showGame(value, replay);
  if (page.dataset.page === "show") show?.open();
  else show?.close();
  const heading = [...page.querySelectorAll("h1")].find((h1) => h1.offsetParent);
  const subject = page.dataset.page === "show" ? "The show" : heading?.textContent; // Its slides change.
  document.title = page !== home && subject ? `${subject} · ${title}` : title;
  const anchor = page === home && kind && document.getElementById(kind);
  if (history.state?.top !== undefined) scrollTo(0, history.state.top);
  else if (anchor) anchor.scrollIntoView();
  else if (!wasShown || !location.hash) scrollTo(0, 0);
  if (!wasShown && heading) Object.assign(heading, { tabIndex: -1 }).focus({ preventScroll: true });
}

// The browser would restore the scroll position before the page that has it is shown again.
history.scrollRestoration = "manual";
document.addEventListener("click", (event) => {
  if (/** @type {Element} */ (event.target).closest("a[href^='#']")) history.replaceState({ ...history.state, top: scrollY }, "");
});
addEventListener("hashchange", route);
route();
search();
