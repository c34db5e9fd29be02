// This module remembers a person's choices in their browser. Where it may not, they last for one page.

/** @type {Map<string, unknown>} */
const known = new Map();

/**
 * @template T
 * @param {string} name
 * @param {T} usual
 * @returns {T}
 */
export function recall(name, usual) {
  let value = known.get(name);
  try {
    value ??= JSON.parse(localStorage.getItem(`arena.table.${name}`) ?? "null");
  } catch {}
  return value !== null && typeof value === typeof usual ? /** @type {T} */ (value) : usual;
}

/** @param {string} name @param {unknown} value */
export function remember(name, value) {
  known.set(name, value);
  try {
    localStorage.setItem(`arena.table.${name}`, JSON.stringify(value));
  } catch {}
}
