// This module reads frames and offers, and holds what the person has chosen so far.

export const WORM = 6;
export const DICE = 8;
export const TILES = Array.from({ length: 16 }, (_, index) => 21 + index);

/**
 * A Position is a frame from `frames.py`, unpacked.
 * @typedef {object} Position
 * @property {number[]} grill
 * @property {number[][]} stacks Each stack is listed from the bottom.
 * @property {number} player
 * @property {"wait" | "over" | "roll" | "keep" | "take" | "steal" | "bust"} event
 * @property {number[]} kept These dice are set aside, the `fresh` ones included.
 * @property {number[]} fresh This step set these dice aside.
 * @property {number[]} roll This step rolled these dice.
 * @property {string} cause This says why the turn is a bust.
 * @property {number} tile This tile was gained or, in a bust, given back. It is 0 if there is none.
 * @property {number} turned This tile was turned over. It is 0 if there is none.
 * @property {number} victim The tile was stolen from this seat.
 */

/**
 * A Prospect is what a move leads to, from `prospects.py`.
 * @typedef {object} Prospect
 * @property {string} [bust] If the move must end in a bust, this says why.
 * @property {number} [tile] The move gains this tile.
 * @property {number} [victim] The tile comes from this seat.
 * @property {number} [risk] This is the chance that the roll leaves no way to any tile.
 * @property {number} [repeat] This part of the risk is the chance of no new face.
 */

/** @typedef {"roll" | "stop" | "steal"} Action */
/** @typedef {Record<string, Prospect>} Offer */

/**
 * A State is all that the board draws.
 * @typedef {object} State
 * @property {Position} position
 * @property {Offer | null} offer
 * @property {number} face The person has set this face aside, and may still put it back. It is 0 if none.
 * @property {string} pointed This move is marked. It is empty if none is.
 */

/** @type {Action[]} */
export const ACTIONS = ["roll", "stop", "steal"];
/** @type {Record<string, Position["event"]>} */
const EVENTS = { p: "wait", o: "over", r: "roll", k: "keep", t: "take", s: "steal" };
/** @type {Record<string, string>} */
const CAUSES = { n: "no new face", w: "no worm", l: "too low a total" };

/** @param {string} letter */
const tileOf = (letter) => TILES[letter.charCodeAt(0) - "a".charCodeAt(0)] ?? 0;

/** @param {string} frame @returns {Position} */
export function read(frame) {
  const [piles, seat, earlier, faces, [code, ...details]] = frame.split(" ");
  const [grill, ...stacks] = piles.split(",").map((pile) => [...pile].map(tileOf));
  const [player, dice, event] = [Number(seat), [...faces].map(Number), EVENTS[code] ?? "bust"];
  const [roll, fresh] = code === "r" || code === "n" ? [dice, []] : [[], dice];
  const gained = event === "take" || event === "steal" ? topOf(stacks[player]) : 0;
  const [tile, turned] = event === "bust" ? details.map(tileOf) : [gained, 0];
  const kept = [...[...earlier].map(Number), ...fresh];
  const victim = event === "steal" ? Number(details[0]) : -1;
  return { grill, stacks, player, event, kept, fresh, roll, cause: CAUSES[code] ?? "", tile, turned, victim };
}

/** @param {number[]} stack */
export const topOf = (stack) => stack.at(-1) ?? 0;

/** @param {number[]} dice */
export const totalOf = (dice) => dice.reduce((sum, face) => sum + (face === WORM ? 5 : face), 0);

/** @param {number[]} tiles */
export const wormsOn = (...tiles) => tiles.reduce((sum, tile) => sum + Math.floor((tile - 17) / 4), 0);

/** Return the dice of the roll that show a face. @param {Position} position @param {number} face */
export const showing = (position, face) => position.roll.filter((other) => other === face);

/** Return the kept dice, with those of a face that is being chosen. @param {Position} position @param {number} face */
export const keptWith = (position, face) => [...position.kept, ...showing(position, face)].sort();

/** @param {string} move */
export function parts(move) {
  const [face, action] = move.split(" ");
  return { face: Number(face), action: /** @type {Action} */ (action) };
}

/** Return the offered moves that keep a face. @param {Offer | null} offer @param {number} face */
export const movesOf = (offer, face) => ACTIONS.map((action) => `${face} ${action}`).filter((move) => offer?.[move]);

/** Say whether all of these moves must end in a bust. @param {Offer} offer @param {string[]} moves */
export const allBust = (offer, moves) => moves.every((move) => offer[move].bust);

/**
 * Return the tile that a move gains, or 0. A replay points at moves without an offer to look this up in.
 * @param {Position} position
 * @param {string} move
 */
export function tileGained(position, move) {
  const { face, action } = parts(move);
  const kept = keptWith(position, face);
  if (action === "roll" || !kept.includes(WORM)) return 0;
  return action === "steal" ? totalOf(kept) : (position.grill.findLast((tile) => tile <= totalOf(kept)) ?? 0);
}
