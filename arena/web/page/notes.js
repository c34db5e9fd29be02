// This module shows one note at a time under the board: trouble with the connection, a notice or a tip.
import { element } from "../../report/page/kit.js";
import { byId } from "../../report/page/dom.js";
import { recall, remember } from "./preferences.js";

/** A note gives way to one of a kind that is earlier in this list. */
const KINDS = ["trouble", "notice", "fault", "tip"];

/**
 * @typedef {object} Note
 * @property {string} kind
 * @property {string} text
 * @property {string} [rule] A tip explains this rule.
 * @property {() => void} [retry]
 * @property {number} [readAt] By this time, a person can have read it.
 */

/** @param {string} text */
const readingTime = (text) => 1200 + 38 * text.length;

export class Notes {
  /** @type {Note[]} The first is shown. */
  #waiting = [];
  /** @type {Note | undefined} */
  #shown;
  #timer = 0;

  /**
   * @param {string} game
   * @param {{onTip: (text: string) => void, onChange: () => void, onDismiss: () => void}} listeners
   */
  constructor(game, listeners) {
    this.taught = `taught.${game}`;
    this.listeners = listeners;
    byId("table-note-button").addEventListener("click", () => {
      if (this.#shown?.retry) return this.#shown.retry();
      this.#drop((note) => note === this.#shown);
      listeners.onDismiss();
    });
  }

  /** Say whether a note is still to be read, for which the game should wait. */
  get isUnread() {
    return this.#waiting.some(({ kind, readAt }) => kind !== "trouble" && (readAt ?? Infinity) > performance.now());
  }

  /** Explain a rule, unless this browser has shown it before. @param {string} rule @param {string} text */
  teach(rule, text) {
    const isKnown = rule in recall(this.taught, {}) || this.#waiting.some((note) => note.rule === rule);
    if (recall("tips", true) && !isKnown) this.#add({ kind: "tip", text, rule });
  }

  forgetTips() {
    remember(this.taught, {});
  }

  /** @param {"notice" | "fault"} kind @param {string} text */
  tell(kind, text) {
    this.#add({ kind, text });
  }

  /** @param {string} text @param {() => void} retry */
  trouble(text, retry) {
    this.#waiting = this.#waiting.filter((note) => note.kind !== "trouble");
    this.#add({ kind: "trouble", text, retry });
  }

  /** Take away the notes of these kinds. A tip that was not shown yet may come again. @param {...string} kinds */
  withdraw(...kinds) {
    this.#drop((note) => kinds.includes(note.kind));
  }

  /** @param {Note} note */
  #add(note) {
    this.#waiting.push(note);
    this.#waiting.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
    this.#update();
  }

  /** @param {(note: Note) => boolean} isUnwanted */
  #drop(isUnwanted) {
    this.#waiting = this.#waiting.filter((note) => !isUnwanted(note));
    this.#update();
  }

  /** Show the first note. Once that can have been read, it makes room for the next. */
  #update() {
    const [note, next] = this.#waiting;
    if (note) note.readAt ??= performance.now() + readingTime(note.text);
    if (note?.text !== this.#shown?.text) this.#draw(note);
    this.#shown = note;
    clearTimeout(this.#timer);
    if (note?.readAt && !note.retry) {
      const left = note.readAt - performance.now();
      if (next && left <= 0) return this.#drop((other) => other === note);
      if (left > 0) this.#timer = setTimeout(() => this.#update(), left + 1);
    }
    this.listeners.onChange();
  }

  /** @param {Note | undefined} note */
  #draw(note) {
    const [box, text, button] = ["note", "note-text", "note-button"].map((name) => byId(`table-${name}`));
    text.replaceChildren(...(note?.rule ? [element("strong", "", "Tip: ")] : []), note?.text ?? "");
    button.textContent = note?.retry ? "Retry" : "OK";
    button.hidden = !note;
    if (note) box.dataset.kind = note.kind;
    else delete box.dataset.kind;
    if (text.scrollHeight > text.clientHeight) text.tabIndex = 0;
    else text.removeAttribute("tabindex");
    if (note?.rule && !(note.rule in recall(this.taught, {}))) {
      remember(this.taught, { ...recall(this.taught, {}), [note.rule]: true });
      this.listeners.onTip(note.text);
    }
  }
}
