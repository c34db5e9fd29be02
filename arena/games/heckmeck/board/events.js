// This module turns taps and keys into choices and moves.
import { WORM } from "./state.js";
/** @import { Layout } from "./layout.js" */
/** @import { State } from "./state.js" */

/** A second tap on the chosen dice within this many milliseconds is part of the first. */
const DOUBLE_TAP = 600;

/** @param {KeyboardEvent} event @param {HTMLElement} root */
function isForTheBoard(event, root) {
  if (event.ctrlKey || event.altKey || event.metaKey || event.defaultPrevented || !root.offsetParent) return false;
  return !(event.target instanceof Element && event.target.closest("input, select, textarea, dialog, [contenteditable]"));
}

/**
 * Listen to the board's controls. The function returned listens to its keys until a signal aborts.
 * @param {Layout} layout
 * @param {State} state
 * @param {{choose: (face: number) => void, play: (move: string) => void}} board
 */
export function listen(layout, state, { choose, play }) {
  let chosenAt = -Infinity;

  /** Choose a face, and put the focus on the move that is most likely to follow. @param {number} face */
  function chooseByKey(face) {
    choose(face);
    focusNext(layout, state);
  }

  layout.root.addEventListener("click", (event) => {
    const { move, choice } = (event.target instanceof Element && event.target.closest("button")?.dataset) || {};
    if (move) return play(move);
    if (!choice) return;
    const face = Number(choice);
    if (!event.detail) return chooseByKey(face);
    if (face !== state.face) choose(face);
    else if (event.detail === 1 && event.timeStamp - chosenAt > DOUBLE_TAP) choose(0);
    chosenAt = event.timeStamp;
  });

  // A held Enter would otherwise choose dice and then press the button that has just got the focus.
  layout.root.addEventListener("keydown", (event) => {
    if (event.repeat && (event.key === "Enter" || event.key === " ")) event.preventDefault();
  });

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.repeat || !isForTheBoard(event, layout.root)) return;
    const key = event.key.toUpperCase();
    const face = key === "W" ? String(WORM) : key;
    const move = layout.actions.find((button) => button.getAttribute("aria-keyshortcuts") === key)?.dataset.move;
    if (move) play(move);
    else if (layout.dice.some((button) => button.dataset.choice === face)) chooseByKey(Number(face));
    else if (key === "ESCAPE" && state.face) chooseByKey(0);
    else return;
    event.preventDefault();
  }

  return (/** @type {AbortSignal} */ signal) => document.addEventListener("keydown", onKey, { signal });
}

/** Put the focus on the marked control, or else on the soundest one. @param {Layout} layout @param {State} state */
export function focusNext(layout, state) {
  const controls = (state.face ? layout.actions : layout.dice).filter((button) => !button.disabled && button.tabIndex === 0).reverse();
  const best = controls.find(({ dataset }) => dataset.mark) ?? controls.find(({ dataset }) => !dataset.bust) ?? controls[0];
  best?.focus({ preventScroll: true });
}
