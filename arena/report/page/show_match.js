// This module plays a match's slide: the score grows game by game, or one game is played on the board.
/** @import { Replay } from "./replay.js" */
import { openBoard } from "./boards.js";
import { isolated, span, withNames } from "./kit.js";

/**
 * A Motion is what happens on a slide by itself, as steps from 0 to `last`.
 * @typedef {object} Motion
 * @property {number} last
 * @property {(step: number) => void} show This draws a step at once.
 * @property {(step: number) => Promise<void>} advance This waits, and then moves on to the next step.
 */
/** @typedef {[games: number, scores: string[], winner: number | null]} Tick */

/** These are milliseconds at normal speed. A long game is hurried, but not at its end. */
const [SLOWEST_TICK, WHOLE_SCORE, STEP, WHOLE_GAME] = [800, 12_000, 1100, 80_000];
const [FASTEST_PACE, LAST_STEPS] = [0.4, 10];

/** @param {number} time */
const wait = (time) => new Promise((resolve) => setTimeout(resolve, time));

/** @param {HTMLElement} slide @param {string} selector */
const part = (slide, selector) => /** @type {HTMLElement} */ (slide.querySelector(selector));

/** @param {HTMLElement} slide @param {Tick[]} ticks These have been told. */
function drawScore(slide, ticks) {
  const [, scores] = ticks[ticks.length - 1];
  slide.querySelectorAll(".score").forEach((score, side) => (score.textContent = scores[side]));
  part(slide, ".dots").replaceChildren(...ticks.slice(1).map(([, , winner]) => span(`side${winner}`)));
}

/** @param {HTMLElement} slide @param {Tick[]} ticks @param {number} first @param {() => number} pace @returns {Motion} */
function growingScore(slide, ticks, first, pace) {
  const [ending, planned] = [slide.querySelector("template"), Number(slide.dataset.planned)];
  const last = ticks.length - 1 - first + (ending ? 1 : 0);
  const show = (/** @type {number} */ step) => {
    const told = ticks.slice(0, first + step + 1);
    const [games] = told[told.length - 1];
    drawScore(slide, told);
    const progress = games > planned ? `Extra time: game ${games}` : games ? `Game ${games} of ${planned}` : `A match of ${planned} games`;
    part(slide, ".told-words").replaceChildren(ending && step === last ? ending.content.cloneNode(true) : progress);
  };
  const advance = async (/** @type {number} */ step) => {
    await wait(Math.min(SLOWEST_TICK, WHOLE_SCORE / last) * pace());
    if (slide.isConnected && !slide.dataset.isOver) show(step);
  };
  return { last, show, advance };
}

/** @param {Replay} game */
function result({ players, ranks, faults, why }) {
  const words = ranks[0] === ranks[1] ? "The game is a tie." : `${isolated(players[Number(ranks[1] < ranks[0])])} wins this game.`;
  return faults.length ? `${words} ${isolated(players[faults[0][0]])} had a fault.` : `${words} ${withNames(why, players)}`;
}

/** @param {HTMLElement} slide @param {Tick[]} ticks @param {Replay} game @param {() => number} speed @returns {Motion} */
function gameOnBoard(slide, ticks, game, speed) {
  const { frames } = game;
  let hurry = 1;
  const pace = () => hurry * speed();
  const board = openBoard(game.game, { element: part(slide, ".told-board"), names: game.players, rules: game.rules, duration: (time) => time * pace() });
  const tell = (/** @type {number} */ step) => {
    const isOver = step === frames.length;
    drawScore(slide, isOver ? ticks : ticks.slice(0, -1));
    const opening = `Let us watch game ${ticks[ticks.length - 1][0]}.`;
    part(slide, ".told-words").textContent = isOver ? result(game) : step ? board.describe(frames[step][2]) : opening;
  };
  const show = (/** @type {number} */ step) => {
    board.show(frames[Math.min(step, frames.length - 1)][2]);
    tell(step);
  };
  const advance = async (/** @type {number} */ step) => {
    const isCalm = step < 2 || step > frames.length - LAST_STEPS;
    hurry = isCalm ? 1 : Math.max(FASTEST_PACE, Math.min(1, WHOLE_GAME / STEP / frames.length));
    await wait((step === 1 ? 2 * STEP : STEP / 2) * pace());
    if (!slide.isConnected || slide.dataset.isOver) return;
    tell(step);
    if (step < frames.length) await Promise.all([board.advance(frames[step][2]), wait((STEP / 2) * pace())]);
  };
  return { last: frames.length, show, advance };
}

/**
 * Return the motion of a match's slide. It stops once the slide is removed or has `data-is-over`.
 * @param {HTMLElement} slide
 * @param {Replay | undefined} game
 * @param {() => number} pace This returns what all times are multiplied by.
 */
export function motionOf(slide, game, pace) {
  const ticks = JSON.parse(slide.dataset.ticks ?? "");
  return game ? gameOnBoard(slide, ticks, game, pace) : growingScore(slide, ticks, Number(slide.dataset.first), pace);
}
