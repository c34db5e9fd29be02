// This module makes sure that one gesture does at most one thing, whatever the board.
//
// A gesture is a press of a pointer or a key, with the events that follow from it. The page swallows
// one that cannot have been meant for what it lands on, before any board hears of it.

/** Nobody aims at something within this many milliseconds of its appearing. */
const SETTLING = 250;
/** A second press is the other half of a double click if it comes this soon, and this many pixels near. */
const [DOUBLE_TIME, DOUBLE_DISTANCE] = [500, 32];
/** These keys make no move, so they are never swallowed. */
const HARMLESS = /^(Tab|Escape|Arrow\w+|Page\w+|Home|End|Shift|Control|Alt|Meta|F\d+|[hHsS?])$/;
const FOLLOWERS = ["mousedown", "touchstart", "pointerup", "mouseup", "touchend", "dblclick", "keyup"];

/** @typedef {{time: number, x: number, y: number, means: unknown}} Press `means` is a key, "pointer" or an element. */

/** @param {Press} first @param {Press} second */
function isDouble(first, second) {
  const isNear = Math.hypot(first.x - second.x, first.y - second.y) < DOUBLE_DISTANCE;
  return first.means === second.means && isNear && second.time - first.time < DOUBLE_TIME;
}

/** @param {Event} event */
function swallow(event) {
  event.stopImmediatePropagation();
  if (event.cancelable) event.preventDefault();
}

export class Gestures {
  /** @type {Press | null} This is the latest press that was let through. */
  #passed = null;
  /** @type {{press: Press, isSwallowed: boolean} | null} This gesture has not had its click yet. */
  #current = null;
  #changedAt = -Infinity;
  /** @type {{element: HTMLElement, at: number} | null} */
  #appeared = null;
  #listening = new AbortController();

  constructor() {
    const options = { capture: true, passive: false, signal: this.#listening.signal };
    addEventListener("pointerdown", (event) => this.#begin(event, "pointer", event.clientX, event.clientY), options);
    addEventListener("keydown", (event) => this.#keyDown(event), options);
    addEventListener("click", (event) => this.#click(event), options);
    addEventListener("pointercancel", () => (this.#current = null), options);
    for (const kind of FOLLOWERS) addEventListener(kind, (event) => this.#follow(event), options);
  }

  stop() {
    this.#listening.abort();
  }

  /** Say that something else now lies under the pointer, so the rest of a double click must not reach it. */
  changed() {
    this.#changedAt = performance.now();
  }

  /**
   * Say that an element has come alive by itself. It takes no gesture until a person can have seen that.
   * @param {HTMLElement} element
   */
  appeared(element) {
    this.changed();
    const appeared = (this.#appeared = { element, at: this.#changedAt });
    element.classList.add("settling");
    setTimeout(() => {
      if (this.#appeared === appeared || this.#appeared?.element !== element) element.classList.remove("settling");
    }, SETTLING);
  }

  /** @param {Press} press @param {EventTarget | null} target */
  #isTooEarly(press, target) {
    if (!this.#appeared || press.time >= this.#appeared.at + SETTLING) return false;
    const isKey = typeof press.means === "string" && press.means !== "pointer";
    return isKey || (target instanceof Node && this.#appeared.element.contains(target));
  }

  /** @param {Event} event @param {unknown} means */
  #begin(event, means, x = 0, y = 0) {
    const press = { time: event.timeStamp, x, y, means };
    const first = this.#passed && isDouble(this.#passed, press) ? this.#passed : null;
    const isOnMove = means === "pointer" && event.target instanceof Element && !!event.target.closest("[data-move]");
    const isSwallowed = this.#isTooEarly(press, event.target) || (!!first && (first.time < this.#changedAt || isOnMove));
    this.#current = { press, isSwallowed };
    if (isSwallowed) swallow(event);
    else this.#passed = press;
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !["Enter", " "].includes(event.key);
    if (HARMLESS.test(event.key) || isShortcut) return;
    if (event.repeat) swallow(event);
    else this.#begin(event, event.key);
  }

  /** @param {Event} event */
  #follow(event) {
    const current = this.#current;
    if (current && (current.isSwallowed || this.#isTooEarly(current.press, event.target))) swallow(event);
    // The space bar clicks when it is let go, and a finger a little after that.
    if (/^(key|pointer)up$/.test(event.type)) {
      const end = () => this.#current === current && (this.#current = null);
      setTimeout(end, event.type === "keyup" ? 0 : DOUBLE_TIME);
    }
  }

  /** @param {MouseEvent} event */
  #click(event) {
    if (!event.isTrusted) return; // A script made this click, in answer to a gesture that was let through.
    if (this.#current) this.#follow(event);
    else this.#begin(event, event.target); // A screen reader clicks without a press.
    this.#current = null;
  }
}
