// This module knows each game's board, and lets a page put one on the screen.
/** @import { Board, Table } from "./kit.js" */

/** @typedef {[seat: number | null, flags: number, frame: any]} Step */
export const ENDS_TURN = 1;
export const BY_STAND_IN = 2;

/**
 * The page's script fills this with each game's `createBoard`.
 * @type {Map<string, (table: Table) => Board<any, any>>}
 */
export const boards = new Map();

export const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Empty an element, and return a new board of this game in it. By default nobody plays on it.
 * @param {string} game
 * @param {Pick<Table, "element" | "names" | "rules"> & Partial<Table>} table
 */
export function openBoard(game, table) {
  const create = boards.get(game) ?? boards.get("");
  if (!create) throw new Error(`This page has no board for ${game}. Load it again.`);
  table.element.replaceChildren();
  table.element.dataset.board = game;
  const nothing = () => {};
  /** @param {number} time */
  const duration = (time) => (stillness.matches ? 0 : (table.duration?.(time) ?? time));
  return create({ you: null, prompt: nothing, teach: nothing, play: nothing, ...table, duration });
}
