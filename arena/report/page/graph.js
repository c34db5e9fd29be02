// This module draws each player's chance through a game, with a mark for each mistake and fault.
/** @import { Reading } from "./remarks.js" */
import { isolated, span, svg } from "./kit.js";
import { points, token } from "./remarks.js";
import { LEADING, chanceAt, lastStep } from "./replay.js";

/** Return how far along the graph a step lies, in percent. @param {Reading["game"]} game @param {number} step */
export const along = (game, step) => (100 * (step - game.first)) / Math.max(1, lastStep(game) - game.first);

/** @param {number} chance */
const down = (chance) => 92 - chance * 0.84;

/** @param {Reading} reading @param {number} seat */
function curve({ game, reader }, seat) {
  const chances = game.chances?.[seat] ?? [];
  const joined = chances.map((chance, at) => {
    if (chance === null) return "";
    return `${(chances[at - 1] ?? null) === null ? "M" : "L"}${along(game, game.first + at).toFixed(2)} ${down(chance).toFixed(1)}`;
  });
  return svg("path", { class: `seat seat${seat}${seat === reader ? " own" : ""}`, d: joined.join("") });
}

/** @param {Reading} reading @param {Reading["mistakes"][number]} mistake */
function mark({ game, reader }, { step, seat, cost, order }) {
  const isNumbered = seat === reader && order <= LEADING;
  const dot = token(seat);
  dot.classList.add("dot", seat === reader ? "own" : "other");
  dot.title = `${isolated(game.players[seat])}: ${points(cost)}`;
  Object.assign(dot.dataset, { step, seat }, isNumbered ? { order } : {});
  dot.style.setProperty("--size", `${Math.min(22, 3 + 3.4 * Math.sqrt(cost)).toFixed(1)}px`);
  Object.assign(dot.style, { left: `${along(game, step)}%`, top: `${down(chanceAt(game, seat, step) ?? 0)}%` });
  return dot;
}

/** Return the graph's elements. The reader's line and marks lie on top. @param {Reading} reading */
export function chanceGraph(reading) {
  const { game, reader } = reading;
  const readerLast = (/** @type {number} */ one, /** @type {number} */ other) => Number(one === reader) - Number(other === reader);
  const curves = [...game.players.keys()].sort(readerLast).map((seat) => curve(reading, seat));
  const levels = [0, 50, 100];
  const grid = svg("path", { class: "grid", d: levels.map((level) => `M0 ${down(level)}H100`).join("") });
  const labels = levels.map((level) => {
    const label = span("scale", `${level}%`);
    label.style.top = `${down(level)}%`;
    return label;
  });
  const faults = game.faults
    .filter(([, step]) => step >= game.first && step <= lastStep(game))
    .map(([seat, step]) => {
      const line = span("fault-mark");
      Object.assign(line.dataset, { step, seat });
      line.title = `Fault of ${isolated(game.players[seat])}`;
      line.style.left = `${along(game, step)}%`;
      return line;
    });
  const marks = reading.mistakes.filter(({ seat, step }) => chanceAt(game, seat, step) !== null).reverse().sort((one, other) => readerLast(one.seat, other.seat));
  const lines = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, grid, ...curves);
  return [lines, ...labels, span("cursor"), ...faults, ...marks.map((mistake) => mark(reading, mistake))];
}
