// This module shows the pages of a single file, such as report.html, one at a time.
import { byId, embedded, fragment } from "./dom.js";
import { named } from "./kit.js";
import { search } from "./standings.js";
import { Viewer } from "./viewer.js";

function showPairing(page, link, games) {
  const results = embedded("results");
  const [bot, other] = link.get("pair").split("-");
  const isPair = Object.hasOwn(results, bot) && Object.hasOwn(results, other);
  const slot = (name) => page.querySelector(`[data-slot=${name}]`);
  const lead = (row) => {
    const [bots, { ranks }] = [row.dataset.bots.split(" "), games.get(row.dataset.id)];
    return ranks[bots.indexOf(other)] - ranks[bots.indexOf(bot)];
  };
  const swing = (row) => Number(row.querySelector("[data-swing]")?.dataset.swing ?? 0);
  const filters = {
    all: () => true,
    wins: (row) => lead(row) > 0,
    losses: (row) => lead(row) < 0,
    faults: (row) => games.get(row.dataset.id).faults.length,
    swings: swing,
  };
  const show = Object.hasOwn(filters, link.get("show")) ? link.get("show") : "all";
  const list = page.querySelector(".games");
  list.rows ??= [...list.children];
  const ofPair = list.rows.filter((row) => !isPair || [bot, other].every((key) => row.dataset.bots.includes(key)));
  const shown = ofPair.filter(filters[show]);
  list.replaceChildren(...(show === "swings" ? shown.sort((a, b) => swing(b) - swing(a)) : shown));
  byId("no-games").hidden = shown.length > 0;
  [byId("pairing").hidden, byId("every-game").hidden] = [!isPair, isPair];
  if (!isPair) return;
  for (const [name, key] of Object.entries({ bot, other })) {
    slot(name).replaceChildren(named(results[key][0]));
    slot(name).href = `#bot=${key}`;
  }
  const [share, count] = results[bot][1][other] ?? [];
  slot("summary").hidden = count === undefined;
  [slot("share").textContent, slot("games").textContent] = [share, count?.toLocaleString("en")];
  for (const chip of page.querySelectorAll("[data-show]")) {
    chip.href = `#pair=${bot}-${other}&show=${chip.dataset.show}`;
    chip.ariaCurrent = chip.dataset.show === show ? "page" : null;
    chip.querySelector("small")?.replaceChildren(ofPair.filter(filters[chip.dataset.show]).length);
  }
}

function startOneFile() {
  const pages = new Map([...document.querySelectorAll("[data-page]")].map((page) => [page.dataset.page, page]));
  for (const page of [...pages.values()]) {
    for (const [kind, value] of new URLSearchParams(page.dataset.also)) {
      if (!pages.has(`${kind}=${value}`)) pages.set(`${kind}=${value}`, page);
    }
  }
  const { games: list } = embedded("replays");
  const games = new Map(list.flatMap((game) => [[game.plain, game], [game.id, game]]));
  const viewer = new Viewer({ address: (step) => `#game=${viewer.game.id}&step=${step}` });
  const title = document.title;

  function route() {
    const link = fragment();
    const [kind, value] = [...link][0] ?? [];
    const page = pages.get(kind) ?? pages.get(`${kind}=${value}`) ?? pages.get("");
    const wasShown = !page.hidden;
    viewer.pause();
    for (const other of pages.values()) other.hidden = other !== page;
    if (page.dataset.page === "pair") showPairing(page, link, games);
    if (page.dataset.page === "game") {
      const game = games.get(value);
      [byId("absent").hidden, byId("viewer").hidden] = [Boolean(game), !game];
      if (game) viewer.open(game, parseInt(link.get("step"), 10));
      else {
        viewer.game = null;
        byId("game-title").textContent = "A game";
        byId("game-id").textContent = value;
      }
    }
    const heading = [...page.querySelectorAll("h1")].find((h1) => h1.offsetParent);
    document.title = page.dataset.page ? `${heading.textContent} · ${title}` : title;
    const anchor = page.dataset.page === "" && kind && byId(kind);
    if (history.state?.top !== undefined) scrollTo(0, history.state.top);
    else if (anchor) anchor.scrollIntoView();
    else if (!wasShown || !location.hash) scrollTo(0, 0);
    if (!wasShown) Object.assign(heading, { tabIndex: -1 }).focus({ preventScroll: true });
  }

  // The browser would restore the scroll position before the page that has it is shown again.
  history.scrollRestoration = "manual";
  document.addEventListener("click", (event) => {
    if (event.target.closest("a[href^='#']")) history.replaceState({ top: scrollY }, "");
  });
  addEventListener("hashchange", route);
  route();
}

startOneFile();
search();
