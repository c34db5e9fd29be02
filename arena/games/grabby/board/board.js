// This is Grabby's board, which serves replays and play alike.
/** @import { Board, Table } from "arena" */
/** @import { Frame, Position, Sums } from "./state.js" */
import { Motion } from "./anim.js";
import { Offer } from "./events.js";
import { Drawing } from "./render.js";
import { onward, read } from "./state.js";
import { teachMove, teachStep } from "./tips.js";
import { Words } from "./words.js";

/** @param {Table} table @returns {Board<Frame, Sums>} */
export function createBoard(table) {
  const words = new Words(table);
  const drawing = new Drawing(table, words);
  const motion = new Motion(table, drawing);
  /**
   * Only a round's last frame says who lost a button, so this keeps it for the dials that follow.
   * @type {Map<number, number[]>}
   */
  const losses = new Map();
  /** @type {Position | null} */
  let shown = null;
  /** @type {Offer | null} */
  let offer = null;

  /** Read a frame, and note its losses. A step that is skipped is still described. @param {Frame} frame */
  function noted(frame) {
    const at = read(frame);
    if (at.lost) losses.set(at.round, at.lost);
    return at;
  }

  /** End what is going on, and make a frame the one that is shown. @param {Frame} frame */
  function enter(frame) {
    motion.stop();
    offer?.close();
    const at = noted(frame);
    shown = at.past ? { ...at, lost: losses.get(at.round) ?? null } : at;
    return shown;
  }

  /** Draw the position in which the next move is made. @param {Position} at */
  function awaitMove(at) {
    motion.stop();
    shown = onward(at);
    drawing.draw(shown);
    return shown;
  }

  return {
    show: (frame) => drawing.draw(enter(frame)),
    async advance(frame) {
      const from = shown;
      const to = enter(frame);
      if (from) await motion.play(from, to);
      else drawing.draw(to);
      if (shown === to) teachStep(table, read(frame));
    },
    describe: (frame) => words.describe(noted(frame)),
    offer(moves, sums) {
      if (!shown) return;
      offer?.close();
      const at = awaitMove(shown);
      offer = new Offer(table, drawing, at, moves, sums);
      teachMove(table, at);
    },
    point(move) {
      if (!shown) return;
      drawing.mark(awaitMove(shown), move);
      if (offer?.hasFocus()) offer.focus(move);
    },
  };
}
