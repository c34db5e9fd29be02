// This module builds the board once, and then draws positions into it. No control is ever replaced.
/** @import { Table } from "arena" */
/** @import { Position } from "./state.js" */
/** @import { Words } from "./words.js" */
import { element, isolated, named, span } from "arena";
import { highestHole, hitter, isSummed, owner, parse, playing, total } from "./state.js";

const MOST_BUTTONS_DRAWN = 5;

/** Return a seat's button, which has its own shape as well as its own colour. @param {number} seat */
export const button = (seat) => span(`gb-button seat seat${seat}`);

/** @param {string} key */
const keycap = (key) => element("kbd", "gb-key", key);

/** A name that is too long loses its middle, since its end often tells two bots apart. @param {string} name */
function nameplate(name) {
  const end = isolated(name) === name ? (/.{6}([ -~]{3})$/.exec(name)?.[1] ?? "") : "";
  return span("gb-name", named(name.slice(0, name.length - end.length)), end);
}

/** Screen readers get the summary in place of the pictures. @template {HTMLElement} T @param {T} node */
function picture(node) {
  node.setAttribute("aria-hidden", "true");
  return node;
}

/** @param {string} className @param {string} key @param {...(Node | string)} children */
function control(className, key, ...children) {
  const node = picture(element("button", className, ...children));
  node.type = "button";
  node.disabled = true;
  if (key) node.setAttribute("aria-keyshortcuts", key);
  return node;
}

/** @param {number} seat @param {string} face @param {boolean} isOpen */
function dial(seat, face, isOpen) {
  const look = face === "-" ? "unset" : isOpen ? "open" : "secret";
  return span(`gb-dial gb-${look} seat seat${seat}`, face === "-" ? "" : face);
}

/** Return a seat's dial in the round shown. @param {Position} at @param {number} seat */
function dialShown(at, seat) {
  const isOpen = /\d/.test(at.shown[seat] ?? "");
  return dial(seat, (isOpen ? at.shown : at.secret)[seat], isOpen);
}

/** A Player is one seat's card. */
class Player {
  /** @param {number} seat @param {string} name */
  constructor(seat, name) {
    this.seat = seat;
    this.dial = span("gb-place");
    this.buttons = span("gb-buttons");
    this.status = span("gb-status");
    this.token = span("gb-token", "1st");
    this.card = picture(element("div", "gb-card", nameplate(name), this.dial, this.buttons, this.status, this.token));
    this.take = control("gb-take", String(seat + 1), keycap(String(seat + 1)));
    this.node = element("div", `gb-player seat seat${seat}`, this.card, this.take);
    this.node.title = name;
  }

  /** @param {Position} at @param {Words} words */
  draw(at, words) {
    const { seat } = this;
    const left = at.buttons[seat];
    const inHand = left - (at.phase === "first" || at.phase === "second" ? at.bets[seat].length : 0);
    const drawn = Array.from({ length: left > MOST_BUTTONS_DRAWN ? 1 : left || 1 }, (_, index) => {
      const piece = button(seat);
      piece.classList.toggle("gb-away", index >= inHand);
      return piece;
    });
    this.buttons.replaceChildren(...drawn);
    if (!left || left > MOST_BUTTONS_DRAWN) this.buttons.append(span("gb-count", left ? `×${left}` : "Out"));
    if (at.lost?.includes(seat)) this.buttons.append(span("gb-loss", "−1"));
    this.dial.replaceChildren(at.past ? dial(seat, at.secret[seat], false) : dialShown(at, seat));
    this.say(...words.status(at, seat));
    this.token.hidden = seat !== at.token;
    this.card.classList.toggle("gb-due", seat === at.due && (at.past || !at.lost));
    this.card.classList.toggle("gb-out", !left);
  }

  /** @param {string} text @param {string} [tone] */
  say(text, tone = "") {
    this.status.textContent = text;
    this.status.dataset.tone = tone;
  }
}

export class Drawing {
  /** @param {Table} table @param {Words} words */
  constructor(table, words) {
    const { names, you } = table;
    this.you = you;
    this.words = words;
    this.players = names.map((name, seat) => new Player(seat, seat === you ? "You" : name));
    this.holes = Array.from({ length: highestHole(names.length) + 1 }, () => control("gb-hole", ""));
    this.numbers = ["0", "1", "2", "3"].map((number) => control("gb-number", number, number));
    this.pass = control("gb-choice gb-pass", "P", "No second bet", keycap("P"));
    this.spare = control("gb-choice gb-spare", "P", "Spare them", keycap("P"));
    this.keys = picture(span("gb-keys"));
    this.heading = picture(element("div", "gb-heading"));
    this.sum = picture(element("div", "gb-sum"));
    this.lid = element("div", "gb-lid", this.heading, this.sum, element("div", "gb-holes", ...this.holes));
    this.wheel = element("div", `gb-wheel seat seat${you}`, ...this.numbers, span("gb-needle"), span("gb-knob"));
    this.summary = element("p", "gb-summary");
    const cards = element("div", "gb-players", ...this.players.map((player) => player.node));
    this.root = element("div", "gb-table", this.summary, cards, this.lid);
    if (you !== null) this.root.append(element("div", "gb-tray", this.keys, this.wheel, this.pass, this.spare));
    this.root.dataset.players = String(names.length);
    this.root.tabIndex = this.summary.tabIndex = -1;
    this.root.setAttribute("role", "group");
    this.root.setAttribute("aria-label", "Grabby board");
    table.element.append(this.root);
  }

  /** @param {Position} at */
  draw(at) {
    this.unmark();
    for (const player of this.players) player.draw(at, this.words);
    this.heading.replaceChildren(...this.words.headings(at).map((text) => span("", text)));
    this.lid.classList.toggle("gb-past", at.past);
    this.drawSum(at);
    this.drawHoles(at);
    this.turnWheel(this.you === null ? "-" : at.secret[this.you]);
    this.summary.textContent = this.words.summary(at);
  }

  /** @param {Position} at */
  drawSum(at) {
    const terms = playing(at).flatMap((seat) => ["+", span("gb-term", dialShown(at, seat), button(seat))]);
    const result = span(isSummed(at) ? "gb-total gb-lit" : "gb-total", at.shown ? String(total(at)) : "?");
    this.sum.replaceChildren(...terms.slice(1), "=", result);
  }

  /** @param {Position} at */
  drawHoles(at) {
    const isMiss = isSummed(at) && hitter(at) < 0;
    this.holes.forEach((hole, number) => {
      const seat = owner(at, number);
      hole.replaceChildren(...(seat < 0 ? [] : [button(seat)]), span("gb-label", String(number)));
      hole.classList.toggle("gb-closed", number > highestHole(playing(at).length));
      hole.classList.toggle("gb-lit", at.shown !== "" && number === total(at));
      hole.classList.toggle("gb-far", isMiss && !!at.lost?.includes(seat));
    });
  }

  /** @param {string} face */
  turnWheel(face) {
    this.wheel.dataset.face = face;
    this.numbers.forEach((number, index) => number.classList.toggle("gb-chosen", String(index) === face));
  }

  /** Return the control that makes a move. @param {Position} at @param {string} move */
  control(at, move) {
    const { action, number } = parse(move);
    if (action === "dial") return this.numbers[number];
    if (action === "bet") return this.holes[number];
    if (action === "remove") return this.players[number].take;
    return at.phase === "remove" ? this.spare : this.pass;
  }

  /** Put a star on a move's control, and name the move on its player's card. @param {Position} at @param {string} move */
  mark(at, move) {
    const { action, number } = parse(move);
    const label = this.words.label(at, move);
    this.control(at, move).classList.add("gb-pointed");
    if (action === "remove") this.players[number].say("★ Take a button", "pointed");
    else if (at.due !== null) this.players[at.due].say(`★ ${label}`, "pointed");
    this.summary.append(` The marked move is: ${label}.`);
  }

  unmark() {
    this.root.querySelector(".gb-pointed")?.classList.remove("gb-pointed");
  }
}
