// This module says in words what a cell of a heat map means, for a mouse, a finger or the keyboard.
import { element, named } from "./kit.js";

/** These are the rows and columns by which each key moves. @type {Record<string, [number, number]>} */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {Event} event @param {string} selector */
const closest = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @param {Event} event */
const cellOf = (event) => /** @type {HTMLTableCellElement | null} */ (closest(event, ".heat tbody td"));

/** @param {Element} header */
const nameIn = (header) => named(header.querySelector("bdi")?.textContent ?? "");

/** Mark a cell with its row and column, and put it into words below the map. @param {HTMLTableCellElement} cell */
function choose(cell) {
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  const table = /** @type {HTMLTableElement} */ (cell.closest("table"));
  const [side, top] = [row.cells[0], table.rows[0].cells[cell.cellIndex]];
  for (const old of table.querySelectorAll(".chosen")) old.classList.remove("chosen");
  for (const part of [cell, side, top]) part.classList.add("chosen");
  const games = Number(row.dataset.games?.split(" ")[cell.cellIndex - 1]);
  const count = games === 1 ? "only game" : `${games.toLocaleString("en")} games`;
  /** @type {(Node | string)[]} */
  const words = games
    ? [nameIn(side), " finishes ahead of ", nameIn(top), ` in ${cell.textContent}% of their ${count}. `]
    : [nameIn(side), " has not played ", cell.cellIndex === row.rowIndex ? "itself" : nameIn(top), "."];
  const href = cell.querySelector("a")?.getAttribute("href");
  if (href) words.push(Object.assign(element("a", "", "See their games"), { href }));
  table.closest(".heat-map")?.querySelector(".readout")?.replaceChildren(...words);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const frame = closest(event, ".heat-frame");
  if (!frame || event.altKey || event.ctrlKey || event.metaKey) return;
  const rows = [...frame.querySelectorAll("tbody tr:not([hidden])")].map((row) => [...row.querySelectorAll("td")]);
  const row = rows.findIndex((cells) => cells.some((cell) => cell.matches(".chosen")));
  const column = rows[row]?.findIndex((cell) => cell.matches(".chosen"));
  if (event.key === "Enter" && event.target === frame) rows[row]?.[column].querySelector("a")?.click();
  if (!Object.hasOwn(MOVES, event.key)) return;
  event.preventDefault();
  const [down, right] = MOVES[event.key];
  const cell = row < 0 ? rows[0].find((one) => one.textContent) : rows[row + down]?.[column + right];
  if (!cell) return;
  choose(cell);
  /** @type {HTMLElement} */ (frame).focus({ preventScroll: true });
  const [side, top] = [frame.querySelector("tbody th.chosen"), frame.querySelector("thead")];
  cell.style.scrollMargin = `${top?.clientHeight}px 0 0 ${side?.clientWidth}px`;
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function startHeatMaps() {
  let isFirstTap = false;
  document.addEventListener("pointermove", (event) => {
    const cell = cellOf(event);
    if (cell && event.pointerType === "mouse" && !cell.matches(".chosen")) choose(cell);
  });
  document.addEventListener("pointerdown", (event) => {
    isFirstTap = event.pointerType !== "mouse" && cellOf(event)?.matches(".chosen") === false;
  });
  // A finger cannot point without pressing, so its first tap only explains the cell.
  document.addEventListener("click", (event) => {
    const cell = cellOf(event);
    if (!cell) return;
    if (isFirstTap) event.preventDefault();
    isFirstTap = false;
    choose(cell);
  });
  // A map is one stop for the Tab key, and not one for each of its links.
  document.addEventListener("focusin", (event) => {
    const links = closest(event, ".heat-frame")?.querySelectorAll("a:not([tabindex])") ?? [];
    for (const link of links) link.setAttribute("tabindex", "-1");
  });
  document.addEventListener("keydown", onKey);
}
