// This module runs the search box of the standings, and starts the heat maps.
import { byId } from "./dom.js";
import { startHeatMaps } from "./heat_map.js";
import { folded, wordsIn } from "./search_words.js";

const searchBox = () => document.querySelector("input#search");

/**
 * Show only a table's rows whose names hold all the words, and return how many those are.
 * @param {Element} table
 * @param {string[]} words
 */
function filter(table, words) {
  let shown = 0;
  for (const row of table.querySelectorAll("tbody tr")) {
    const name = folded(row.querySelector("bdi")?.textContent ?? "");
    if (!row.toggleAttribute("hidden", !words.every((word) => name.includes(word)))) shown++;
  }
  return shown;
}

export function search() {
  const box = searchBox();
  if (!(box instanceof HTMLInputElement)) return;
  const words = wordsIn(box);
  let matches = 0;
  for (const table of document.querySelectorAll("table.standings")) {
    const shown = filter(table, words);
    table.toggleAttribute("hidden", !shown);
    matches += shown;
  }
  for (const map of document.querySelectorAll(".heat-map")) {
    const isEmpty = map.toggleAttribute("hidden", !filter(map, words));
    map.parentElement?.querySelector(".unmatched")?.toggleAttribute("hidden", !isEmpty);
  }
  byId("found").textContent = words.length ? `${matches || "No"} ${matches === 1 ? "match" : "matches"}.` : "";
}

/** A browser empties the box on going back, so the page's entry in the history keeps the search. */
function restoreSearch() {
  const box = searchBox();
  if (box instanceof HTMLInputElement) box.value ||= history.state?.search ?? "";
  search();
}

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target !== searchBox()) return;
  search();
  history.replaceState({ ...history.state, search: target.value }, "");
});
// On a phone, the table may begin below the screen.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target !== searchBox()) return;
  event.preventDefault(); // The key would otherwise follow the link that gets the focus.
  const row = document.querySelector("table.standings:not([hidden]) tbody tr:not([hidden])");
  row?.scrollIntoView({ block: "center" });
  row?.querySelector("a")?.focus({ preventScroll: true });
});
addEventListener("pageshow", restoreSearch);
restoreSearch();
startHeatMaps();
