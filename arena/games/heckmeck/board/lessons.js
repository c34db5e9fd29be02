// This module explains each rule at the moment when it first matters.
import { WORM, keptWith, totalOf } from "./state.js";
/** @import { Table } from "arena" */
/** @import { State } from "./state.js" */
/** @typedef {[rule: string, applies: unknown, text: string]} Lesson */

/** Return the lessons for an open offer, the most pressing first. @param {State} state @returns {Lesson[]} */
function whileChoosing({ position, offer, face }) {
  const kept = keptWith(position, face);
  const [roll, stop, steal] = ["roll", "stop", "steal"].map((action) => offer?.[`${face} ${action}`]);
  if (!face) {
    return [
      ["goal", true, "Win the tiles with the most worms. Tap a die to keep all dice of that face."],
      ["once", position.roll.some((rolled) => kept.includes(rolled)), "You can keep each face only once in a turn. That is why some dice are crossed out."],
      ["worm", position.roll.includes(WORM) && !kept.includes(WORM), "A worm counts 5. Without one, you get no tile."],
    ];
  }
  return [
    ["steal", steal, "Your total is exactly another player's top tile. Tap that tile to steal it."],
    ["take", stop?.tile, "You have a worm and enough for the lit tile. Tap it to take it and end your turn."],
    ["lower", stop?.tile && stop.tile < totalOf(kept), "No tile on the grill matches your total. You may take the next lower one."],
    ["total", roll && !stop?.tile, "The dice that you keep add up. Roll the others until you reach a tile's number."],
    ["risk", (roll?.risk ?? 0) >= 0.02, "A roll with no new face is a bust. You then get no tile, and lose your top one."],
  ];
}

/** @param {State} state @param {number | null} you @returns {Lesson[]} */
function whileWatching({ position: { event, tile, turned, grill, player, victim } }, you) {
  return [
    ["bust", event === "bust" && tile, "A turn that gets no tile is a bust. The player's top tile goes back to the grill."],
    ["turned", turned, "This bust turns over the highest tile on the grill. That tile is out of the game."],
    ["robbed", event === "steal" && victim === you, "An exact total steals a top tile. The tiles under it are safe from that."],
    ["stack", event === "take" && player === you, "Your tiles form a stack, and their worms are your score. Only the top one can be stolen."],
    ["end", tile && grill.length > 0 && grill.length <= 3, "The game ends when the grill is empty. The most worms win."],
  ];
}

/** Give the page every lesson that a state calls for. It shows those that are new. @param {Table} table @param {State} state */
export function teach(table, state) {
  const lessons = state.offer ? whileChoosing(state) : whileWatching(state, table.you);
  for (const [rule, applies, text] of lessons) if (applies) table.teach(rule, text);
}
