
// This file runs the search box, the heat map and the navigation within report.html.
const embedded = (id) => JSON.parse(byId(id)?.textContent ?? "null");
const fragment = () => new URLSearchParams(location.hash.slice(1));
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function search() {
  if (!byId("search")) return;
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  const fits = (row) => words.every((word) => folded(row.querySelector("bdi").textContent).includes(word));
  for (const row of document.querySelectorAll(".standings tbody tr, .heat tbody tr")) row.hidden = !fits(row);
  const rows = document.querySelectorAll(".standings tbody tr:not([hidden])").length;
  byId("found").textContent = words.length ? `${rows || "No"} ${rows === 1 ? "match" : "matches"}.` : "";
}

function readOut(event) {
  const cell = event.target.closest?.(".heat tbody td");
  if (!cell?.firstChild) return;
  const table = cell.closest("table");
  const column = table.tHead.rows[0].cells[cell.cellIndex];
  table.querySelector(".crossed")?.classList.remove("crossed");
  column.classList.add("crossed");
  const row = named(cell.parentNode.querySelector("bdi").textContent);
  table.parentNode.nextElementSibling.replaceChildren(row, " finishes ahead of ", named(column.title), ` in ${cell.textContent}%.`);
}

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
  const { parts, games: list } = embedded("replays");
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
      if (game) viewer.open(game, parts, parseInt(link.get("step"), 10));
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

byId("search")?.addEventListener("input", search);
addEventListener("pageshow", search);
document.addEventListener("pointerover", readOut);
if (document.querySelector("[data-page]")) startOneFile();
