// This module draws the pages of report.html that list games: a pairing's, and that of all replays.
/** @import { Bot, Game } from "./game_rows.js" */
import { byId } from "./dom.js";
import { figure, gameList, link, lists } from "./game_rows.js";
import { element, named, span } from "./kit.js";
import { folded, wordsIn } from "./search_words.js";

/** @param {number} count @param {string} noun */
const many = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Return the whole run's counts of a pairing, for its first bot. @param {Bot} bot @param {Bot} other */
function countsOf(bot, other) {
  const [forward, backward] = [`${bot.number}-${other.number}`, `${other.number}-${bot.number}`].map((key) => lists().counts[key]);
  if (!forward && !backward) return null;
  const [all, ahead, behind, ties, faults] = forward ?? backward;
  return { all, wins: forward ? ahead : behind, losses: forward ? behind : ahead, ties, faults };
}

/** Return a pairing's games in this file, for each of its lists. @param {Bot} bot @param {Bot} other */
function heldOf(bot, other) {
  const all = lists().games.filter((game) => game.counts && game.bots.includes(bot) && game.bots.includes(other));
  all.sort((a, b) => a.number - b.number);
  /** @param {Game} game */
  const lead = (game) => game.ranks[game.bots.indexOf(other)] - game.ranks[game.bots.indexOf(bot)];
  return {
    all,
    wins: all.filter((game) => lead(game) > 0),
    losses: all.filter((game) => lead(game) < 0),
    ties: all.filter((game) => lead(game) === 0),
    faults: all.filter((game) => game.faults.length),
    swings: all.filter((game) => game.swing).sort((a, b) => Number(b.swing?.[0]) - Number(a.swing?.[0])),
  };
}

/** Return the sentence and the bar of the macro `score`. @param {Bot} bot @param {Record<string, number>} counts @param {boolean} isDuel */
function score(bot, counts, isDuel) {
  const [games, wins, losses, ties] = [many(counts.all, "game"), ...[counts.wins, counts.losses, counts.ties].map(figure)];
  const parts = isDuel ? [`won ${wins}`, `lost ${losses}`, `tied ${ties}`] : [`finished ahead in ${wins}`, `behind in ${losses}`, `level in ${ties}`];
  const words = counts.ties ? `${parts[0]}, ${parts[1]} and ${parts[2]}` : `${parts[0]} and ${parts[1]}`;
  const bar = element("div", "score-bar");
  bar.ariaHidden = "true";
  for (const name of ["wins", "ties", "losses"].filter((name) => counts[name])) {
    bar.appendChild(span(name, figure(counts[name]))).style.flexGrow = String(counts[name]);
  }
  return [element("p", "score", `Of their ${games}, `, named(bot.name), ` ${words}.`), bar];
}

/** Fill a page with the pairing that the address names. @param {HTMLElement} page @param {URLSearchParams} address */
export function showPairing(page, address) {
  if (page.dataset.shown === String(address)) return; // Back finds the list as it was left.
  page.dataset.shown = String(address);
  const [bot, other] = (address.get("pair") ?? "").split("-").map((key) => lists().bots.find((one) => one.key === key));
  const counts = bot && other && countsOf(bot, other);
  const crumbs = element("p", "crumbs", link("#", "", "Standings"));
  if (!bot || !other || !counts) {
    const words = ["This file has no game of that pairing. ", element("code", "", "arena serve"), " shows every game of the run."];
    return page.replaceChildren(crumbs, element("h1", "", "A pairing"), element("p", "note", ...words));
  }
  const [tournament, titles] = lists().tournaments[bot.tournament];
  /** @type {[Record<string, Game[]>, Record<string, number>]} */
  const [held, total] = [heldOf(bot, other), counts];
  const asked = address.get("show") ?? "";
  const show = Object.hasOwn(held, asked) && held[asked].length ? asked : "all";
  const names = Object.keys(held).filter((name) => (name === "swings" ? held.swings.length > 1 : total[name] || !["ties", "faults"].includes(name)));
  const chips = names.map((name) => {
    const here = held[name].length;
    const words = name === "swings" ? ["Biggest swings"] : [`${titles[name]} `, element("b", "", figure(total[name]))];
    if (here < total[name]) words.push(" ", element("small", "", `(${here ? figure(here) : "none"} here)`));
    const chip = here ? link(`#pair=${bot.key}-${other.key}&show=${name}`, "chip", ...words) : span("chip", ...words);
    chip.dataset.show = name;
    if (name === show) chip.ariaCurrent = "page";
    return chip;
  });
  const filters = Object.assign(element("nav", "tools filters", ...chips), { ariaLabel: "Which games" });
  const [first, second] = [bot, other].map((one) => (one.hasPage ? link(`#bot=${one.key}`, "", named(one.name)) : named(one.name)));
  const here = held.all.length;
  const holds = here < counts.all ? [`This file holds ${figure(here)} of these ${figure(counts.all)} games. `, element("code", "", "arena serve"), " shows them all."] : ["This file holds every game of theirs."];
  const hadFocus = page.contains(document.activeElement);
  crumbs.append(" › ", named(tournament));
  page.replaceChildren(
    crumbs,
    element("h1", "versus", first, " ", span("soft", "against"), " ", second),
    ...score(bot, counts, held.all[0].bots.length === 2),
    filters,
    element("p", "hint", ...holds),
    gameList(held[show], [bot, other]),
  );
  if (hadFocus) chips[names.indexOf(show)]?.focus({ preventScroll: true });
}

/** List the games in which each word of the search is part of a player's name. */
export function showReplays() {
  const [box, list] = [/** @type {HTMLInputElement} */ (byId("find-games")), byId("every-game")];
  box.oninput = showReplays;
  if (list.dataset.shown === box.value) return;
  list.dataset.shown = box.value;
  const words = wordsIn(box);
  const names = lists().bots.map((bot) => folded(bot.name));
  const games = lists().games.filter((game) => words.every((word) => game.bots.some((bot) => names[bot.number].includes(word))));
  byId("games-found").textContent = words.length ? `${games.length ? many(games.length, "game") : "No game"} found.` : "";
  list.replaceChildren(gameList(games));
}
