// This module reads the frames that frames.py writes, and answers questions about a position.

/**
 * @typedef {"dial" | "first" | "second" | "remove"} Phase
 * @typedef {"" | "dial" | "bet" | "pass" | "remove" | "spare"} Action
 * @typedef {[mover: number | null, action: Action, due: number | null, phase: Phase, bets: number[][],
 *   secret: string, shown: string, token: number, round: number, buttons: number[], lost?: number[]]} Frame
 * @typedef {[lowest: number, highest: number]} Sums The person's own dial allows these sums.
 */

/**
 * A Position is all that the board draws at one moment.
 * @typedef {object} Position
 * @property {number | null} mover This seat made the step.
 * @property {Action} action
 * @property {number | null} due This seat moves next. It is null when the game is over.
 * @property {Phase} phase This is the phase of the next move.
 * @property {number[][]} bets Each seat's buttons lie in these holes.
 * @property {string} secret Each seat's dial is a digit, "?" if it is hidden, or "-" if it is not set.
 * @property {string} shown These dials belong to `bets`, and are turned over. It is empty until then.
 * @property {number} token
 * @property {number} round This many rounds have ended.
 * @property {number[]} buttons
 * @property {number[] | null} lost These seats lost a button in the round shown, if that is known.
 * @property {boolean} past The round shown is over, and the next has begun.
 */

/** @param {Frame} frame @returns {Position} */
export function read(frame) {
  const [mover, action, due, phase, bets, secret, shown, token, round, buttons, lost = null] = frame;
  const past = shown !== "" && phase === "dial" && due !== null && !lost;
  return { mover, action, due, phase, bets, secret, shown, token, round, buttons, lost, past };
}

/** Return a position as its next mover meets it. @param {Position} at @returns {Position} */
export const onward = (at) => (at.lost && at.due !== null ? { ...at, past: true } : at);

/** Return the action and the number of a move such as "bet 4". @param {string} move */
export function parse(move) {
  const [action, number] = move.split(" ");
  return { action, number: Number(number) };
}

/** Say whether this step turned the dials over. @param {Position} at */
export const reveals = (at) => at.shown !== "" && (at.action === "bet" || at.action === "pass");

/** Say whether every dial is turned over. @param {Position} at */
export const isSummed = (at) => at.shown !== "" && !at.shown.includes("?");

/** Return the sum of the dials that are turned over. @param {Position} at */
export const total = (at) => [...at.shown].reduce((sum, face) => sum + (Number(face) || 0), 0);

/** Return the seats that play in the round shown. @param {Position} at */
export const playing = (at) => [...at.buttons.keys()].filter((seat) => (at.shown ? at.shown[seat] !== "-" : at.buttons[seat]));

/** @param {number} players */
export const highestHole = (players) => 3 * players;

/** Closed holes count, so that the keys stay the same all game. @param {Position} at */
export const hasTwoDigitHoles = (at) => highestHole(at.buttons.length) > 9;

/** Return the seat whose button lies in a hole, or -1. @param {Position} at @param {number} hole */
export const owner = (at, hole) => at.bets.findIndex((holes) => holes.includes(hole));

/** Return the seat that hit the sum, or -1. @param {Position} at */
export const hitter = (at) => (isSummed(at) ? owner(at, total(at)) : -1);

/** Return how far a seat's nearer button is from the sum. @param {Position} at @param {number} seat */
export const distance = (at, seat) => Math.min(...at.bets[seat].map((hole) => Math.abs(hole - total(at))));

/** Return the seats that went out in the round shown. @param {Position} at */
export const knockedOut = (at) => playing(at).filter((seat) => !at.buttons[seat]);

/**
 * Return the positions through which a step passes. The dials are turned over one at a time.
 * @param {Position} from
 * @param {Position} to
 * @returns {Position[]}
 */
export function stages(from, to) {
  if (!reveals(to)) return [to];
  const placed = { ...from, mover: to.mover, action: to.action, bets: to.bets, due: null };
  const counted = playing(to).map((last) => {
    const faces = [...to.shown].map((face, seat) => (seat <= last || face === "-" ? face : "?"));
    return { ...placed, shown: faces.join("") };
  });
  return [placed, ...counted, to];
}
