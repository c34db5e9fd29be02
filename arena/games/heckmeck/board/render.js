// This module draws a state into the board's places.
import { element, span } from "arena";
import { die, tile, turnedTile, unspoken } from "./pieces.js";
import { ACTIONS, DICE, TILES, WORM, allBust, keptWith, movesOf, parts, showing, tileGained, topOf, totalOf, wormsOn } from "./state.js";
import { actionWords, choiceWords, counted, gain, headline, note, summary } from "./words.js";
/** @import { Table } from "arena" */
/** @import { Layout, Place } from "./layout.js" */
/** @import { Action, Prospect, State } from "./state.js" */

/** A stack is drawn with at most this many edges under its top tile. */
const MOST_EDGES = 4;

/** Set an attribute, or remove it if the value is empty. @param {Element} node @param {string} name @param {unknown} value */
function set(node, name, value) {
  if (value) node.setAttribute(name, String(value));
  else node.removeAttribute(name);
}

/** Fill a node, unless it already shows what `key` stands for. @param {HTMLElement} node @param {string} key @param {() => Node[]} make */
function fill(node, key, make) {
  if (node.dataset.shows !== key) node.replaceChildren(...make());
  node.dataset.shows = key;
}

/** @param {Action} action @param {Prospect} prospect */
const keyOf = (action, prospect) => ({ roll: "R", stop: prospect.bust ? "B" : "T", steal: "X" })[action];

/** Mark a place, and offer its tile if the chosen dice gain it. @param {Table} table @param {State} state @param {Place} place @param {number} number */
function drawPlace(table, state, { node, grab }, number) {
  const { position, offer, face, pointed } = state;
  const move = movesOf(offer, face).find((other) => offer?.[other].tile === number);
  grab.hidden = !move;
  set(grab, "data-move", move);
  set(grab, "aria-label", move && actionWords(table, state, parts(move).action, offer?.[move]).join(", "));
  const isPointed = number && pointed && (!offer || move === pointed) && tileGained(position, pointed) === number;
  const hasMoved = number && (number === position.tile || number === position.turned);
  set(node, "data-mark", isPointed ? "pointed" : move ? "offered" : hasMoved && (position.event === "bust" ? "lost" : "gained"));
}

/** @param {Table} table @param {Layout} layout @param {State} state */
function drawTiles(table, layout, state) {
  const { grill, stacks, turned, player, event, victim } = state.position;
  TILES.forEach((number, index) => {
    const slot = layout.slots[index];
    const isHeld = stacks.some((stack) => stack.includes(number));
    if (grill.includes(number)) fill(slot.pieces, "up", () => [tile(number)]);
    else if (isHeld) fill(slot.pieces, "held", () => []);
    else fill(slot.pieces, `down ${number === turned}`, () => [turnedTile(number === turned ? number : 0)]);
    drawPlace(table, state, slot, isHeld ? 0 : number);
  });
  layout.players.forEach(({ node, stack, score, under }, seat) => {
    const held = stacks[seat];
    const covered = held.slice(0, -1).reverse().join(" ");
    // The second tile shows while the top one is still on its way.
    fill(stack.pieces, held.join(), () => held.slice(-2).map((number) => tile(number)));
    stack.node.style.setProperty("--edges", String(Math.min(Math.max(held.length - 1, 0), MOST_EDGES)));
    drawPlace(table, state, stack, topOf(held));
    score.textContent = String(wormsOn(...held));
    under.replaceChildren(span("", counted(held.length, "tile")), span("hm-covered", covered && `below: ${covered}`));
    set(node, "title", covered && `Below the top tile: ${covered}`);
    set(node, "data-mark", seat === victim ? "robbed" : seat === player && event !== "over" && "turn");
  });
}

/** @param {Layout} layout @param {State} state */
function drawRoll(layout, { position, offer, face, pointed }) {
  const { kept, roll, event } = position;
  const faces = event === "wait" || event === "keep" ? Array(DICE - kept.length).fill(0) : roll;
  layout.gain.textContent = gain(position);
  const first = Math.floor((DICE - faces.length) / 2);
  layout.dice.forEach((button, place) => {
    /** @type {number | undefined} */
    const shown = faces[place - first];
    const moves = shown ? movesOf(offer, shown) : [];
    const look = shown && shown === face ? "hm-ghost" : shown && kept.includes(shown) ? "hm-spent" : "";
    button.replaceChildren(shown === undefined ? "" : die(shown, look));
    button.disabled = !moves.length;
    button.tabIndex = shown === faces[place - first - 1] ? -1 : 0;
    set(button, "data-choice", moves.length && shown);
    set(button, "aria-hidden", !(offer && shown));
    set(button, "aria-label", offer && shown && choiceWords(position, offer, shown));
    set(button, "aria-pressed", moves.length && String(shown === face));
    set(button, "data-bust", offer && moves.length && allBust(offer, moves));
    set(button, "data-mark", pointed && parts(pointed).face === shown && "pointed");
  });
}

/** @param {Layout} layout @param {State} state */
function drawKept(layout, { position, face }) {
  const kept = keptWith(position, face);
  const fresh = [...position.fresh, ...showing(position, face)];
  const dice = Array.from({ length: DICE }, (_, at) => span("hm-socket", kept[at] ? die(kept[at], fresh.includes(kept[at]) ? "hm-fresh" : "") : ""));
  layout.kept.replaceChildren(...dice);
  const hasWorm = kept.includes(WORM);
  layout.total.replaceChildren(span("hm-sum", span("", "Kept"), element("b", "", String(totalOf(kept)))), span("hm-has", hasWorm ? "✓ worm" : "no worm"));
  set(layout.total, "data-worm", hasWorm);
}

/** @param {Table} table @param {Layout} layout @param {State} state */
function drawActions(table, layout, state) {
  const { position, offer, face, pointed } = state;
  ACTIONS.forEach((action, index) => {
    const [button, move] = [layout.actions[index], `${face} ${action}`];
    const prospect = offer?.[move];
    const [title, detail] = actionWords(table, state, action, prospect);
    const key = prospect && keyOf(action, prospect);
    const choice = offer && prospect ? span("hm-spoken", `${choiceWords(position, offer, face)}. `) : "";
    button.replaceChildren(choice, element("b", "", title), " ", span("hm-detail", detail), key ? unspoken(element("kbd", "", key)) : "");
    button.disabled = !prospect;
    button.style.setProperty("--risk", `${100 * (prospect?.risk ?? 0)}%`);
    set(button, "data-move", prospect && move);
    set(button, "data-bust", !!prospect?.bust);
    set(button, "data-mark", move === pointed && "pointed");
    set(button, "aria-keyshortcuts", key);
  });
  const [title, detail] = headline(table, state);
  layout.plate.replaceChildren(element("b", "", title), span("hm-detail", detail));
  layout.plate.hidden = !!offer;
  layout.bar.hidden = !offer;
}

/** @param {Table} table @param {Layout} layout @param {State} state */
export function render(table, layout, state) {
  layout.root.className = `hm-table seat seat${state.position.player}`;
  layout.root.dataset.event = state.pointed && !state.offer ? "pointed" : state.position.event;
  drawTiles(table, layout, state);
  drawRoll(layout, state);
  drawKept(layout, state);
  drawActions(table, layout, state);
  layout.note.textContent = note(state);
  layout.summary.replaceChildren(...summary(table, state).map((sentence) => element("li", "", sentence)));
}
