// This module reads what an address says about a game, and where the game's page leads.
import { fragment } from "./dom.js";

/** Return the whole number that the address has under this name, if any. @param {string} name */
function numberIn(name) {
  const text = fragment().get(name) ?? "";
  return /^\d+$/.test(text) ? Number(text) : undefined;
}

export const linkedStep = () => numberIn("step");

/** Return the links that listing.py has given to a replay. The pairing is the reader's. @param {any} replay */
export function linkOf(replay) {
  const { bots, pairings, rules } = replay.links ?? {};
  return {
    bots: replay.players.map((/** @type {string} */ _, /** @type {number} */ seat) => bots?.[seat] || null),
    pairing: pairings?.[numberIn("seat") ?? 0] || null,
    rules: rules || null,
  };
}
