// This module knows the games that report.html holds, and draws a list of some of them.
import { embedded } from "./dom.js";
import { element, named, span } from "./kit.js";

/**
 * @typedef {{number: number, key: string, name: string, tournament: number, hasPage: boolean}} Bot
 * @typedef {object} Game
 * @property {string} id
 * @property {Bot[]} bots
 * @property {number[]} ranks
 * @property {string[]} scores
 * @property {number[]} faults These seats had a fault.
 * @property {number} number
 * @property {[chance: number, seat: number, aim: string] | null} swing This is the best chance that a loser had, if the game was analysed.
 * @property {boolean} counts A game of a withdrawn bot counts in no pairing.
 * @typedef {object} Lists
 * @property {[name: string, titles: Record<string, string>][]} tournaments
 * @property {Bot[]} bots
 * @property {Game[]} games
 * @property {Record<string, number[]>} counts These are a pairing's games, wins, losses, ties and faults.
 */

const AT_ONCE = 48;
/** @type {Lists | undefined} */
let known;

/** Return what held_games.py has listed. It is read only when a page needs it. @returns {Lists} */
export function lists() {
  if (known) return known;
  /** @type {Omit<Lists, "bots" | "games"> & {bots: any[][], games: any[][]}} */
  const data = embedded("lists");
  const bots = data.bots.map(([key, name, tournament, hasPage], number) => ({ number, key, name, tournament, hasPage }));
  const games = data.games.map(([id, seated, ranks, scores, faults, number, swing, counts]) => {
    return { id, bots: seated.map((/** @type {number} */ at) => bots[at]), ranks, scores, faults, number, swing, counts };
  });
  return (known = { ...data, bots, games });
}

/** @param {number} count */
export const figure = (count) => count.toLocaleString("en");

/** @param {string} href @param {string} className @param {...(Node | string)} children */
export const link = (href, className, ...children) => Object.assign(element("a", className, ...children), { href });

/**
 * Return a game's card, as the macro `row` does for a served page.
 * @param {Game} game
 * @param {Bot[]} pair The review is about the first of these bots, and the others are dimmed.
 */
function row(game, pair) {
  const seats = game.bots.map((_, seat) => seat).sort((a, b) => game.ranks[a] - game.ranks[b]);
  const sides = seats.map((seat) => {
    const bot = game.bots[seat];
    const name = span("who", named(bot.name), ...(game.faults.includes(seat) ? [" ", span("bad", "(fault)")] : []));
    const kind = `side${game.ranks[seat] === 1 ? " won" : ""}${pair.length && !pair.includes(bot) ? " bystander" : ""}`;
    return span(kind, span("rank", `${game.ranks[seat]}.`), " ", name, " ", element("b", "", game.scores[seat]), " ");
  });
  const about = span("soft");
  if (game.swing && game.swing[0] > 0.55) {
    const [chance, seat, aim] = game.swing;
    const words = span("swing", named(game.bots[seat].name), ` once had a chance of ${chance > 0.995 ? ">99" : Math.round(100 * chance)}% ${aim}. `);
    about.appendChild(words).dataset.swing = chance.toFixed(3);
  }
  if (!pair.length && lists().tournaments.length > 1) about.append(named(lists().tournaments[game.bots[0].tournament][0]), " · ");
  about.append(`Game ${figure(game.number)}`);
  const start = game.faults.length ? "" : "&step=0";
  const reader = pair.length ? `&seat=${game.bots.indexOf(pair[0])}` : "";
  const item = element("li", "", link(`#game=${game.id}${start}${reader}`, "", span("sides", ...sides), about));
  item.dataset.id = game.id;
  return item;
}

/** Return a list of games, which grows on request. @param {Game[]} games @param {Bot[]} pair */
export function gameList(games, pair = []) {
  const [list, more] = [element("ul", "games"), element("button", "")];
  const extend = () => {
    const rows = games.slice(list.children.length, list.children.length + AT_ONCE).map((game) => row(game, pair));
    list.append(...rows);
    const left = games.length - list.children.length;
    more.textContent = `Show ${Math.min(left, AT_ONCE)} more`;
    more.hidden = !left;
    return rows[0];
  };
  more.addEventListener("click", () => extend().querySelector("a")?.focus());
  extend();
  return element("div", "", list, element("p", "", more));
}
