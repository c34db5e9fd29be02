// This module reads a search box, so that neither accents nor letter case keep a name from being found.

/** @param {string} text */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {HTMLInputElement} box */
export const wordsIn = (box) => folded(box.value).split(/\s+/).filter(Boolean);
