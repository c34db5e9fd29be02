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
      ["once", position.roll.some((rolled) => kept.includes(rolled)), "You can keep each face only once in a turn. The dim dice show a face that you have."],
      ["worm", position.roll.includes(WORM) && !kept.includes(WORM), "A worm counts 5. Without one, you get no tile."],
    ];
  }
  return [
    ["steal", steal, "Your total is exactly another player's top tile. Tap that tile to steal it."],
    ["take", stop?.tile, "You have a worm and enough for a tile. Tap it to take it, or roll on for more."],
    ["lower", stop?.tile && stop.tile < totalOf(kept), "No tile on the grill matches your total. You may take the next lower one."],
    ["total", roll, `Kept dice add up, and a worm counts 5. A tile needs a worm and a total of ${position.grill[0]} or more.`],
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

/** Return a function that gives at most one new lesson for a state, so that none hides another. @param {Table} table */
export function teacher(table) {
  const taught = new Set();
  return (/** @type {State} */ state) => {
    const lessons = state.offer ? whileChoosing(state) : whileWatching(state, table.you);
    const [rule, , text] = lessons.find(([name, applies]) => applies && !taught.has(name)) ?? [];
    if (!rule || !text) return;
    taught.add(rule);
    table.teach(rule, text);
  };
}
