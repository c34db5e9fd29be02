// This module keeps small things in the browser. Where storage is refused, they last only as long as the page.

/** @template T @param {(storage: Storage) => T} use */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** @param {string} key */
export const stored = (key) => withStorage((storage) => storage.getItem(key));

/** Keep a text, or drop it with null. Return whether that worked. @param {string} key @param {string | null} text */
export const store = (key, text) => withStorage((storage) => (text === null ? storage.removeItem(key) : storage.setItem(key, text))) !== null;

export const storedKeys = () => withStorage((storage) => Object.keys(storage)) ?? [];
