// This module runs the search box and the heat map.
import { byId } from "./dom.js";
import { named } from "./kit.js";

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export function search() {
  if (!byId("search")) return;
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  const fits = (row) => words.every((word) => folded(row.querySelector("bdi").textContent).includes(word));
  for (const row of document.querySelectorAll(".standings tbody tr, .heat tbody tr")) row.hidden = !fits(row);
  const rows = document.querySelectorAll(".standings tbody tr:not([hidden])").length;
  byId("found").textContent = words.length ? `${rows || "No"} ${rows === 1 ? "match" : "matches"}.` : "";
}

function readOut(event) {
  const cell = event.target.closest?.(".heat tbody td");
  if (!cell?.firstChild) return;
  const table = cell.closest("table");
  const column = table.tHead.rows[0].cells[cell.cellIndex];
  table.querySelector(".crossed")?.classList.remove("crossed");
  column.classList.add("crossed");
  const row = named(cell.parentNode.querySelector("bdi").textContent);
  table.parentNode.nextElementSibling.replaceChildren(row, " finishes ahead of ", named(column.title), ` in ${cell.textContent}%.`);
}

byId("search")?.addEventListener("input", search);
addEventListener("pageshow", search);
document.addEventListener("pointerover", readOut);
