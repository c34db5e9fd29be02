// This module is Heckmeck's board. A move is made in two parts: the dice to keep, and then what follows.
import { Motion } from "./anim.js";
import { focusNext, listen } from "./events.js";
import { layOut } from "./layout.js";
import { teach } from "./lessons.js";
import { render } from "./render.js";
import { movesOf, parts, read } from "./state.js";
import { promptFor, told } from "./words.js";
/** @import { Board, Table } from "arena" */
/** @import { Offer, State } from "./state.js" */

/** @param {Table} table @returns {Board<string, Offer>} */
export function createBoard(table) {
  const layout = layOut(table);
  const motion = new Motion(table, layout);
  /** The page shows a frame before anything is drawn. @type {State} */
  const state = { position: read(", 0   o"), offer: null, face: 0, pointed: "" };
  const listenToKeys = listen(layout, state, { choose, play });
  let offering = new AbortController();

  const draw = () => render(table, layout, state);
  const hasFocus = () => layout.root.contains(document.activeElement);

  function endOffer() {
    // The focus would fall to the page when its control is disabled.
    if (state.offer && hasFocus()) layout.root.focus({ preventScroll: true });
    offering.abort();
    state.offer = null;
    state.pointed = "";
  }

  /** @param {string} frame */
  function goTo(frame) {
    endOffer();
    state.position = read(frame);
    state.face = 0;
  }

  /** @param {number} face */
  function choose(face) {
    if (!state.offer || face === state.face) return;
    const hadFocus = hasFocus();
    state.face = face;
    motion.slide(draw);
    if (hadFocus && !layout.root.querySelector(":focus:enabled")) focusNext(layout, state);
    table.prompt(promptFor(state.offer, face));
    teach(table, state);
  }

  /** @param {string} move */
  function play(move) {
    if (!state.offer?.[move]) return;
    endOffer();
    motion.stop();
    draw();
    table.play(move);
  }

  return {
    show(frame) {
      motion.stop();
      goTo(frame);
      draw();
    },

    async advance(frame) {
      goTo(frame);
      const { position } = state;
      await motion.step(position, draw);
      if (state.position === position && !state.offer) teach(table, state);
    },

    describe: (frame) => told(table, read(frame)),

    offer(moves, details) {
      endOffer();
      state.offer = Object.fromEntries(moves.map((move) => [move, details[move]]));
      state.face = 0;
      offering = new AbortController();
      listenToKeys(offering.signal);
      motion.stop();
      draw();
      table.prompt(promptFor(state.offer, 0));
      teach(table, state);
      if (table.element.contains(document.activeElement) || document.activeElement === document.body) focusNext(layout, state);
    },

    point(move) {
      const { face } = parts(move);
      if (!state.position.roll.includes(face)) return;
      state.pointed = move;
      if (face !== state.face && movesOf(state.offer, face).length) choose(face);
      else draw();
      if (state.offer && hasFocus()) focusNext(layout, state);
    },
  };
}
