// This module lists a game's steps in words, and marks the one that is shown.
/** @import { Board } from "./kit.js" */
/** @import { Reading } from "./remarks.js" */
import { BY_STAND_IN, ENDS_TURN } from "./boards.js";
import { element, isolated, named, span } from "./kit.js";
import { moveWords, points } from "./remarks.js";
import { frameAt, lastStep, moveAt } from "./replay.js";
import { part } from "./viewer_parts.js";

/** Return what a step did. @param {Reading} reading @param {Board<any, any>} board @param {number} step */
export function stepWords({ game, showsNotation }, board, step) {
  const [seat, flags, frame] = frameAt(game, step);
  const standIn = seat !== null && flags & BY_STAND_IN ? `A stand-in for ${isolated(game.players[seat])}: ` : "";
  const move = showsNotation && moveAt(game, step);
  const atRandom = step <= game.opening && moveAt(game, step) ? "At random: " : "";
  return [atRandom + standIn + (board.describe(frame) || "The game begins."), ...(move ? [" ", element("code", "", move)] : [])];
}

/** @param {Reading} reading @param {Board<any, any>} board @param {number} step */
function line(reading, board, step) {
  const { game } = reading;
  const [seat, flags] = frameAt(game, step);
  const row = element("div", `seat seat${seat}${flags & ENDS_TURN ? " ends-turn" : ""}`, ...stepWords(reading, board, step));
  const mistake = !reading.hidesResult && reading.mistakes.find((one) => one.step === step - 1);
  if (mistake) row.append(span("cost", ` Cost ${points(mistake.cost)}. Better: `, ...moveWords(reading, mistake.better)));
  for (const [who, at] of game.faults) {
    if (at === step) row.append(span("cost bad", " Fault of ", named(game.players[who])));
  }
  row.dataset.step = String(step);
  return Object.assign(row, { id: `step-${step}`, role: "option", ariaSelected: "false" });
}

/**
 * Bring the list up to a step. While the result is hidden, the list ends there.
 * @param {Reading} reading
 * @param {Board<any, any>} board
 * @param {number} step
 */
export function listMoves(reading, board, step) {
  const [list, { first }] = [part("steps"), reading.game];
  const length = (reading.hidesResult ? step : lastStep(reading.game)) - first + 1;
  for (const row of [...list.children].slice(length)) row.remove();
  for (let at = list.childElementCount; at < length; at++) list.append(line(reading, board, first + at));
  const [earlier, current] = [list.querySelector("[aria-current]"), /** @type {HTMLElement} */ (list.children[step - first])];
  if (earlier) Object.assign(earlier, { ariaCurrent: null, ariaSelected: "false" });
  Object.assign(current, { ariaCurrent: "step", ariaSelected: "true" });
  list.setAttribute("aria-activedescendant", current.id);
}

/** Scroll the list so that the step shown is in its middle. */
export function centreMoves() {
  const [list, current] = [part("steps"), /** @type {HTMLElement} */ (part("steps").querySelector("[aria-current]"))];
  list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
}
