// This module lets the person make one move, by pointer or by keys.
/** @import { Table } from "arena" */
/** @import { Drawing } from "./render.js" */
/** @import { Position, Sums } from "./state.js" */
import { hasTwoDigitHoles, highestHole, parse, playing } from "./state.js";

/** An Offer enables the controls of some moves, until one is chosen or the offer is closed. */
export class Offer {
  listening = new AbortController();
  /** A "1" was typed, which may begin the number of a higher hole. */
  awaitsDigit = false;

  /** @param {Table} table @param {Drawing} drawing @param {Position} at @param {string[]} moves @param {Sums} sums */
  constructor(table, drawing, at, moves, sums) {
    const { signal } = this.listening;
    this.table = table;
    this.drawing = drawing;
    this.at = at;
    this.prompt = drawing.words.prompt(at, sums);
    this.controls = new Map(moves.map((move) => [move, drawing.control(at, move)]));
    for (const [move, control] of this.controls) {
      const { action, number } = parse(move);
      const isBluff = action === "bet" && (number < sums[0] || number > sums[1]);
      control.disabled = false;
      control.dataset.move = move;
      control.classList.toggle("gb-bluff", isBluff);
      control.removeAttribute("aria-hidden");
      control.setAttribute("aria-label", drawing.words.label(at, move) + (isBluff ? ", which cannot be the sum" : ""));
      control.addEventListener("click", () => this.choose(move), { signal });
    }
    document.addEventListener("keydown", (event) => this.press(event), { signal });
    drawing.keys.textContent = drawing.words.keys(at);
    drawing.summary.append(` ${drawing.words.keys(at)}`);
    drawing.root.dataset.offer = at.phase;
    table.prompt(this.prompt);
    if (document.activeElement === document.body || this.hasFocus()) this.focus(this.likeliest(moves, sums));
  }

  /** Return the free hole in the middle of the sums, or else the first move. @param {string[]} moves @param {Sums} sums */
  likeliest(moves, [lowest, highest]) {
    const offCentre = (/** @type {string} */ move) => Math.abs(parse(move).number - (lowest + highest) / 2);
    return moves.filter((move) => move.startsWith("bet")).sort((a, b) => offCentre(a) - offCentre(b))[0] ?? moves[0];
  }

  hasFocus() {
    return this.drawing.root.contains(document.activeElement);
  }

  /** @param {string} move */
  focus(move) {
    // On a touch screen that nobody has typed on, a ring would look like advice.
    const isUntouched = document.activeElement === document.body && matchMedia("(hover: none)").matches;
    const options = { preventScroll: true, focusVisible: isUntouched ? false : undefined };
    (this.controls.get(move) ?? this.drawing.root).focus(options);
  }

  close() {
    if (this.listening.signal.aborted) return;
    this.listening.abort();
    // A control that is disabled while it has the focus would drop it to the page.
    if (this.hasFocus()) this.drawing.root.focus({ preventScroll: true });
    for (const control of this.controls.values()) {
      control.disabled = true;
      control.classList.remove("gb-bluff");
      control.setAttribute("aria-hidden", "true");
      delete control.dataset.move;
    }
    this.drawing.keys.textContent = "";
    delete this.drawing.root.dataset.offer;
  }

  /** @param {string} move */
  choose(move) {
    const { action, number } = parse(move);
    this.close();
    if (action === "dial") this.drawing.turnWheel(String(number));
    this.table.play(move);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, target } = event;
    if (!this.drawing.root.isConnected) return this.close();
    const isElsewhere = target instanceof Element && target.closest("input, select, textarea, dialog");
    if (event.ctrlKey || event.altKey || event.metaKey || isElsewhere || !this.drawing.root.offsetParent) return;
    if (event.repeat) {
      // A held key would click each control as it gets the focus.
      if (this.hasFocus() && (key === "Enter" || key === " ")) event.preventDefault();
      return;
    }
    // Some keyboards need Shift for each digit.
    if (key !== "Shift" && this.obey(key.toLowerCase())) event.preventDefault();
  }

  /** Do what a key asks, and say whether it is one of the board's. @param {string} key */
  obey(key) {
    const followsOne = this.awaitsDigit;
    this.awaitsDigit = false;
    if (followsOne) this.table.prompt(this.prompt);
    if (/^\d$/.test(key)) this.type(Number(key) + (followsOne ? 10 : 0));
    else if (key === "enter" && followsOne) this.bet(1);
    else if (key === "p" && this.controls.has("pass")) this.choose("pass");
    else if (key === "b") this.drawing.summary.focus({ preventScroll: true });
    else return false;
    return true;
  }

  /** @param {number} number */
  type(number) {
    const { phase } = this.at;
    if (phase === "dial" || phase === "remove") {
      const move = phase === "dial" ? `dial ${number}` : `remove ${number - 1}`;
      if (this.controls.has(move)) this.choose(move);
    } else if (number === 1 && hasTwoDigitHoles(this.at)) {
      this.awaitsDigit = true;
      this.focus("bet 1");
      this.table.prompt("Type a second digit, or press Enter for hole 1.");
    } else {
      this.bet(number);
    }
  }

  /** @param {number} hole */
  bet(hole) {
    if (this.controls.has(`bet ${hole}`)) return this.choose(`bet ${hole}`);
    const highest = highestHole(playing(this.at).length);
    this.table.prompt(hole > highest ? `The holes go from 0 to ${highest}. Pick one.` : `Hole ${hole} is taken. Pick another.`);
  }
}
