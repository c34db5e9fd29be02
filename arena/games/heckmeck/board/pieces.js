// This module makes the tiles and the dice. `rules.html` has the same markup, for its pictures.
import { span, svg } from "arena";
import { WORM, wormsOn } from "./state.js";

export const worm = () =>
  svg(
    "svg",
    { class: "hm-worm", viewBox: "0 0 24 14", "aria-hidden": "true" },
    svg("path", { d: "M2.5 10.5C3.5 3 8 3 9.5 7.5S16 13 18 6" }),
    svg("circle", { cx: 19.3, cy: 4.6, r: 3.9 }),
    svg("circle", { cx: 20.3, cy: 3.8, r: 1.2 }),
  );

/** Hide from screen readers something that the board also says in words. @param {HTMLElement} node */
export function unspoken(node) {
  node.setAttribute("aria-hidden", "true");
  return node;
}

/** @param {number} number */
export function tile(number, look = "") {
  const worms = span("hm-worms", ...Array.from({ length: wormsOn(number) }, worm));
  const node = unspoken(span(`hm-tile ${look}`, span("hm-number", String(number)), worms));
  node.dataset.tile = String(number);
  return node;
}

/** Return a tile that lies face down. It shows its number only if that is given. */
export const turnedTile = (number = 0) => unspoken(span("hm-tile hm-turned", number ? span("hm-number", String(number)) : ""));

/** Return a die. Face 0 is one that has yet to be rolled. @param {number} face */
export function die(face, look = "") {
  const node = unspoken(span(`hm-die ${look}`, face === WORM ? worm() : ""));
  node.dataset.face = String(face);
  return node;
}
