// This module draws the pieces that a game's `draw` returns.
import { isolated, span, svg } from "arena";

/** @typedef {[shape: string, text: string, note: string, seat: number | null, faint: boolean, marked: boolean]} Piece */

/** These are the places of a face's pips, in a grid of three by three. @type {Record<string, number[]>} */
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };

/** @param {number} at */
const pip = (at) => svg("circle", { cx: 5 + 5 * (at % 3), cy: 5 + 5 * Math.floor(at / 3), r: 1.8 });

/** Return a disc in a player's colour, with the first letter of their name. @param {number} seat @param {string[]} names */
export function disc(seat, names) {
  const node = span(`disc seat seat${seat}`, ([...names[seat]][0] ?? "").toUpperCase());
  node.ariaHidden = "true";
  return node;
}

/** @param {Piece} piece @param {string[]} names @returns {(Node | string)[]} */
function face([shape, text, note, seat], names) {
  if (shape === "tile") return text ? [span("", text), span("marks", note)] : [];
  if (shape === "die" && !note && Object.hasOwn(PIPS, text)) return [svg("svg", { viewBox: "0 0 20 20" }, ...PIPS[text].map(pip))];
  if (shape === "button") return [];
  if (shape === "cell") return seat === null ? [text] : [disc(seat, names)];
  if (["text", "lines", "die", "dial"].includes(shape)) return [text + note];
  return [text + note, span("socket", ...(seat === null ? [] : [disc(seat, names)]))];
}

/** @param {Piece} piece @param {string[]} names */
export function drawPiece(piece, names) {
  const [shape, text, note, seat, faint, marked] = piece;
  const node = span(`piece seat seat${seat}${faint ? " faint" : ""}${marked ? " marked" : ""}`, ...face(piece, names));
  node.dataset.shape = shape;
  if (shape === "lines") {
    // A small drawing is enlarged, and a text of a line or two may wrap.
    const lines = text.split("\n");
    node.classList.toggle("few", lines.length <= 8 && lines.every((line) => line.length <= 10));
    node.classList.toggle("wraps", lines.length <= 2);
  }
  if (shape !== "text" && shape !== "lines") {
    node.role = "img";
    const words = [shape, text, note, seat === null ? "" : `of ${isolated(names[seat])}`, faint ? "(faint)" : "", marked ? "(marked)" : ""];
    node.ariaLabel = words.filter(Boolean).join(" ");
  }
  return node;
}
