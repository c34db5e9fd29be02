// This module reads the JSON that replays.py makes of a game.
/** @import { Step } from "./boards.js" */
import { withNames } from "./kit.js";

/**
 * A Replay is a finished game, or the part of it from step `first` on. A step's number is that of the
 * position to which it leads.
 * @typedef {object} Replay
 * @property {string} id
 * @property {string} plain
 * @property {string} tournament
 * @property {string} game
 * @property {any} rules
 * @property {string[]} players
 * @property {number[]} ranks
 * @property {number[]} scores
 * @property {"rules" | "cap" | "faults"} ending
 * @property {string} why This explains the places, if the scores do not.
 * @property {[seat: number, step: number, message: string][]} faults
 * @property {number} opening The moves up to this step were made at random.
 * @property {number} steps
 * @property {number} first
 * @property {Step[]} frames
 * @property {string[]} words Each text that may repeat is here once, and is given by its index.
 * @property {number[]} moves These are the frames' moves in the bots' notation.
 * @property {string} [aim] This completes "the chance ...". Only an analysed game has it.
 * @property {(number | null)[][]} [chances] These are in percent, by seat and frame, until a fault.
 * @property {number[][]} [mistakes] These are packed Mistakes, the costliest first.
 * @property {number[]} [hinted] In these positions a person played the hint.
 */

/**
 * A Mistake is a move that cost a point or more.
 * @typedef {object} Mistake
 * @property {number} step The move was made in this position.
 * @property {number} seat
 * @property {number} order This is 1 for its seat's costliest move, 2 for the next, and so on.
 * @property {number | null} chance The better move leaves this chance. After a fault it is not known.
 * @property {number} cost
 * @property {string} kind
 * @property {{words: string, move: string}} played
 * @property {{words: string, move: string}} better
 */

/** A review leads with this many moves. */
export const LEADING = 3;

/** @param {Replay} game */
export const lastStep = (game) => game.first + game.frames.length - 1;

/** @param {Replay} game */
export const isCut = (game) => game.frames.length <= game.steps;

/** @param {Replay} game @param {number} step */
export const frameAt = (game, step) => game.frames[step - game.first];

/** @param {Replay} game @param {number} step */
export const moveAt = (game, step) => game.words[game.moves[step - game.first]];

/** @param {Replay} game @param {number} seat @param {number} step */
export const chanceAt = (game, seat, step) => game.chances?.[seat]?.[step - game.first] ?? null;

/** Return the step at which faults left only one player, or null. @param {Replay} game */
export const decidedAt = (game) => game.faults[game.players.length - 2]?.[1] ?? null;

/**
 * Return a game's text with names in place of seats, and with "you" for the person's own.
 * @param {string} text
 * @param {string[]} names
 * @param {number | null} you
 */
export function addressed(text, names, you) {
  const own = new RegExp(`\\b([Ss])eat ${you}\\b( has\\b)?`, "g");
  return withNames(text.replace(own, (_, initial, has) => (initial === "S" ? "You" : "you") + (has ? " have" : "")), names);
}

/**
 * Return a game's mistakes, the costliest first. A move that followed a hint is never one.
 * @param {Replay} game
 * @param {number | null} you
 * @returns {Mistake[]}
 */
export function mistakesOf(game, you) {
  const counts = game.players.map(() => 0);
  const said = (/** @type {number} */ word) => addressed(game.words[word], game.players, you);
  return (game.mistakes ?? [])
    .filter(([step]) => !game.hinted?.includes(step))
    .map(([step, seat, chance, cost, kind, played, better, betterMove]) => ({
      step,
      seat,
      order: ++counts[seat],
      chance: game.faults.some(([, at]) => at <= step) ? null : chance,
      cost,
      kind: said(kind),
      played: { words: said(played), move: moveAt(game, step + 1) },
      better: { words: said(better), move: game.words[betterMove] },
    }));
}

/**
 * Return whose moves to review if nobody has said: those of the player who goes wrong at this step,
 * or else of the player who finished last.
 * @param {Replay} game
 * @param {Mistake[]} mistakes
 * @param {number | null} step
 */
export function likelyReader(game, mistakes, step) {
  const atFault = game.faults.find(([, at]) => at === step)?.[0];
  const mistaken = mistakes.find((mistake) => mistake.step === step)?.seat;
  return atFault ?? mistaken ?? game.ranks.indexOf(Math.max(...game.ranks));
}

/**
 * Return the step that mattered most to a seat: a fault that settled its place, or its costliest move.
 * @param {Replay} game
 * @param {Mistake[]} mistakes
 * @param {number} seat
 */
export function turningPoint(game, mistakes, seat) {
  const fault = game.faults.find(([who]) => who === seat)?.[1] ?? decidedAt(game);
  return fault ?? mistakes.find((mistake) => mistake.seat === seat)?.step ?? null;
}
