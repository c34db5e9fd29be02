// This file draws the frames that Python supplies. It knows shapes, and no game's rules.
const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const span = (className, ...children) => element("span", className, ...children);
const named = (name) => element("bdi", "", name);
const badge = (seat) => span(`badge seat seat${seat}`, String(seat));
const worm = () =>
  svg("svg", { class: "worm", viewBox: "0 0 20 12" }, svg("path", { d: "M2 8Q5 0 8 6T14 6T18 4" }));
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };
const pip = (at) => svg("circle", { cx: 5 + 5 * (at % 3), cy: 5 + 5 * Math.floor(at / 3), r: 1.8 });

function piece([shape, text, note, seat, faint, marked]) {
  const node = span(`${shape} seat seat${seat}${faint ? " faint" : ""}${marked ? " marked" : ""}`);
  const marks = [...note].map((mark) => (mark === "~" ? worm() : mark));
  if (shape === "tile") {
    if (text) node.append(span("", text), span("marks", ...marks));
    else node.classList.add("empty");
  } else if (shape === "die") {
    if (note) node.append(...marks);
    else node.append(PIPS[text] ? svg("svg", { viewBox: "0 0 20 20" }, ...PIPS[text].map(pip)) : text);
  } else if (shape === "hole") {
    node.append(text, span("slot", ...(seat === null ? [] : [span(`button seat seat${seat}`, String(seat))])));
    node.classList.toggle("sum", Boolean(note));
  } else if (shape !== "button") {
    node.append(text);
  }
  if (shape !== "text") {
    node.setAttribute("role", "img");
    node.ariaLabel = [shape, text, note, seat === null ? "" : `seat ${seat}`].join(" ").trim();
  }
  return node;
}

function boardRows(rows, parts, players) {
  return rows.flatMap((row) => {
    const [label, owner, pieces] = parts[row];
    const who = owner === null ? [] : [element("strong", "", badge(owner), named(players[owner]))];
    return [span("label", ...who, label), span("pieces", ...pieces.map((at) => piece(parts[at])))];
  });
}

// Replace each "seat 2" in a game's text with the name of that seat's player.
function withNames(text, players) {
  return text.split(/\b([Ss]eat \d+)\b/).map((part, at) => {
    const name = at % 2 ? players[Number(part.slice(5))] : undefined;
    return name === undefined ? part : named(name);
  });
}

// Draw a line for each seat. `chances` are in thousandths, or null where there is no estimate.
function chanceGraph(chances, length, mistakes, aim) {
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
