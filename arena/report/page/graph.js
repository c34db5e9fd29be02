import { span, svg } from "./kit.js";

// Draw a line for each seat. `chances` are in thousandths, or null where there is no estimate.
export function chanceGraph(chances, length, mistakes, aim) {
  const x = (at) => (100 * at) / Math.max(1, length - 1);
  const y = (chance) => 97 - chance * 0.094;
  const seats = chances.find(Boolean).map((_, seat) => seat);
  const path = (seat) =>
    chances.map((bySeat, at) => (bySeat ? `${chances[at - 1] ? "L" : "M"}${x(at)} ${y(bySeat[seat])}` : "")).join("");
  const lines = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    svg("path", { class: "middle", d: "M0 50H100" }),
    ...seats.map((seat) => svg("path", { class: `seat seat${seat}`, d: path(seat) })),
  );
  const dots = mistakes
    .filter(([at]) => chances[at])
    .map(([at, seat]) => {
      const dot = span("dot");
      Object.assign(dot.style, { left: `${x(at)}%`, top: `${y(chances[at][seat])}%` });
      return dot;
    });
  return [lines, ...dots, span("cursor"), span("scale", `Chance ${aim}`)];
}
