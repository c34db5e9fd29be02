// A board imports these functions and types from "arena". The shared pages use them too.

/**
 * A Table is what a page gives to a board.
 * @typedef {object} Table
 * @property {HTMLElement} element The board draws into this box, and must fit into it. The page sets
 *   its size, which is a CSS container's, and gives it the attribute `data-board="GAME"`.
 * @property {string[]} names These are the players' names, by seat. They are untrusted text.
 * @property {number | null} you This is the seat of the person who plays, or null for an onlooker.
 * @property {any} rules These are the game's options.
 * @property {(milliseconds: number) => number} duration This scales a motion's time to the chosen
 *   speed. It returns 0 if motion is reduced or the step is being skipped.
 * @property {(text: string) => void} prompt This says in the banner what the person can do now.
 * @property {(rule: string, text: string) => void} teach This explains a rule in a first game. The page
 *   shows each `rule` once, and shows nothing to an onlooker.
 * @property {(move: string) => void} play This makes one of the offered moves, and ends the offer.
 */

/**
 * A Board draws one game. A frame is JSON from the game's Python `Board`, and has both what a step did
 * and the position that follows.
 * @template Frame, Offer
 * @typedef {object} Board
 * @property {(frame: Frame) => void} show This draws a frame at once. It ends any motion and any offer.
 * @property {(frame: Frame) => Promise<void>} advance This moves from the frame shown to the next one.
 *   It must also settle if `show` interrupts it.
 * @property {(frame: Frame) => string} describe This says in whole sentences what a frame's step did.
 *   It draws nothing.
 * @property {(moves: string[], details: Offer) => void} offer This lets the person make one of these moves
 *   in the position that follows the frame shown. `details` come from the Python `offer`.
 * @property {(move: string) => void} point This marks a move in that position, as a hint or as the better
 *   move. It needs no offer.
 */

/**
 * Return a new HTML element. A child that is a string stays text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {string} className @param {...(Node | string)} children */
export const span = (className, ...children) => element("span", className, ...children);

/** Return a name as an element that keeps its writing direction. @param {string} name */
export const named = (name) => element("bdi", "", name);

/** Return a name as text that keeps its writing direction within a sentence. @param {string} name */
export const isolated = (name) => (/[\u0590-\u08ff\ufb1d-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name);

/**
 * Replace each "seat 2" in a game's text with the name of that seat's player.
 * @param {string} text
 * @param {string[]} names
 */
export function withNames(text, names) {
  return text.replace(/\b[Ss]eat (\d+)\b/g, (words, seat) => (seat in names ? isolated(names[seat]) : words));
}
