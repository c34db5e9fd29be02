// This module remembers a person's choices in their browser. Where it may not, they last for one page.
import { store, stored } from "../../report/page/storage.js";

/** @type {Map<string, unknown>} */
const known = new Map();

/** @param {string | null} text */
function parsed(text) {
  try {
    return JSON.parse(text ?? "null");
  } catch {
    return null;
  }
}

/**
 * @template T
 * @param {string} name
 * @param {T} usual
 * @returns {T}
 */
export function recall(name, usual) {
  const value = known.get(name) ?? parsed(stored(`arena.table.${name}`));
  return value !== null && typeof value === typeof usual ? /** @type {T} */ (value) : usual;
}

/** @param {string} name @param {unknown} value */
export function remember(name, value) {
  known.set(name, value);
  store(`arena.table.${name}`, JSON.stringify(value));
}
