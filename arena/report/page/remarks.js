// This module words what the viewer says about a step: a mistake, a fault, the result or a chance.
/** @import { Mistake, Replay } from "./replay.js" */
import { element, named, span } from "./kit.js";
import { addressed, chanceAt, decidedAt } from "./replay.js";

/**
 * A Reading is a game as one person looks at it.
 * @typedef {object} Reading
 * @property {Replay} game
 * @property {Mistake[]} mistakes
 * @property {number} reader The review is about this seat's moves.
 * @property {number | null} you The person played in this seat.
 * @property {boolean} hidesResult
 * @property {boolean} showsNotation
 */

/** @param {number} cost */
export const points = (cost) => `${cost} ${cost === 1 ? "point" : "points"}`;

/** Return an estimate in words. It never claims to be certain. @param {number} chance */
export const percent = (chance) => (chance < 1 ? "<1%" : chance > 99 ? ">99%" : `${chance}%`);

/** Return a seat's colour and shape, which its marks on the graph have too. @param {number} seat */
export const token = (seat) => span(`seat-token seat seat${seat} shape${seat % 4}`);

/** @param {Reading} reading @param {number} seat */
export const whose = ({ game, you }, seat) => (seat === you ? ["your"] : [named(game.players[seat]), "’s"]);

/** @param {...(Node | string)} words */
const headline = (...words) => element("p", "headline", ...words);

/** @param {...(Node | string)} words */
const sentence = (...words) => element("p", "", ...words);

/** Return a move in words, and in notation for those who ask. @param {Reading} reading @param {Mistake["played"]} said */
export const moveWords = (reading, { words, move }) =>
  reading.showsNotation && words !== move ? [words, " ", element("code", "", move)] : [words];

/** @param {Reading} reading @param {Mistake} mistake @param {boolean} isMade */
export function mistakeRemark(reading, { seat, order, cost, kind }, isMade) {
  const [mover, own] = seat === reading.you ? [["Your"], "your"] : [whose(reading, seat), "its"];
  const price = [isMade ? " move cost " : " next move costs ", element("strong", "", points(cost))];
  return [sentence(token(seat), ...(order === 1 ? [element("strong", "", "Costliest: ")] : []), ...mover, ...price, ` of ${own} chance ${reading.game.aim}: it ${kind}.`)];
}

/** Return a label for the played or the better move. @param {Reading} reading @param {Mistake} mistake @param {boolean} isBetter */
export function moveChoice(reading, { chance, cost, played, better }, isBetter) {
  const left = chance === null ? "" : `${isBetter ? chance : chance - cost}%`;
  const words = span("", ...moveWords(reading, isBetter ? better : played));
  return [element("b", "", isBetter ? "Better" : "Played"), " ", words, " ", element("b", "", left)];
}

/** @param {Replay} game @param {Replay["faults"][number]} fault */
export function faultRemark(game, [seat, step, message]) {
  const hasStopped = game.ending === "faults" && step === game.steps;
  const effect = hasStopped ? "so the game stops here" : "and a stand-in plays on at random";
  return [
    element("p", "headline bad", "Fault of ", named(game.players[seat])),
    sentence(`A fault forfeits the game, ${effect}.`),
    sentence(element("code", "", message)),
  ];
}

/** @param {Reading} reading */
function winners({ game, you }) {
  const seats = [...game.ranks.keys()].filter((seat) => game.ranks[seat] === 1);
  const listed = new Intl.ListFormat("en-GB").formatToParts(seats.map(String));
  const name = (/** @type {number} */ seat) => (seat !== you ? named(game.players[seat]) : seat === seats[0] ? "You" : "you");
  const names = listed.map(({ type, value }) => (type === "element" ? name(Number(value)) : value));
  return [...names, seats.length > 1 ? " share first place" : decidedAt(game) === null ? " won" : " won by forfeit"];
}

/** Say who won, with which scores, and why. @param {Reading} reading */
export function resultRemark(reading) {
  const { game } = reading;
  const seats = [...game.ranks.keys()].sort((one, other) => game.ranks[one] - game.ranks[other]);
  const score = (/** @type {number} */ seat) => element("b", "", String(Number(game.scores[seat].toPrecision(6))));
  const place = (/** @type {number} */ seat) => span("", `${game.ranks[seat]}. `, named(game.players[seat]), " (", score(seat), ") ");
  const reasons = [
    ...game.faults.map(([seat, step, message]) => {
      const cause = step === game.steps ? [": ", element("code", "", message)] : ["."];
      return sentence(element("b", "bad", "Fault of ", named(game.players[seat])), ", which forfeits whatever the score", ...cause);
    }),
    ...(game.ending === "cap" ? [sentence("The game reached its limit on length, so the scores at that point count.")] : []),
    ...(game.why ? [sentence(addressed(game.why, game.players, reading.you))] : []),
  ];
  return [headline(...winners(reading)), element("p", "places", "Scores: ", ...seats.map(place)), ...reasons];
}

/** Say how things stand at a step at which nothing else is to be said. @param {Reading} reading @param {number} step */
export function quietRemark(reading, step) {
  const { game, reader } = reading;
  const faults = game.faults.filter(([, at]) => at <= step);
  const soft = (/** @type {string} */ text) => element("p", "soft", text);
  if (faults.length) {
    const standIn = (/** @type {number} */ seat) => sentence(named(game.players[seat]), " has forfeited by a fault. A stand-in plays at random in its place.");
    const isDecided = step >= (decidedAt(game) ?? Infinity);
    return [...faults.map(([seat]) => standIn(seat)), ...(isDecided ? [soft("That has decided the game, so no later move has a price.")] : [])];
  }
  if (reading.hidesResult) return [headline("The result is hidden"), soft("Press Play, or step through the game. The last step shows who won.")];
  const chance = chanceAt(game, reader, step);
  if (chance === null) return [soft(`${game.aim ? "" : "This replay has no review. "}Press Play, or step through the game.`)];
  const bar = span(`chance-bar seat seat${reader}`);
  bar.style.setProperty("--chance", `${chance}%`);
  const hint = game.hinted?.includes(step - 1) ? [soft("That move followed the hint.")] : [];
  return [sentence(token(reader), "Here ", ...whose(reading, reader), ` chance ${game.aim} is `, element("strong", "", percent(chance)), "."), bar, ...hint];
}
