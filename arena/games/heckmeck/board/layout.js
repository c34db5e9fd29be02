// This module builds the board's places and controls once, so that none of them ever moves.
import { element, named, span } from "arena";
import { unspoken, worm } from "./pieces.js";
import { ACTIONS, DICE, TILES } from "./state.js";
/** @import { Table } from "arena" */

const KEYS = "Keys: 1 to 5 choose dice, 6 or W the worms, and Esc puts them back. R rolls, T takes, X steals, B stops with a bust.";

/** @param {string} className @param {...(Node | string)} children */
const div = (className, ...children) => element("div", className, ...children);

/** @param {string} className */
function button(className) {
  const node = element("button", className);
  node.type = "button";
  return node;
}

/** Return a place for a tile, with a button over it that the keyboard has no need to stop at. */
function place() {
  const [pieces, grab] = [unspoken(span("hm-pile")), button("hm-grab")];
  grab.tabIndex = -1;
  grab.hidden = true;
  return { node: div("hm-place", pieces, grab), pieces, grab };
}

/** Return a name whose closing number stays in view when it is cut short. @param {string} name */
function nameTag(name) {
  const [number = ""] = name.match(/(?<=\D)[\s#(_-]*\d{1,3}\)?$/) ?? [];
  const tag = named("");
  tag.append(span("hm-cut", name.slice(0, name.length - number.length)), span("hm-whole", number));
  return tag;
}

/** @param {Table} table @param {string} name @param {number} seat */
function player(table, name, seat) {
  const [stack, score, under] = [place(), span(""), span("hm-under")];
  const tag = unspoken(div("hm-name", nameTag(seat === table.you ? "You" : name)));
  const node = div(`hm-player seat seat${seat}`, tag, stack.node, unspoken(div("hm-holding", span("hm-score", worm(), score), under)));
  tag.title = name;
  return { node, stack, score, under };
}

/** @param {Table} table */
export function layOut(table) {
  const slots = TILES.map(place);
  const players = table.names.map((name, seat) => player(table, name, seat));
  const dice = Array.from({ length: DICE }, () => button("hm-pick"));
  const actions = ACTIONS.map((action) => button(`hm-action hm-${action}`));
  const [kept, total, note] = [div("hm-kept"), div("hm-total"), element("p", "hm-note")];
  const [summary, plate, bar] = [element("ul", "hm-spoken"), unspoken(div("hm-plate")), div("hm-actions", ...actions)];
  const gain = unspoken(div("hm-gain"));
  const tray = div("hm-tray", div("hm-dice", ...dice, gain), unspoken(div("hm-aside", kept, total)), note);
  const seats = div(players.length > 4 ? "hm-players hm-many" : "hm-players", ...players.map(({ node }) => node));
  const root = div("hm-table", summary, div("hm-grill", ...slots.map(({ node }) => node)), seats, tray, div("hm-foot", bar, plate));
  if (table.you !== null) root.append(element("p", "hm-keys", KEYS));
  summary.setAttribute("aria-label", "The position");
  root.setAttribute("role", "group");
  root.setAttribute("aria-label", "Heckmeck board");
  root.tabIndex = -1;
  table.element.append(root);
  return { root, slots, players, dice, actions, gain, kept, total, note, summary, plate, bar, tray };
}

/** @typedef {ReturnType<typeof layOut>} Layout */
/** @typedef {ReturnType<typeof place>} Place */
